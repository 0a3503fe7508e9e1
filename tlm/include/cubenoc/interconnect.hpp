// The network as a TLM-2.0 interconnect: a target and an initiator socket for each core, the base
// protocol, and an address map. docs/tlm.md gives the ordering rules and the latency formula.
#pragma once

#include <cubenoc/fabric.hpp>

#include <memory>
#include <optional>
#include <systemc>
#include <tlm>
#include <vector>

namespace cubenoc {

enum class Timing : std::uint8_t {
    /// Requests and responses cross the network as flits.
    cycle_accurate,
    /// They take the time that they would on an idle network, and no flit is simulated.
    loosely_timed
};

/// The addresses that lead to the target on one core. It sees `base` as address 0.
struct Region {
    std::uint64_t base = 0;
    std::uint64_t bytes = 0;
    CoreId core{};
};

inline constexpr unsigned kMaxWindow = 1024;

struct InterconnectParameters {
    /// Requests take virtual network 0 and responses 1, so it needs at least two.
    Design design;
    sc_core::sc_time period;
    std::vector<Region> map;
    Timing timing = Timing::cycle_accurate;
    /// The transactions that one initiator can have under way.
    unsigned window = 8;
    /// Whether targets' DMI pointers are passed on. Unset: only when loosely timed.
    std::optional<bool> dmi;
    /// For the draws of a routing function that has any.
    std::uint64_t seed = 1;
    /// 0: a DMI latency includes one round trip, for an initiator that adds it once an access.
    /// Otherwise it is for each byte, and exact for accesses of this many bytes.
    unsigned dmi_access_bytes = 0;
};

/// All of an Interconnect that does not depend on the width of its sockets.
class InterconnectBase : public sc_core::sc_module {
public:
    ~InterconnectBase() override;
    InterconnectBase(const InterconnectBase&) = delete;
    InterconnectBase& operator=(const InterconnectBase&) = delete;

    std::uint32_t cores() const;
    /// Attach observers and Monitors here. When loosely timed it stays empty.
    Fabric& fabric();
    /// Notified whenever the fabric has run empty or has been stopped.
    const sc_core::sc_event& network_finished() const;

protected:
    using Forward = tlm::tlm_fw_transport_if<>;
    using Backward = tlm::tlm_bw_transport_if<>;

    /// Throws InvalidInput for too few virtual networks, or regions that overlap or have no core.
    InterconnectBase(const sc_core::sc_module_name& name, const InterconnectParameters& parameters);

    /// Joins the two halves of each of a core's sockets to the interconnect.
    void connect(CoreId core, sc_core::sc_export<Forward>& from_initiator,
                 sc_core::sc_port_b<Backward>& to_initiator, sc_core::sc_port_b<Forward>& to_target,
                 sc_core::sc_export<Backward>& from_target);

private:
    struct State;
    std::unique_ptr<State> state_;
};

template <unsigned kBusWidth = 32>
class Interconnect : public InterconnectBase {
public:
    using TargetSocket = tlm::tlm_target_socket<kBusWidth, tlm::tlm_base_protocol_types, 1,
                                                sc_core::SC_ZERO_OR_MORE_BOUND>;
    using InitiatorSocket = tlm::tlm_initiator_socket<kBusWidth, tlm::tlm_base_protocol_types, 1,
                                                      sc_core::SC_ZERO_OR_MORE_BOUND>;

    /// By core: bind processors and DMA engines to the first, memories and devices to the second.
    /// Any socket may stay unbound.
    sc_core::sc_vector<TargetSocket> target_sockets;
    sc_core::sc_vector<InitiatorSocket> initiator_sockets;

    Interconnect(const sc_core::sc_module_name& name, const InterconnectParameters& parameters)
        : InterconnectBase(name, parameters),
          target_sockets("target_socket", cores()),
          initiator_sockets("initiator_socket", cores()) {
        for (std::uint32_t core = 0; core < cores(); ++core) {
            connect(CoreId{core}, target_sockets[core].get_base_export(),
                    target_sockets[core].get_base_port(), initiator_sockets[core].get_base_port(),
                    initiator_sockets[core].get_base_export());
        }
    }
};

}  // namespace cubenoc
