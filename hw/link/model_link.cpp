// The model's link at its pins: a line of registers each way, behind the arbiter of a half-duplex
// link.
#include <algorithm>
#include <utility>

#include "hw/base/require.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/link/duplex_arbiter.hpp"
#include "hw/link/model_die_link.hpp"

namespace cubenoc {
namespace {

/// The registers of one direction: those of its flits, and those of their credits. The device's
/// output pins are the last of each.
class LinkRegisters {
public:
    explicit LinkRegisters(unsigned latency_cycles) : ring_(latency_cycles - 1) {}

    void reset() {
        lower_valids(ring_);
        cycles_until_empty_ = 0;
    }

    void shift(const FlitPins& flit, CreditPins credit, FlitPins& flit_out,
               CreditPins& credit_out) {
        if (ring_.empty()) {
            copy_pins(flit, flit_out);
            credit_out = credit;
            return;
        }
        oldest_ = oldest_ + 1 == ring_.size() ? 0 : oldest_ + 1;
        PortPins& stage = ring_[oldest_];
        copy_pins(stage.flit, flit_out);
        credit_out = std::exchange(stage.credit, credit);
        copy_pins(flit, stage.flit);
        cycles_until_empty_ =
            carries(stage) ? ring_.size() : std::max<std::size_t>(cycles_until_empty_, 1) - 1;
    }

    bool empty() const { return cycles_until_empty_ == 0; }

private:
    std::vector<PortPins> ring_;
    std::size_t oldest_ = 0;
    std::size_t cycles_until_empty_ = 0;
};

class ModelLink final : public Device {
public:
    ModelLink(const LinkParameters& link, const RouterParameters& router)
        : link_(link),
          router_(router),
          arbiter_(link, router),
          registers_{LinkRegisters(link.latency_cycles),
                     LinkRegisters(link.back_latency_cycles != 0 ? link.back_latency_cycles
                                                                 : link.latency_cycles)} {}

    void reset() override {
        arbiter_ = DuplexArbiter<FlitPins>(link_, router_);
        std::ranges::for_each(registers_, &LinkRegisters::reset);
    }

    void clock(Cycle /*now*/, std::span<const PortPins> in, std::span<PortPins> out) override {
        const bool half = link_.duplex == Duplex::half;
        const std::array<FlitPins, 2> admitted =
            half ? admit_one_flit(in) : std::array<FlitPins, 2>{};
        for (const unsigned side : {0U, 1U}) {
            registers_[side].shift(half ? admitted[side] : in[side].flit, in[1 - side].credit,
                                   out[1 - side].flit, out[side].credit);
        }
    }

    bool idle() const override {
        return registers_[0].empty() && registers_[1].empty() && arbiter_.empty();
    }

private:
    /// By side.
    std::array<FlitPins, 2> admit_one_flit(std::span<const PortPins> in) {
        for (const unsigned side : {0U, 1U}) {
            if (const FlitPins& flit = in[side].flit; flit.valid) {
                arbiter_.offer(side, flit.vc, flit);
            }
        }
        std::array<FlitPins, 2> flits;
        if (auto admitted = arbiter_.step()) {
            flits[admitted->side] = std::move(admitted->flit);
        }
        return flits;
    }

    LinkParameters link_;
    RouterParameters router_;
    DuplexArbiter<FlitPins> arbiter_;
    /// By the side at which their flits enter.
    std::array<LinkRegisters, 2> registers_;
};

}  // namespace

std::unique_ptr<Device> model_link(const LinkParameters& link, const RouterParameters& router,
                                   unsigned sideband_bits) {
    validate(link);
    validate(router);
    if (link.cycles_per_flit > 0 && link.duplex == Duplex::half) {
        refuse("a link between dies, which has a cycles_per_flit, cannot be half duplex");
    }
    LinkParameters wider = link;
    wider.flit_bytes += sideband_bytes(sideband_bits);
    return has_queues(link, router) ? model_die_link(wider, router)
                                    : std::make_unique<ModelLink>(link, router);
}

}  // namespace cubenoc
