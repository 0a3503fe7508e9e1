// The model stands in for the RTL here, with a fault in one output or one parameter.
#include "rtl/cosim/lockstep.hpp"

#include <gmock/gmock.h>

#include "hw/interface/model_interface.hpp"
#include "hw/pins/device_makers.hpp"
#include "tests/rtl/cosim/random_load.hpp"

namespace cubenoc::test {
namespace {

class Lockstep : public testing::Test {
protected:
    Comparer comparer() { return {"twin", std::make_shared<HeaderLayout>(design()), found_}; }
    const Design& design() { return fabric_.design(); }

    Mismatch run() {
        try {
            RandomLoad::run(fabric_);
        } catch (const ProtocolError& error) {
            message_ = error.what();
        }
        return found_->value_or(Mismatch{.signal = "none"});
    }

    Mismatch run_with_router(const Spoil& spoil) {
        fabric_.reset();
        found_->reset();
        auto twin = std::make_unique<SpoiledDevice>(model_router(design(), RouterId{1}), spoil);
        fabric_.datapath().replace_router(
            RouterId{1},
            in_lockstep(model_router(design(), RouterId{1}), std::move(twin), comparer()));
        return run();
    }

    Mismatch run_with_interfaces(const InterfaceParameters& twin) {
        const DeviceMakers makers{
            [&](RouterId router) { return model_router(design(), router); },
            [&](PortId) { return model_link({}); },
            [&](std::span<const InterfaceSite> sites, const SharedCycle& now) {
                Interfaces devices = model_interfaces(sites);
                devices[0] =
                    in_lockstep(std::move(devices[0]), std::make_unique<ModelInterface>(twin), 0,
                                comparer(), now);
                return devices;
            }};
        wire_from_devices(fabric_, makers);
        return run();
    }

    Fabric fabric_{make_design(Topology(torus({3})))};
    std::shared_ptr<std::optional<Mismatch>> found_ = std::make_shared<std::optional<Mismatch>>();
    std::string message_;
};

TEST_F(Lockstep, NamesTheCycleTheInstanceTheSignalAndBothValues) {
    const Mismatch mismatch = run_with_router([](Cycle now, std::span<PortPins> out) {
        out[1].credit.valid = now == 2;
        return now == 2;
    });
    EXPECT_THAT(mismatch, testing::FieldsAre(2, "twin", "credit_valid_o[1]", "0", "1"));
    EXPECT_EQ(message_, "cycle 2, twin: credit_valid_o[1] is 1 in the RTL and 0 in the model");
}

struct SpoiledOutput {
    const char* signal;
    void (*change)(PortPins&);
};

class LockstepOutput : public Lockstep, public testing::WithParamInterface<unsigned> {
protected:
    static constexpr std::array<SpoiledOutput, 6> kOutputs{{
        {"flit_valid_o[2]", [](PortPins& pins) { pins.flit.valid = false; }},
        {"flit_vc_o[2]", [](PortPins& pins) { pins.flit.vc ^= 1U; }},
        {"flit_header_o[2].offset", [](PortPins& pins) { ++pins.flit.header.offset; }},
        {"flit_header_o[2].vc_class", [](PortPins& pins) { pins.flit.header.vc_class ^= 1U; }},
        {"flit_payload_o[2]", [](PortPins& pins) { pins.flit.payload[9] ^= std::byte{1}; }},
        {"credit_vc_o[2]", [](PortPins& pins) { pins.credit.vc ^= 1U; }},
    }};
};

TEST_P(LockstepOutput, IsCompared) {
    const SpoiledOutput output = kOutputs.at(GetParam());
    const Mismatch mismatch = run_with_router([&](Cycle, std::span<PortPins> out) {
        const bool both = out[2].flit.valid && out[2].credit.valid;
        if (both) {
            output.change(out[2]);
        }
        return both;
    });
    EXPECT_EQ(mismatch.signal, output.signal);
    EXPECT_NE(mismatch.expected, mismatch.actual);
}

INSTANTIATE_TEST_SUITE_P(Each, LockstepOutput, testing::Range(0U, 6U));

TEST_F(Lockstep, IgnoresFieldsWhileTheyAreNotValid) {
    const Mismatch mismatch = run_with_router([](Cycle now, std::span<PortPins> out) {
        if (!out[0].flit.valid) {
            out[0].flit.vc = now;
            out[0].flit.payload.assign(16, std::byte{0xff});
        }
        out[0].credit.vc += out[0].credit.valid ? 0 : 1;
        return false;
    });
    EXPECT_EQ(mismatch.signal, "none");
    EXPECT_EQ(message_, "");
}

TEST_F(Lockstep, CatchesAnInterfaceThatCutsOtherPackets) {
    EXPECT_EQ(run_with_interfaces({.packet_flits = 3}).signal, "flit_header_o[0].tail");
}

TEST_F(Lockstep, CatchesAnInterfaceThatInjectsAtOtherTimes) {
    EXPECT_THAT(run_with_interfaces({.buffer_flits = 9}).signal,
                testing::AnyOf("offer_taken_o[0]", "flit_vc_o[0]"));
}

}  // namespace
}  // namespace cubenoc::test
