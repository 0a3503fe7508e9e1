// The initiators and targets that are bound to the cores, and the accesses that reach them beside
// the network: debug transport and DMI.
#pragma once

#include "tlm/zero_load.hpp"

namespace cubenoc {

class Peers {
public:
    using Initiator = sc_core::sc_port_b<tlm::tlm_bw_transport_if<>>;
    using Target = sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>;

    Peers(const InterconnectParameters& parameters, ZeroLoad& zero_load);

    void connect(CoreId core, Initiator& initiator, Target& target);
    Initiator& initiator(CoreId core) const { return *initiators_[index(core)]; }
    Target& target(CoreId core) const { return *targets_[index(core)]; }

    /// Null unless all addresses of the access lead to one target that is bound.
    const Region* decode(const tlm::tlm_generic_payload& payload) const;
    /// Gives the initiator its own address back, and no hint of a pointer that it cannot get.
    void hand_back(tlm::tlm_generic_payload& payload, std::uint64_t address) const;

    unsigned debug(tlm::tlm_generic_payload& payload) const;
    bool get_pointer(CoreId from, tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) const;
    void invalidate(CoreId by, std::uint64_t first, std::uint64_t last) const;

private:
    /// What the network adds to a DMI latency.
    sc_core::sc_time dmi_latency(const Journey& journey, tlm::tlm_command command) const;

    AddressMap map_;
    ZeroLoad& zero_load_;
    bool dmi_;
    unsigned dmi_access_bytes_;
    std::vector<Initiator*> initiators_;
    std::vector<Target*> targets_;
};

}  // namespace cubenoc
