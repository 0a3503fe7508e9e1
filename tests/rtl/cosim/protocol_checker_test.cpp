#include "rtl/checks/protocol_checker.hpp"

#include <gmock/gmock.h>

#include "tests/rtl/cosim/random_load.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The faulty router is the last of a line of three, with two cores.
constexpr unsigned kRimPort = 0;
constexpr unsigned kLinkPort = 1;
constexpr unsigned kCorePort = 2;
constexpr RouterId kChecked{2};

Design checked_design(unsigned buffer_flits = 2) {
    return make_design(Topology(mesh({3}), {.cores = 2}), "dor",
                       {.vcs = 2, .vnets = 2, .buffer_flits = buffer_flits});
}

std::string complaint_about(std::unique_ptr<Device> router, const Design& design) {
    Fabric fabric(design);
    fabric.datapath().replace_router(kChecked, checked(std::move(router), design, kChecked));
    try {
        RandomLoad::run(fabric);
    } catch (const ProtocolError& error) {
        return error.what();
    }
    return "none";
}

std::string complaint_about(Spoil spoil) {
    const Design design = checked_design();
    return complaint_about(
        std::make_unique<SpoiledDevice>(model_router(design, kChecked), std::move(spoil)), design);
}

Spoil move_flit(unsigned from, unsigned to) {
    return [=](Cycle, std::span<PortPins> out) {
        const bool possible =
            out[from].flit.valid && out[from].flit.header.head && !out[to].flit.valid;
        if (possible) {
            std::swap(out[from].flit, out[to].flit);
        }
        return possible;
    };
}

TEST(ProtocolChecker, FindsNothingInTheStockRouter) { EXPECT_EQ(complaint_about(nullptr), "none"); }

TEST(ProtocolChecker, CatchesAFlitSentWithoutACredit) {
    const Design deeper = checked_design(3);
    EXPECT_THAT(complaint_about(model_router(deeper, kChecked), checked_design(2)),
                AllOf(HasSubstr("router 2"), HasSubstr("without a credit (rule 1)")));
}

TEST(ProtocolChecker, CatchesALostCredit) {
    EXPECT_THAT(complaint_about(spoil_credit(kLinkPort, [](CreditPins& c) { c.valid = false; })),
                AllOf(HasSubstr("port 1"), HasSubstr("a credit is missing"), HasSubstr("rule 2")));
}

TEST(ProtocolChecker, CatchesACreditForNoFlit) {
    const Spoil invent = [](Cycle now, std::span<PortPins> out) {
        out[kRimPort].credit = {now == 5, 3};
        return now == 5;
    };
    EXPECT_EQ(complaint_about(invent),
              "cycle 5, router 2, port 0, VC 3: more credits are returned than flits have come "
              "(rule 2)");
}

TEST(ProtocolChecker, CatchesACreditForAVcThatDoesNotExist) {
    EXPECT_THAT(complaint_about(spoil_credit(kLinkPort, [](CreditPins& c) { c.vc = 4; })),
                HasSubstr("does not exist (rule 2)"));
}

TEST(ProtocolChecker, CatchesAHeadWithinAnotherPacket) {
    std::array<bool, 4> open{};
    const Spoil intrude = spoil_flit(kLinkPort, [&](FlitPins& flit) {
        if (flit.header.head && open.at(flit.vc ^ 1U)) {
            flit.vc ^= 1U;
            return true;
        }
        open.at(flit.vc) = !flit.header.tail;
        return false;
    });
    EXPECT_THAT(complaint_about(intrude), HasSubstr("is due (rule 3)"));
}

TEST(ProtocolChecker, CatchesABodyOnAnotherVcThanItsHead) {
    std::array<bool, 4> open{};
    const Spoil stray = spoil_flit(kLinkPort, [&](FlitPins& flit) {
        if (!flit.header.head && !open.at(flit.vc ^ 1U)) {
            flit.vc ^= 1U;
            return true;
        }
        open.at(flit.vc) = !flit.header.tail;
        return false;
    });
    EXPECT_THAT(complaint_about(stray), HasSubstr("no head has gone before it (rule 4)"));
}

TEST(ProtocolChecker, CatchesAFlitThatOvertakesWithinItsPacket) {
    const Spoil withhold = spoil_flit(kLinkPort, [](FlitPins& flit) {
        flit.valid = flit.header.head || flit.header.tail;
        return !flit.valid;
    });
    EXPECT_THAT(complaint_about(withhold), HasSubstr("is due (rule 4)"));
}

TEST(ProtocolChecker, CatchesAChangeOfVirtualNetwork) {
    EXPECT_THAT(
        complaint_about(spoil_flit(kLinkPort, [](FlitPins& flit) { return flit.vc ^= 2U, true; })),
        AllOf(HasSubstr("not of its virtual network"), HasSubstr("rule 4")));
}

TEST(ProtocolChecker, CatchesAChangedPayload) {
    const Spoil flip = spoil_flit(kCorePort, [](FlitPins& flit) {
        flit.payload.back() ^= std::byte{0x80};
        return true;
    });
    EXPECT_THAT(complaint_about(flip), AllOf(HasSubstr("with payload 0x"), HasSubstr("rule 5")));
}

TEST(ProtocolChecker, CatchesAChangedHeader) {
    const Spoil redirect = spoil_flit(kLinkPort, [](FlitPins& flit) {
        flit.header.destination = RouterId{3};
        return true;
    });
    EXPECT_THAT(complaint_about(redirect),
                AllOf(HasSubstr("with destination 3"), HasSubstr("rule 5")));
}

TEST(ProtocolChecker, CatchesAFlitThatLeavesTwice) {
    const Spoil repeat = [](Cycle, std::span<PortPins> out) {
        const bool possible = out[kLinkPort].flit.valid;
        if (possible) {
            out[kCorePort].flit = out[kLinkPort].flit;
        }
        return possible;
    };
    EXPECT_THAT(complaint_about(repeat), HasSubstr("is not in the router (rule 5)"));
}

TEST(ProtocolChecker, CatchesAFlitThatGoesWhereItCannot) {
    EXPECT_THAT(complaint_about(move_flit(kLinkPort, kRimPort)), HasSubstr("without a link"));
    EXPECT_THAT(complaint_about(move_flit(kLinkPort, kCorePort)), HasSubstr("is ejected here"));
    EXPECT_THAT(complaint_about(move_flit(kCorePort, kCorePort + 1)),
                HasSubstr("but is for core 0 of router 2"));
}

Design ordered_design() {
    Design design = checked_design();
    design.router.vnet[0].ordered = true;
    return design;
}

TEST(ProtocolChecker, CatchesARouterThatSpreadsAnOrderedPairOverVcs) {
    const Design ordered = ordered_design();
    const Design unordered = checked_design();
    EXPECT_EQ(complaint_about(model_router(ordered, kChecked), ordered), "none");
    EXPECT_THAT(complaint_about(model_router(unordered, kChecked), ordered),
                AllOf(HasSubstr("the packet before it"), HasSubstr("(rule 6)")));
}

/// Takes two flits from the link, and then gives them to core 0, the newer one first.
class StackingRouter final : public Device {
public:
    void reset() override {}
    void clock(Cycle /*now*/, std::span<const PortPins> in, std::span<PortPins> out) override {
        if (in[kLinkPort].flit.valid) {
            stack_.push_back(in[kLinkPort].flit);
        } else {
            out[kCorePort].flit = stack_.back();
            stack_.pop_back();
        }
    }

private:
    std::vector<FlitPins> stack_;
};

void pass_two_packets_through_a_stack(const Design& design) {
    const auto router = checked(std::make_unique<StackingRouter>(), design, kChecked);
    std::vector<PortPins> in(design.topology->ports(kChecked));
    std::vector<PortPins> out(in.size());
    FlitPins& flit = in[kLinkPort].flit;
    flit.header.head = flit.header.tail = true;
    flit.header.destination = kChecked;
    for (std::uint32_t cycle = 0; cycle < 4; ++cycle) {
        flit.valid = cycle < 2;
        flit.header.message = cycle;
        router->clock(cycle, in, out);
    }
}

TEST(ProtocolChecker, CatchesAnOrderedPacketThatOvertakesOnOneVc) {
    EXPECT_NO_THROW(pass_two_packets_through_a_stack(checked_design()));
    EXPECT_THAT([] { pass_two_packets_through_a_stack(ordered_design()); },
                testing::ThrowsMessage<ProtocolError>(
                    AllOf(HasSubstr("has been overtaken"), HasSubstr("(rule 6)"))));
}

/// The complaint if `change` alters the first flit that leaves by `port` on the tree of all cores,
/// and that it accepts.
std::string complaint_on_a_tree(unsigned port, const std::function<bool(FlitPins&)>& change) {
    Design design = checked_design();
    design.router.trees = 1;
    add_trees(design,
              {{.members = {CoreId{0}, CoreId{2}, CoreId{4}, CoreId{5}}, .root = CoreId{0}}});
    const Spoil spoil =
        spoil_flit(port, [&](FlitPins& flit) { return flit.vc == 4 && change(flit); });
    return complaint_about(std::make_unique<SpoiledDevice>(model_router(design, kChecked), spoil),
                           design);
}

TEST(ProtocolChecker, CatchesAForkThatAltersOrDropsAFlit) {
    EXPECT_EQ(complaint_on_a_tree(kCorePort, [](FlitPins&) { return false; }), "none");
    EXPECT_THAT(complaint_on_a_tree(kCorePort,
                                    [](FlitPins& flit) {
                                        flit.payload[2] ^= std::byte{4};
                                        return true;
                                    }),
                AllOf(HasSubstr("leaves with payload"), HasSubstr("(rule 7)")));
    EXPECT_THAT(complaint_on_a_tree(kCorePort,
                                    [](FlitPins& flit) {
                                        flit.valid =
                                            flit.header.operation != TreeOperation::multicast ||
                                            flit.header.last;
                                        return !flit.valid;
                                    }),
                HasSubstr("is not due at this port"));
}

TEST(ProtocolChecker, CatchesAJoinWithAWrongResult) {
    EXPECT_THAT(complaint_on_a_tree(kLinkPort,
                                    [](FlitPins& flit) {
                                        const bool reduces =
                                            flit.header.operation != TreeOperation::multicast;
                                        flit.payload[0] ^= std::byte{reduces};
                                        return reduces;
                                    }),
                AllOf(HasSubstr("leaves with payload"), HasSubstr("(rule 8)")));
}

}  // namespace
}  // namespace cubenoc::test
