#include "rtl/cosim/protocol_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "hw/design/port_vcs.hpp"
#include "hw/flit/header_fields.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/endpoints.hpp"
#include "rtl/cosim/tree_checker.hpp"

namespace cubenoc {
namespace {

class CheckedRouter final : public Device {
public:
    CheckedRouter(std::unique_ptr<Device> device, const Design& design, RouterId router)
        : device_(std::move(device)),
          topology_(design.topology),
          router_(router),
          parameters_(design.router),
          vcs_(port_vcs(parameters_)),
          has_intermediate_(joint_needs(design).intermediate),
          trees_(design, router) {
        clear();
    }

    void reset() override {
        device_->reset();
        clear();
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        now_ = now;
        for (unsigned port = 0; port < in.size(); ++port) {
            note_inputs(port, in[port]);
        }
        device_->clock(now, in, out);
        for (unsigned port = 0; port < out.size(); ++port) {
            if (out[port].flit.valid) {
                check_flit(port, out[port].flit);
            }
            if (out[port].credit.valid) {
                check_credit(port, out[port].credit.vc);
            }
        }
        check_overdue_credits();
    }

private:
    using Identity = std::tuple<CoreId, std::uint32_t, std::uint32_t>;

    struct Held {
        FlitPins flit;
        std::vector<Hop> route;
        /// port * VCs + VC
        unsigned input = 0;
        /// Its number among the flits of that input VC, from 1.
        std::uint64_t turn = 0;
    };
    /// What the heads of one pair have in common that come by one input VC: that VC, the two
    /// endpoints, the ejection port, the phase, the draws and the source route.
    using Pair = std::tuple<unsigned, CoreId, RouterId, unsigned, unsigned, unsigned, unsigned,
                            RouterId, std::vector<std::array<unsigned, 3>>>;
    /// The last head of a pair that has left.
    struct Passage {
        unsigned output = 0;
        std::uint64_t turn = 0;
    };
    /// Flits that have come, flits that have gone, and credits returned, since the reset.
    struct InputVc {
        std::uint64_t received = 0;
        std::uint64_t left = 0;
        std::uint64_t credited = 0;
    };
    struct OutputVc {
        unsigned credits = 0;
        /// Within a packet, the flit that must come next.
        std::optional<Identity> next;
    };
    /// By `cycle`, that input VC must have returned so many credits.
    struct Due {
        Cycle cycle;
        unsigned input;
        std::uint64_t credits;
    };

    static Identity identity(const Header& header) {
        return {header.source, header.message, header.offset};
    }

    void clear() {
        const std::size_t count = std::size_t{topology_->ports(router_)} * vcs_;
        inputs_.assign(count, {});
        outputs_.assign(count, {parameters_.buffer_flits, std::nullopt});
        held_.clear();
        passages_.clear();
        due_.clear();
        trees_.clear();
    }

    [[noreturn]] void broken(unsigned port, unsigned vc, int rule, const std::string& how) const {
        throw ProtocolError(fmt::format("cycle {}, router {}, port {}, VC {}: {}{}", now_,
                                        topology_->name(router_), port, vc, how,
                                        rule == 0 ? "" : fmt::format(" (rule {})", rule)));
    }

    /// Nothing for a flit that is on no tree.
    std::optional<unsigned> slot_of(const FlitPins& flit) const {
        const unsigned slot = flit.vc - unicast_vcs(parameters_);
        return flit.valid && slot < parameters_.trees ? std::optional(slot) : std::nullopt;
    }

    void note_inputs(unsigned port, const PortPins& pins) {
        if (const std::optional<unsigned> slot = slot_of(pins.flit)) {
            ++inputs_[port * vcs_ + pins.flit.vc].received;
            trees_.enter(port, *slot, pins.flit);
        } else if (pins.flit.valid) {
            const Header& header = pins.flit.header;
            const unsigned input = port * vcs_ + pins.flit.vc;
            held_[identity(header)] = {pins.flit,
                                       {header.route.begin(), header.route.end()},
                                       input,
                                       ++inputs_[input].received};
        }
        if (pins.credit.valid) {
            ++outputs_[port * vcs_ + pins.credit.vc].credits;
        }
    }

    void check_flit(unsigned port, const FlitPins& flit) {
        if (const std::optional<unsigned> slot = slot_of(flit); !slot) {
            check_unicast(port, flit);
        } else if (const auto fault = trees_.leave(port, *slot, flit)) {
            broken(port, flit.vc, fault->first, fault->second);
        }
        OutputVc& output = outputs_[port * vcs_ + flit.vc];
        if (output.credits == 0) {
            broken(port, flit.vc, 1, flit_name(flit.header) + " leaves without a credit");
        }
        --output.credits;
    }

    void check_unicast(unsigned port, const FlitPins& flit) {
        const auto held = held_.find(identity(flit.header));
        if (held == held_.end()) {
            broken(port, flit.vc, 5, flit_name(flit.header) + " leaves, but is not in the router");
        }
        check_contents(port, flit, held->second);
        check_way(port, flit);
        check_packet(port, flit);
        check_order(port, flit, held->second);
        const unsigned input = held->second.input;
        due_.push_back({now_ + grace_cycles(), input, ++inputs_[input].left});
        held_.erase(held);
    }

    void check_contents(unsigned port, const FlitPins& flit, const Held& held) const {
        Header expected = held.flit.header;
        expected.route = held.route;
        if (expected.head && port < topology_->link_ports(router_)) {
            expected.route = expected.route.subspan(expected.route.empty() ? 0 : 1);
            expected.vc_class = flit.header.vc_class;
            expected.phase = flit.header.phase;
        }
        // Without Valiant's routing no pin carries this field.
        if (!has_intermediate_) {
            expected.intermediate = flit.header.intermediate;
        }
        if (const auto change = flit_difference(expected, held.flit.payload, flit)) {
            broken(port, flit.vc, 5, leaves_with(flit.header, *change));
        }
    }

    void check_way(unsigned port, const FlitPins& flit) const {
        const Header& header = flit.header;
        if (flit.vc / parameters_.vcs != header.vnet) {
            broken(port, flit.vc, 4,
                   fmt::format("{} leaves on a VC that is not of its virtual network {}",
                               flit_name(header), header.vnet));
        }
        if (port < topology_->link_ports(router_)) {
            if (!topology_->peer({router_, port})) {
                broken(port, flit.vc, 0, flit_name(header) + " leaves by a port without a link");
            }
        } else if (header.destination != router_ || !serves(port, header)) {
            broken(port, flit.vc, 0,
                   fmt::format(
                       "{} is ejected here, but is for core {} of router {}{}", flit_name(header),
                       header.core, topology_->name(header.destination),
                       header.eject == 0 ? "" : fmt::format(", by its port {}", header.eject - 1)));
        }
    }

    bool serves(unsigned port, const Header& header) const {
        const CoreId core = endpoint_at(*topology_, router_, header.core);
        const unsigned own = port - topology_->core_port(core).port;
        return header.eject == 0 ? own < endpoint_ports(*topology_, core) : own + 1 == header.eject;
    }

    void check_packet(unsigned port, const FlitPins& flit) {
        const Header& header = flit.header;
        std::optional<Identity>& next = outputs_[port * vcs_ + flit.vc].next;
        if (!next && !header.head) {
            broken(port, flit.vc, 4,
                   flit_name(header) + " leaves where no head has gone before it");
        }
        if (next && *next != identity(header)) {
            Header due;
            std::tie(due.source, due.message, due.offset) = *next;
            const bool same_packet =
                !header.head && due.source == header.source && due.message == header.message;
            broken(port, flit.vc, same_packet ? 4 : 3,
                   fmt::format("{} leaves where {} is due", flit_name(header), flit_name(due)));
        }
        next.reset();
        if (!header.tail) {
            next = {header.source, header.message, header.offset + 1};
        }
    }

    void check_order(unsigned port, const FlitPins& flit, const Held& held) {
        const Header& header = held.flit.header;
        if (!header.head || !parameters_.vnet[header.vnet].ordered) {
            return;
        }
        std::vector<std::array<unsigned, 3>> hops;
        for (const Hop& hop : held.route) {
            hops.push_back({hop.port, hop.vc_class, hop.any_lane ? 1U : 0U});
        }
        const Passage now{port * vcs_ + flit.vc, held.turn};
        const Pair pair{held.input,   header.source, header.destination,  header.core, header.eject,
                        header.phase, header.ties,   header.intermediate, hops};
        const Passage last = std::exchange(passages_.try_emplace(pair, now).first->second, now);
        if (last.output != now.output) {
            broken(port, flit.vc, 6,
                   fmt::format("{} leaves here, but the packet before it from that core to that "
                               "destination took port {}, VC {}",
                               flit_name(header), last.output / vcs_, last.output % vcs_));
        }
        if (last.turn > now.turn) {
            broken(port, flit.vc, 6,
                   flit_name(header) + " has been overtaken by a later packet to its destination");
        }
    }

    void check_credit(unsigned port, unsigned vc) {
        if (vc >= vcs_) {
            broken(port, vc, 2, "a credit is returned for a VC that does not exist");
        }
        InputVc& input = inputs_[port * vcs_ + vc];
        if (++input.credited > input.received) {
            broken(port, vc, 2, "more credits are returned than flits have come");
        }
    }

    Cycle grace_cycles() const { return kCreditGraceCycles + vcs_ * parameters_.buffer_flits; }

    void check_overdue_credits() {
        for (; !due_.empty() && due_.front().cycle <= now_; due_.pop_front()) {
            const Due& due = due_.front();
            if (inputs_[due.input].credited < due.credits) {
                broken(due.input / vcs_, due.input % vcs_, 2,
                       fmt::format("a credit is missing; {} flits had come and gone by cycle {}, "
                                   "and {} credits have been returned",
                                   due.credits, due.cycle - grace_cycles(),
                                   inputs_[due.input].credited));
            }
        }
    }

    std::unique_ptr<Device> device_;
    std::shared_ptr<const Topology> topology_;
    RouterId router_;
    RouterParameters parameters_;
    unsigned vcs_;
    bool has_intermediate_;
    TreeChecker trees_;
    Cycle now_ = 0;
    std::vector<InputVc> inputs_;
    std::vector<OutputVc> outputs_;
    std::map<Identity, Held> held_;
    std::map<Pair, Passage> passages_;
    std::deque<Due> due_;
};

}  // namespace

std::unique_ptr<Device> with_protocol_checker(std::unique_ptr<Device> device, const Design& design,
                                              RouterId router) {
    return std::make_unique<CheckedRouter>(std::move(device), design, router);
}

}  // namespace cubenoc
