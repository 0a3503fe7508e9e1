#include "hw/pins/pin_meter.hpp"

#include <fmt/core.h>

#include "hw/design/pipeline.hpp"
#include "hw/pins/valid_ports.hpp"

namespace cubenoc {

PinMeter::PinMeter(const Design& design, RouterId router)
    : router_(router),
      vcs_(port_vcs(design.router)),
      unicast_vcs_(unicast_vcs(design.router)),
      traversal_cycles_(traversal_cycles(design.router)),
      output_cycles_(output_cycles(design.router) + batch_wait_cycles(design.router)),
      delays_credits_(credit_registers(design.router) > 0),
      credits_in_(credit_registers(design.router)),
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
    const ValidPorts valid = valid_ports(in);
    for (const unsigned port : Bits{valid.flits}) {
        const FlitPins& flit = in[port].flit;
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
    if (!delays_credits_) {
        credits_out_ -= std::popcount(valid.credits);
        return;
    }
    for (const unsigned port : Bits{valid.credits}) {
        credits_in_.push(port);
    }
    credits_in_.shift([&](unsigned /*port*/) { --credits_out_; });
}

std::uint64_t PinMeter::credits_due(std::span<const PortPins> in) const {
    return delays_credits_
               ? credits_in_.due()
               : std::ranges::count_if(in, [](const PortPins& port) { return port.credit.valid; });
}

Activity PinMeter::count_outputs(Cycle now, std::span<const PortPins> out) {
    Activity activity{.occupied_vcs = occupied_vcs_};
    std::uint64_t freed_flits = 0;
    leaving_cycles_ -= leaving_cycles_ > 0 ? 1 : 0;
    const auto fault = [&](const char* what, unsigned port, unsigned vc) {
        return ProtocolError(fmt::format("cycle {}, router {}, port {}, VC {}: {}", now,
                                         index(router_), port, vc, what));
    };
    const ValidPorts valid = valid_ports(out);
    for (const unsigned port : Bits{valid.flits}) {
        const unsigned vc = out[port].flit.vc;
        if (vc >= vcs_) {
            throw fault("a flit left on a VC that does not exist", port, vc);
        }
        ++counters_[port].flits_out;
        ++(vc < unicast_vcs_ ? activity.switched_flits : activity.tree_flits);
        ++credits_out_;
    }
    for (const unsigned port : Bits{valid.credits}) {
        const unsigned vc = out[port].credit.vc;
        if (vc >= vcs_ || inputs_[port * vcs_ + vc].flits == 0) {
            throw fault("a credit was returned for no flit", port, vc);
        }
        const std::uint32_t left = --inputs_[port * vcs_ + vc].flits;
        leaving_cycles_ = output_cycles_;
        if (vc >= unicast_vcs_) {
            --tree_flits_;
            continue;
        }
        occupied_vcs_ -= left == 0 ? 1 : 0;
        counters_[port].buffered_flit_cycles += now + 1 - traversal_cycles_;
        ++freed_flits;
    }
    // Behind output registers, only the credits show in which cycle flits won the switch.
    activity.switched_flits = output_cycles_ > 0 ? freed_flits : activity.switched_flits;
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
