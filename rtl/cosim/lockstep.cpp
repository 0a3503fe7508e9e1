#include "rtl/cosim/lockstep.hpp"

#include <fmt/core.h>

#include "hw/base/arithmetic.hpp"

namespace cubenoc {
namespace {

Difference numbers_differ(std::string signal, unsigned expected, unsigned actual) {
    return {std::move(signal), std::to_string(expected), std::to_string(actual)};
}

// Once they are known to be equal, it is the model's outputs that go on: their source routes view
// the message's own, and so outlive the cycle, as the next model device needs.

class LockstepDevice final : public Device {
public:
    LockstepDevice(std::unique_ptr<Device> model, std::unique_ptr<Device> rtl, Comparer comparer)
        : model_(std::move(model)), rtl_(std::move(rtl)), comparer_(std::move(comparer)) {}

    void reset() override {
        model_->reset();
        rtl_->reset();
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        rtl_out_.resize(out.size());
        rtl_->clock(now, in, rtl_out_);
        model_->clock(now, in, out);
        for (unsigned port = 0; port < out.size(); ++port) {
            comparer_.compare_port(now, port, out[port], rtl_out_[port]);
        }
    }

    const RouterView* model() const override { return model_->model(); }
    bool shares_state() const override { return rtl_->shares_state(); }

private:
    std::unique_ptr<Device> model_;
    std::unique_ptr<Device> rtl_;
    Comparer comparer_;
    std::vector<PortPins> rtl_out_;
};

class LockstepInterface final : public InterfaceDevice {
public:
    LockstepInterface(std::unique_ptr<InterfaceDevice> model, std::unique_ptr<InterfaceDevice> rtl,
                      unsigned number, Comparer comparer, SharedCycle now)
        : model_(std::move(model)),
          rtl_(std::move(rtl)),
          number_(number),
          comparer_(std::move(comparer)),
          now_(std::move(now)) {}

    void reset() override {
        model_->reset();
        rtl_->reset();
    }

    void clock(const PortPins& in, PortPins& out) override {
        rtl_->clock(in, rtl_out_);
        model_->clock(in, out);
        comparer_.compare_port(*now_, 0, out, rtl_out_);
    }

    void eject(CorePins& cores) override {
        rtl_->eject(cores);
        std::swap(rtl_arrival_, cores.arrival);
        model_->eject(cores);
        comparer_.compare_flit(*now_, "arrival", number_, cores.arrival, rtl_arrival_);
    }

    void inject(CorePins& cores) override {
        rtl_->inject(cores);
        const int rtl_taken = cores.taken;
        const PortMask rtl_joined = cores.joined;
        model_->inject(cores);
        if (cores.taken != rtl_taken) {
            const bool missed = cores.taken >= 0;
            const std::size_t slice =
                number_ * cores.offers.size() + (missed ? cores.taken : rtl_taken);
            comparer_.differ(*now_, numbers_differ(fmt::format("offer_taken_o[{}]", slice),
                                                   missed ? 1 : 0, missed ? 0 : 1));
        }
        if (cores.joined != rtl_joined) {
            comparer_.differ(
                *now_, {"the mask of further cores in offer_taken_o",
                        fmt::format("{:#b}", cores.joined), fmt::format("{:#b}", rtl_joined)});
        }
    }

private:
    std::unique_ptr<InterfaceDevice> model_;
    std::unique_ptr<InterfaceDevice> rtl_;
    unsigned number_;
    Comparer comparer_;
    SharedCycle now_;
    PortPins rtl_out_;
    FlitPins rtl_arrival_;
};

}  // namespace

void Comparer::compare_port(Cycle now, unsigned port, const PortPins& model,
                            const PortPins& rtl) const {
    compare_flit(now, "flit", port, model.flit, rtl.flit);
    if (model.credit.valid != rtl.credit.valid) {
        differ(now, numbers_differ(fmt::format("credit_valid_o[{}]", port),
                                   model.credit.valid ? 1 : 0, rtl.credit.valid ? 1 : 0));
    }
    if (model.credit.valid && model.credit.vc != rtl.credit.vc) {
        differ(now, numbers_differ(fmt::format("credit_vc_o[{}]", port), model.credit.vc,
                                   rtl.credit.vc));
    }
}

void Comparer::compare_flit(Cycle now, const char* prefix, unsigned slice, const FlitPins& model,
                            const FlitPins& rtl) const {
    const auto signal = [&](const char* field) {
        return fmt::format("{}_{}_o[{}]", prefix, field, slice);
    };
    if (model.valid != rtl.valid) {
        differ(now, numbers_differ(signal("valid"), model.valid ? 1 : 0, rtl.valid ? 1 : 0));
    }
    if (!model.valid) {
        return;
    }
    if (model.vc != rtl.vc) {
        differ(now, numbers_differ(signal("vc"), model.vc, rtl.vc));
    }
    if (!(model.header == rtl.header)) {
        if (std::optional<Difference> difference = difference_on_pins(model.header, rtl.header)) {
            difference->field = signal("header") + '.' + difference->field;
            differ(now, *difference);
        }
    }
    if (model.payload != rtl.payload) {
        differ(now, {signal("payload"), payload_text(model.payload), payload_text(rtl.payload)});
    }
}

/// The model carries some fields that a network does not need, and for which the RTL has no bits.
std::optional<Difference> Comparer::difference_on_pins(const Header& model,
                                                       const Header& rtl) const {
    std::vector<std::uint32_t> words(ceil_div(layout_->bits(), 32));
    std::vector<Hop> hops;
    layout_->pack(model, words);
    return header_difference(layout_->unpack(words, 0, hops), rtl);
}

void Comparer::differ(Cycle now, const Difference& difference) const {
    throw ProtocolError(mismatch_text(found_->emplace(
        Mismatch{now, instance_, difference.field, difference.expected, difference.actual})));
}

std::string mismatch_text(const Mismatch& mismatch) {
    return fmt::format("cycle {}, {}: {} is {} in the RTL and {} in the model", mismatch.cycle,
                       mismatch.instance, mismatch.signal, mismatch.actual, mismatch.expected);
}

std::unique_ptr<Device> in_lockstep(std::unique_ptr<Device> model, std::unique_ptr<Device> rtl,
                                    Comparer comparer) {
    return std::make_unique<LockstepDevice>(std::move(model), std::move(rtl), std::move(comparer));
}

std::unique_ptr<InterfaceDevice> in_lockstep(std::unique_ptr<InterfaceDevice> model,
                                             std::unique_ptr<InterfaceDevice> rtl, unsigned number,
                                             Comparer comparer, SharedCycle now) {
    return std::make_unique<LockstepInterface>(std::move(model), std::move(rtl), number,
                                               std::move(comparer), std::move(now));
}

}  // namespace cubenoc
