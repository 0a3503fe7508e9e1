#include "hw/pins/pin_meter.hpp"

#include <fmt/core.h>

#include "hw/router/router_core.hpp"

namespace cubenoc {

PinMeter::PinMeter(const Design& design, RouterId router)
    : router_(router),
      vcs_(port_vcs(design.router)),
      unicast_vcs_(unicast_vcs(design.router)),
      traversal_cycles_(traversal_cycles(design.router)),
      counters_(design.topology->ports(router), {.stalls_known = false}),
      inputs_(counters_.size() * vcs_) {}

Activity PinMeter::observe(Cycle now, std::span<const PortPins> in, std::span<const PortPins> out) {
    if (traversal_cycles_ == 0) {
        count_inputs(now, in);
        return count_outputs(now, out);
    }
    const Activity activity = count_outputs(now, out);
    count_inputs(now, in);
    return activity;
}

void PinMeter::count_inputs(Cycle now, std::span<const PortPins> in) {
    for (unsigned port = 0; port < in.size(); ++port) {
        credits_out_ -= in[port].credit.valid ? 1 : 0;
        if (const FlitPins& flit = in[port].flit; flit.valid) {
            InputVc& vc = inputs_.at(port * vcs_ + flit.vc);
            vc = {vc.flits + 1, flit.header.source, flit.header.destination};
            if (flit.vc >= unicast_vcs_) {
                ++tree_flits_;
                continue;
            }
            occupied_vcs_ += vc.flits == 1 ? 1 : 0;
            counters_[port].buffered_flit_cycles -= now;
            counters_[port].peak_flits = std::max(counters_[port].peak_flits, vc.flits);
        }
    }
}

Activity PinMeter::count_outputs(Cycle now, std::span<const PortPins> out) {
    Activity activity{.occupied_vcs = occupied_vcs_};
    for (unsigned port = 0; port < out.size(); ++port) {
        const auto fault = [&](const char* what, unsigned vc) {
            return ProtocolError(fmt::format("cycle {}, router {}, port {}, VC {}: {}", now,
                                             index(router_), port, vc, what));
        };
        if (const FlitPins& flit = out[port].flit; flit.valid) {
            if (flit.vc >= vcs_) {
                throw fault("a flit left on a VC that does not exist", flit.vc);
            }
            ++counters_[port].flits_out;
            ++(flit.vc < unicast_vcs_ ? activity.switched_flits : activity.tree_flits);
            ++credits_out_;
        }
        if (const CreditPins& credit = out[port].credit; credit.valid) {
            if (credit.vc >= vcs_ || inputs_[port * vcs_ + credit.vc].flits == 0) {
                throw fault("a credit was returned for no flit", credit.vc);
            }
            const std::uint32_t left = --inputs_[port * vcs_ + credit.vc].flits;
            if (credit.vc >= unicast_vcs_) {
                --tree_flits_;
                continue;
            }
            occupied_vcs_ -= left == 0 ? 1 : 0;
            counters_[port].buffered_flit_cycles += now + 1 - traversal_cycles_;
        }
    }
    return activity;
}

PortCounters PinMeter::counters(unsigned port, Cycle now) const {
    PortCounters counters = counters_[port];
    for (unsigned vc = 0; vc < unicast_vcs_; ++vc) {
        counters.buffered_flit_cycles += now * inputs_[port * vcs_ + vc].flits;
    }
    return counters;
}

void PinMeter::list_waiting(std::vector<WaitingVc>& waiting) const {
    for (unsigned at = 0; at < inputs_.size(); ++at) {
        if (inputs_[at].flits != 0 && at % vcs_ < unicast_vcs_) {
            waiting.push_back({.input = {router_, at / vcs_},
                               .vc = at % vcs_,
                               .source = inputs_[at].source,
                               .destination = inputs_[at].destination});
        }
    }
}

}  // namespace cubenoc
