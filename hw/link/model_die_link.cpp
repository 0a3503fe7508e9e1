#include "hw/link/model_die_link.hpp"

#include <queue>

#include "hw/link/link_queue.hpp"

namespace cubenoc {
namespace {

/// One direction: a queue at each end, and between them wires for flits and for credits.
class DieChannel {
public:
    DieChannel(const LinkParameters& link, const RouterParameters& router)
        : latency_cycles_(link.latency_cycles),
          vcs_(port_vcs(router)),
          pool_(link.flit_bytes),
          near_(arena_, link, router, LinkQueue::End::near),
          far_(arena_, link, router, LinkQueue::End::far) {}

    /// The near end's part of the cycle that ends. Returns the next cycle's credit to the router.
    CreditPins send(const FlitPins& in) {
        if (in.valid) {
            require_pins(in.vc < vcs_ && !near_.full(in.vc), "a link", "a flit without a credit",
                         in.vc);
            near_.accept_flit(in.vc, pool_.take_from(in));
        }
        const std::optional<LinkQueue::Passed> sent = near_.step();
        if (sent) {
            flits_.push({cycle_ + latency_cycles_, *sent});
        }
        if (const std::optional<LinkQueue::Passed> credit = due(credits_)) {
            near_.accept_credit(credit->vc);
        }
        ++cycle_;
        return sent ? CreditPins{true, static_cast<std::uint8_t>(sent->vc)} : CreditPins{};
    }

    /// The far end's part of the cycle that begins.
    void receive(const CreditPins& credit, FlitPins& out) {
        if (credit.valid) {
            require_pins(credit.vc < vcs_ && !far_.credits().has_all(credit.vc), "a link",
                         "a credit for no flit", credit.vc);
            far_.accept_credit(credit.vc);
        }
        if (const std::optional<LinkQueue::Passed> crossed = due(flits_)) {
            far_.accept_flit(crossed->vc, crossed->flit);
        }
        out.valid = false;
        if (const std::optional<LinkQueue::Passed> passed = far_.step()) {
            pool_.drive(passed->flit, passed->vc, out);
            pool_.release(passed->flit);
            credits_.push({cycle_ + latency_cycles_, *passed});
        }
    }

    bool idle() const {
        return near_.empty() && far_.empty() && flits_.empty() && credits_.empty();
    }

private:
    /// What is on the wires, each with the cycle in which it leaves them.
    using Wires = std::queue<std::pair<Cycle, LinkQueue::Passed>>;

    std::optional<LinkQueue::Passed> due(Wires& wires) const {
        if (wires.empty() || wires.front().first != cycle_) {
            return std::nullopt;
        }
        const LinkQueue::Passed arrived = wires.front().second;
        wires.pop();
        return arrived;
    }

    unsigned latency_cycles_;
    unsigned vcs_;
    FlitPool pool_;
    Arena arena_;
    LinkQueue near_;
    LinkQueue far_;
    Wires flits_;
    Wires credits_;
    /// It counts only the cycles that are clocked.
    Cycle cycle_ = 0;
};

class ModelDieLink final : public Device {
public:
    ModelDieLink(const LinkParameters& link, const RouterParameters& router)
        : link_(link), router_(router) {
        reset();
    }

    void reset() override {
        for (std::unique_ptr<DieChannel>& channel : channels_) {
            channel = std::make_unique<DieChannel>(link_, router_);
        }
    }

    void clock(Cycle /*now*/, std::span<const PortPins> in, std::span<PortPins> out) override {
        for (const unsigned near : {0U, 1U}) {
            out[near].credit = channels_.at(near)->send(in[near].flit);
            channels_.at(near)->receive(in[1 - near].credit, out[1 - near].flit);
        }
    }

    bool idle() const override { return channels_[0]->idle() && channels_[1]->idle(); }

private:
    LinkParameters link_;
    RouterParameters router_;
    /// By the end at which flits enter.
    std::array<std::unique_ptr<DieChannel>, 2> channels_;
};

}  // namespace

std::unique_ptr<Device> model_die_link(const LinkParameters& link, const RouterParameters& router) {
    return std::make_unique<ModelDieLink>(link, router);
}

}  // namespace cubenoc
