#include "rtl/checks/protocol_checker.hpp"

#include <fmt/core.h>

#include <deque>

#include "hw/base/bits.hpp"
#include "hw/design/port_vcs.hpp"
#include "rtl/checks/credit_use.hpp"
#include "rtl/checks/tree_checker.hpp"
#include "rtl/own/own_flits.hpp"

namespace cubenoc {
namespace {

class CheckedRouter final : public Device {
public:
    CheckedRouter(std::unique_ptr<Device> device, std::shared_ptr<NetworkWatch> watch,
                  InstancePorts router)
        : device_(std::move(device)),
          watch_(std::move(watch)),
          parameters_(watch_->design().router),
          vcs_(port_vcs(parameters_)),
          tracker_(watch_->track(std::move(router))),
          trees_(watch_->design(), tracker_.instance().router.value()),
          credits_(parameters_, tracker_),
          inputs_(tracker_.inputs().size()),
          pressure_(tracker_.instance().ports.size()) {}

    void reset() override {
        device_->reset();
        tracker_.clear();
        trees_.clear();
        credits_ = CreditUse(parameters_, tracker_);
        std::ranges::fill(inputs_, InputVc{});
        std::ranges::fill(pressure_, Pressure{});
        due_.clear();
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        now_ = now;
        for (unsigned port = 0; port < in.size(); ++port) {
            note_inputs(port, in[port]);
        }
        try {
            device_->clock(now, in, out);
        } catch (const UnknownFlit& unknown) {
            broken(unknown.port, out[unknown.port].flit.vc, 5, unknown.what());
        }
        for (unsigned port = 0; port < out.size(); ++port) {
            if (out[port].flit.valid) {
                check_flit(port, out[port].flit);
            }
            if (out[port].credit.valid) {
                check_credit(port, out[port].credit.vc);
            }
            tracker_.note_pressure(now, port, pressure_[port].full, pressure_[port].blocked);
        }
        check_overdue_credits();
        credits_.watch(now);
    }

    // The watch follows packets from router to router. A user's RTL may also print, draw random
    // numbers and write files.
    bool shares_state() const override { return true; }

private:
    /// Flits that have come, flits that have gone, and credits returned, since the reset.
    struct InputVc {
        std::uint64_t received = 0;
        std::uint64_t left = 0;
        std::uint64_t credited = 0;
    };
    /// The VCs of a port whose buffer is full, and those that have no credit.
    struct Pressure {
        VcMask full = 0;
        VcMask blocked = 0;
    };
    /// By `cycle`, that input VC must have returned so many credits.
    struct Due {
        Cycle cycle;
        unsigned input;
        std::uint64_t credits;
    };

    [[noreturn]] void broken(unsigned port, unsigned vc, int rule, const std::string& how) const {
        tracker_.broken(now_, port, vc, rule, how);
    }

    /// Nothing for a flit that is on no tree.
    std::optional<unsigned> slot_of(const FlitPins& flit) const {
        const unsigned slot = flit.vc - unicast_vcs(parameters_);
        return slot < parameters_.trees ? std::optional(slot) : std::nullopt;
    }

    void note_inputs(unsigned port, const PortPins& pins) {
        if (const FlitPins& flit = pins.flit; flit.valid) {
            InputVc& input = inputs_[port * vcs_ + flit.vc];
            if (++input.received - input.credited == parameters_.buffer_flits) {
                pressure_[port].full |= bit<VcMask>(flit.vc);
            }
            if (const std::optional<unsigned> slot = slot_of(flit)) {
                trees_.enter(port, *slot, flit);
            } else {
                tracker_.enter(now_, port, flit);
            }
        }
        if (pins.credit.valid) {
            credits_.receive(now_, port * vcs_ + pins.credit.vc);
            pressure_[port].blocked &= ~bit<VcMask>(pins.credit.vc);
        }
    }

    void check_flit(unsigned port, const FlitPins& flit) {
        std::optional<Cycle> since;
        if (const std::optional<unsigned> slot = slot_of(flit); !slot) {
            const FlitTracker::Held held = tracker_.leave(now_, port, flit);
            due_.push_back({now_ + grace_cycles(), held.input, ++inputs_[held.input].left});
            since = held.since;
            tracker_.note_output(port, mix(held.input) + mix(held.turn << 8U | flit.vc));
        } else if (const auto fault = trees_.leave(port, *slot, flit)) {
            broken(port, flit.vc, fault->first, fault->second);
        }
        spend_credit(port, flit, since);
    }

    void spend_credit(unsigned port, const FlitPins& flit, std::optional<Cycle> since) {
        const unsigned output = port * vcs_ + flit.vc;
        if (credits_.credits(output) == 0) {
            broken(port, flit.vc, 1, flit_name(flit.header) + " leaves without a credit");
        }
        if (const auto unused = credits_.spend(now_, output, since)) {
            if (unused->has_stopped || watch_->options().needs_all_credits) {
                broken(port, flit.vc, 0, unused->words);
            }
            watch_->note(fmt::format("At {}, {}, {}.", tracker_.instance().name,
                                     tracker_.vc_name(output), unused->words));
        }
        if (credits_.credits(output) == 0) {
            pressure_[port].blocked |= bit<VcMask>(flit.vc);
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
        pressure_[port].full &= ~bit<VcMask>(vc);
        tracker_.note_output(port, vc);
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
    std::shared_ptr<NetworkWatch> watch_;
    RouterParameters parameters_;
    unsigned vcs_;
    FlitTracker& tracker_;
    TreeChecker trees_;
    CreditUse credits_;
    Cycle now_ = 0;
    std::vector<InputVc> inputs_;
    std::vector<Pressure> pressure_;
    std::deque<Due> due_;
};

}  // namespace

std::unique_ptr<Device> with_protocol_checker(std::unique_ptr<Device> device,
                                              std::shared_ptr<NetworkWatch> watch,
                                              InstancePorts router) {
    return std::make_unique<CheckedRouter>(std::move(device), std::move(watch), std::move(router));
}

}  // namespace cubenoc
