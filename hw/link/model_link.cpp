// The model's link at its pins: a line of registers each way, behind the arbiter of a half-duplex
// link.
#include <algorithm>
#include <utility>

#include "hw/base/require.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/link/duplex_arbiter.hpp"
#include "hw/link/model_die_link.hpp"

namespace cubenoc {
namespace {

class ModelLink final : public Device {
public:
    ModelLink(const LinkParameters& link, const RouterParameters& router)
        : link_(link),
          router_(router),
          arbiter_(link, router),
          registers_(link.latency_cycles - 1) {}

    void reset() override {
        arbiter_ = DuplexArbiter<FlitPins>(link_, router_);
        std::ranges::fill(registers_, Stage{});
        cycles_until_empty_ = 0;
    }

    void clock(Cycle /*now*/, std::span<const PortPins> in, std::span<PortPins> out) override {
        const std::span<PortPins> entering = shift(out);
        copy_pins(in[0], entering[1]);
        copy_pins(in[1], entering[0]);
        if (link_.duplex == Duplex::half) {
            admit_one_flit(entering);
        }
        if (carries(entering[0]) || carries(entering[1])) {
            cycles_until_empty_ = registers_.size();
        }
    }

    bool idle() const override { return cycles_until_empty_ == 0 && arbiter_.empty(); }

private:
    /// One register of each direction, by the end that it leads to.
    using Stage = std::array<PortPins, 2>;

    /// Moves the oldest stage to `out`, which is the last register. Returns the first register.
    std::span<PortPins> shift(std::span<PortPins> out) {
        if (registers_.empty()) {
            return out;
        }
        oldest_ = oldest_ + 1 == registers_.size() ? 0 : oldest_ + 1;
        cycles_until_empty_ -= cycles_until_empty_ > 0 ? 1 : 0;
        Stage& stage = registers_[oldest_];
        copy_pins(stage[0], out[0]);
        copy_pins(stage[1], out[1]);
        return stage;
    }

    void admit_one_flit(std::span<PortPins> entering) {
        for (const unsigned side : {0U, 1U}) {
            if (FlitPins& flit = entering[1 - side].flit; flit.valid) {
                const unsigned vc = flit.vc;
                arbiter_.offer(side, vc, std::exchange(flit, {}));
            }
        }
        if (auto admitted = arbiter_.step()) {
            entering[1 - admitted->side].flit = std::move(admitted->flit);
        }
    }

    LinkParameters link_;
    RouterParameters router_;
    DuplexArbiter<FlitPins> arbiter_;
    /// A ring.
    std::vector<Stage> registers_;
    std::size_t oldest_ = 0;
    std::size_t cycles_until_empty_ = 0;
};

}  // namespace

std::unique_ptr<Device> model_link(const LinkParameters& link, const RouterParameters& router) {
    validate(link);
    validate(router);
    if (link.cycles_per_flit > 0 && link.duplex == Duplex::half) {
        refuse("a link between dies, which has a cycles_per_flit, cannot be half duplex");
    }
    return has_queues(link, router) ? model_die_link(link, router)
                                    : std::make_unique<ModelLink>(link, router);
}

}  // namespace cubenoc
