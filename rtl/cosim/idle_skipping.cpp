#include "rtl/cosim/idle_skipping.hpp"

#include "hw/design/credit_loop.hpp"
#include "hw/design/pipeline.hpp"

namespace cubenoc {
namespace {

class IdleSkipping final : public Device {
public:
    /// Once it holds no flit, `inner` is at rest after `drain_cycles` without a valid pin.
    IdleSkipping(std::unique_ptr<Device> inner, unsigned drain_cycles)
        : inner_(std::move(inner)), drain_cycles_(drain_cycles) {}

    void reset() override {
        inner_->reset();
        flits_inside_ = 0;
        quiet_cycles_ = 0;
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        if (quiet_cycles_ > drain_cycles_ && std::ranges::none_of(in, carries)) {
            return lower_valids(out);
        }
        inner_->clock(now, in, out);
        unsigned credits = 0;
        unsigned flits_out = 0;
        for (std::size_t port = 0; port < in.size(); ++port) {
            flits_inside_ += in[port].flit.valid ? 1 : 0;
            flits_out += out[port].flit.valid ? 1 : 0;
            credits += (in[port].credit.valid ? 1 : 0) + (out[port].credit.valid ? 1 : 0);
        }
        quiet_cycles_ = flits_inside_ + credits == 0 ? quiet_cycles_ + 1 : 0;
        flits_inside_ -= flits_out;
    }

private:
    std::unique_ptr<Device> inner_;
    unsigned drain_cycles_;
    std::uint64_t flits_inside_ = 0;
    unsigned quiet_cycles_ = 0;
};

}  // namespace

// A flit's credit leaves no later than the flit, which leaves the credits that come in
// and the end of a batch.
std::unique_ptr<Device> skipping_idle_edges(std::unique_ptr<Device> router,
                                            const RouterParameters& parameters) {
    return std::make_unique<IdleSkipping>(
        std::move(router), credit_registers(parameters) + batch_wait_cycles(parameters));
}

std::unique_ptr<Device> skipping_idle_edges(std::unique_ptr<Device> link,
                                            const LinkParameters& parameters,
                                            const RouterParameters& router) {
    if (parameters.duplex == Duplex::half || has_queues(parameters, router)) {
        return link;
    }
    return std::make_unique<IdleSkipping>(
        std::move(link), std::max(parameters.latency_cycles, parameters.back_latency_cycles));
}

}  // namespace cubenoc
