// Multicast and reduction in the routers, through the library.
#include <cubenoc/trees.hpp>

#include <cstring>

#include "tests/hw/network/bench.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Elements = std::vector<std::int32_t>;

std::vector<CoreId> cores_of(std::initializer_list<std::uint32_t> numbers) {
    std::vector<CoreId> cores;
    for (const std::uint32_t number : numbers) {
        cores.push_back(CoreId{number});
    }
    return cores;
}

Design with_trees(Design design, const std::vector<Tree>& trees) {
    add_trees(design, trees);
    return design;
}

/// Keeps what each core gets, and when it got its last flit.
struct Receipts final : Observer {
    explicit Receipts(Fabric& fabric) { fabric.attach(*this); }
    void on_flit(const Arrival& arrival) override {
        Elements& own = elements[index(arrival.core)];
        own.resize(own.size() + arrival.payload.size() / sizeof(std::int32_t));
        std::memcpy(&*own.end() - arrival.payload.size() / sizeof(std::int32_t),
                    arrival.payload.data(), arrival.payload.size());
        last[index(arrival.core)] = arrival.cycle;
    }
    std::map<std::uint32_t, Elements> elements;
    std::map<std::uint32_t, Cycle> last;
};

Message on_tree(std::uint32_t source, const Elements& elements, TreeOperation operation,
                bool to_root = false) {
    return {.source = CoreId{source},
            .bytes = elements.size() * sizeof(std::int32_t),
            .data = std::as_bytes(std::span(elements)).data(),
            .tree = 0,
            .operation = operation,
            .to_root = to_root};
}

TEST(Trees, AMulticastFromAnyMemberTakesTheTimeOfALonePacketWithoutVcAllocation) {
    for (const unsigned stages : {1, 2, 3}) {
        Fabric fabric(with_trees(design_of(mesh({6}), {.stages = stages, .trees = 1}),
                                 {{.members = cores_of({0, 2, 5}), .root = CoreId{0}}}));
        const Receipts receipts(fabric);
        const Elements twenty_flits(80, 7);
        fabric.send(on_tree(2, twenty_flits, TreeOperation::multicast));
        fabric.run();
        const auto after = [&](unsigned hops) {
            return lone_latency(std::min(stages, 2U), hops, hops, 20);
        };
        EXPECT_THAT(receipts.last, ElementsAre(Pair(0, after(2)), Pair(5, after(3))));
        EXPECT_EQ(receipts.elements.at(5), twenty_flits);
        EXPECT_EQ(fabric.credits_out(), 0);
    }
}

TEST(Trees, ReduceSignedElementsForAllMembersOrForTheRoot) {
    constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
    const std::array<Elements, 3> parts{{{1, -5, kMost, 0}, {2, 3, 1, 0}, {4, -9, 0, -1}}};
    const std::map<TreeOperation, Elements> results{{TreeOperation::sum, {7, -11, -kMost - 1, -1}},
                                                    {TreeOperation::minimum, {1, -9, 0, -1}},
                                                    {TreeOperation::maximum, {4, 3, kMost, 0}}};
    for (const bool shared : {false, true}) {
        for (const auto& [operation, result] : results) {
            Fabric fabric(
                with_trees(design_of(mesh({3}), {.trees = 1}, {.cores = 2, .shared = shared}),
                           {{.members = cores_of({0, 1, 4}), .root = CoreId{1}}}));
            Receipts receipts(fabric);
            const auto reduce = [&, how = operation](bool to_root) {
                fabric.send(on_tree(0, parts[0], how, to_root));
                fabric.send(on_tree(1, parts[1], how, to_root));
                fabric.send(on_tree(4, parts[2], how, to_root));
                fabric.run();
                return std::exchange(receipts.elements, {});
            };
            EXPECT_THAT(reduce(false),
                        ElementsAre(Pair(0, result), Pair(1, result), Pair(4, result)));
            EXPECT_THAT(reduce(true), ElementsAre(Pair(1, result)));
            EXPECT_EQ(fabric.messages_in_flight(), 0);
        }
    }
}

TEST(Trees, EachJoinAddsTheAddersStagesAndLosesNoRate) {
    for (const unsigned reduce_cycles : {1, 4, 20}) {
        Fabric fabric(with_trees(design_of(mesh({4}), {.trees = 1, .reduce_cycles = reduce_cycles}),
                                 {{.members = cores_of({0, 3}), .root = CoreId{0}}}));
        const Receipts receipts(fabric);
        const Elements hundred_flits(400);
        fabric.send(on_tree(0, hundred_flits, TreeOperation::sum, true));
        fabric.send(on_tree(3, hundred_flits, TreeOperation::sum, true));
        fabric.run();
        EXPECT_EQ(receipts.last.at(0), lone_latency(2, 3, 3, 100) + Cycle{4} * reduce_cycles);
    }
}

TEST(Trees, APartThatWaitsForAMemberHoldsUpNoOtherTrafficAndCostsNoCycles) {
    Fabric fabric(with_trees(design_of(mesh({3}), {.trees = 2}),
                             {{.members = cores_of({0, 2})}, {.members = cores_of({0, 1})}}));
    Receipts receipts(fabric);
    const Elements part(4000, 1);
    fabric.send(on_tree(0, part, TreeOperation::sum));
    fabric.send(flits_between(0, 1, 5));
    fabric.send({.source = CoreId{0}, .tree = 1});
    fabric.run();
    EXPECT_EQ(receipts.elements.at(1).size(), 4 * 6);
    EXPECT_EQ(fabric.messages_awaiting_members(), 1);
    EXPECT_TRUE(fabric.idle());
    EXPECT_LT(fabric.now(), 200);

    fabric.skip_to(1000000);
    fabric.send(on_tree(2, part, TreeOperation::sum));
    fabric.run();
    EXPECT_EQ(receipts.elements.at(0), Elements(4000, 2));
    EXPECT_EQ(fabric.messages_in_flight(), 0);
}

TEST(Trees, ShareALinkWithUnicastFlitsInTurnUnlessThoseHavePriority) {
    for (const unsigned priority : {0, 1}) {
        RouterParameters router{.vnets = 2, .trees = 1};
        router.vnet[1].priority = priority;
        Fabric fabric(with_trees(design_of(mesh({2}), router, {.cores = 2}),
                                 {{.members = cores_of({0, 2})}}));
        const Receipts receipts(fabric);
        Message rival = flits_between(1, 3, 1000);
        rival.vnet = 1;
        fabric.send(rival);
        fabric.send({.source = CoreId{0}, .bytes = 8000, .tree = 0});
        fabric.run();
        EXPECT_NEAR(receipts.last.at(2), priority == 0 ? 1000 : 1500, 20);
        EXPECT_NEAR(receipts.last.at(3), priority == 0 ? 1500 : 1000, 20);
    }
}

TEST(Trees, ShareASlotWhereTheyDoNotMeet) {
    Design design = design_of(mesh({3, 3}), {.trees = 2});
    for (const std::uint32_t line : {0, 1, 2}) {
        add_trees(design, {{.members = cores_of({3 * line, 3 * line + 1, 3 * line + 2})}});
    }
    EXPECT_EQ(add_trees(design, {{.members = cores_of({0, 6})}, {.members = cores_of({1, 7})}}), 3);
    EXPECT_EQ(find_tree(design, cores_of({7, 1})), 4);
    EXPECT_THAT(
        [&] {
            add_trees(design, {{.members = cores_of({3, 4})}});
        },
        Refuses("router.trees=3"));
    EXPECT_EQ(find_tree(design, cores_of({3, 4})), kNoTree);
}

TEST(Trees, ThatAreNoTreesAreRefused) {
    const auto adding = [](const Tree& tree) {
        return [=] { with_trees(design_of(mesh({2, 2}), {.trees = 1}), {tree}); };
    };
    const auto linked = [&](const std::vector<PortId>& links) {
        return adding({.members = cores_of({0, 3}), .root = CoreId{0}, .links = links});
    };
    EXPECT_THAT(adding({.members = cores_of({1})}), Refuses("at least 2"));
    EXPECT_THAT(adding({.members = cores_of({1, 1})}), Refuses("twice"));
    EXPECT_THAT(adding({.members = cores_of({1, 4})}), Refuses("4"));
    EXPECT_THAT(adding({.members = cores_of({1, 2}), .root = CoreId{0}}),
                Refuses("none of its members"));
    EXPECT_THAT(adding({.members = cores_of({1, 2}), .port = 1}), Refuses("port"));
    EXPECT_THAT(linked({{RouterId{3}, 1}, {RouterId{2}, 0}}), Refuses("cycle"));
    EXPECT_THAT(linked({{RouterId{3}, 1}}), Refuses("no link from router"));
    EXPECT_THAT(linked({{RouterId{3}, 0}}), Refuses("has no link"));
}

TEST(Trees, RefuseAMessageThatDoesNotFitThem) {
    Fabric fabric(with_trees(design_of(mesh({3}), {.trees = 1}), {{.members = cores_of({0, 2})}}));
    const auto sending = [&](const Message& message) {
        return [&fabric, message] { fabric.send(message); };
    };
    EXPECT_THAT(sending({.source = CoreId{1}, .tree = 0}), Refuses("no member"));
    EXPECT_THAT(sending({.tree = 1}), Refuses("does not have"));
    EXPECT_THAT(sending({.bytes = 3, .tree = 0, .operation = TreeOperation::sum}),
                Refuses("4 each"));
    EXPECT_THAT(sending({.operation = TreeOperation::sum}), Refuses("needs a tree"));
    fabric.send({.bytes = 64, .tree = 0, .operation = TreeOperation::sum});
    EXPECT_THAT(
        sending({.source = CoreId{2}, .bytes = 32, .tree = 0, .operation = TreeOperation::sum}),
        Refuses("in the same order"));
    EXPECT_EQ(fabric.messages_in_flight(), 1);
}

TEST(Multicast, WithoutATreeIsACopyForEachDestination) {
    Fabric fabric(design_of(mesh({4})));
    const Receipts receipts(fabric);
    Observer owner;
    const Elements data(40, 3);
    Message message = on_tree(0, data, TreeOperation::multicast);
    message.tree = kNoTree;
    EXPECT_THAT([&] { fabric.multicast(owner, message, cores_of({1, 1})); }, Refuses("twice"));
    EXPECT_EQ(fabric.multicast(owner, message, cores_of({3, 1})).size(), 2);
    fabric.run();
    EXPECT_THAT(receipts.elements, ElementsAre(Pair(1, data), Pair(3, data)));
    EXPECT_EQ(fabric.flits().injected, 20);
}

}  // namespace
}  // namespace cubenoc::test
