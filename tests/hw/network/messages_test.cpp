// Who hears of a message, what tells it from the messages of others, and when it ends.
#include "tests/hw/network/history.hpp"

namespace cubenoc::test {
namespace {

struct Tally final : Observer {
    void on_sent(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) override {
        ids.push_back(message.id);
    }
    void on_injected(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) override {
        ++injected;
    }
    void on_flit(const Arrival& arrival) override { cores.push_back(index(arrival.core)); }
    void on_delivered(const Message& /*message*/, MessageSlot slot, Cycle /*now*/) override {
        delivered.push_back(slot);
    }

    std::vector<std::uint32_t> ids;
    unsigned injected = 0;
    std::vector<std::uint32_t> cores;
    std::vector<MessageSlot> delivered;
};

using testing::ElementsAre;

TEST(Owners, HearOfTheirOwnMessagesAloneWhileAMonitorHearsOfAll) {
    Fabric fabric(design_of(mesh({4})));
    Tally first;
    Tally second;
    Tally monitor;
    fabric.attach_owner(first);
    fabric.attach_owner(second);
    fabric.attach(monitor);
    const MessageSlot slot = fabric.send_as(first, flits_between(0, 1, 2));
    fabric.send_as(second, flits_between(1, 2, 1));
    fabric.send(flits_between(2, 3, 3));
    fabric.run();
    EXPECT_THAT(first.cores, ElementsAre(1, 1));
    EXPECT_THAT(first.delivered, ElementsAre(slot));
    EXPECT_THAT(second.cores, ElementsAre(2));
    EXPECT_EQ(first.injected + second.injected, 2);
    EXPECT_EQ(monitor.cores.size(), 6);
    EXPECT_EQ(monitor.injected, 3);
}

/// The message of each flit that arrives, in order, and the flits that end packets.
struct Sequence final : Observer {
    void on_flit(const Arrival& arrival) override {
        flits += static_cast<char>('a' + arrival.message.id);
        flits += arrival.header.tail ? " " : "";
    }
    std::string flits;
};

std::string flits_in_turn(const std::vector<Message>& messages) {
    // With one VC, packets arrive in the order of their injection.
    Design design = design_of(mesh({2}), {.vcs = 1});
    design.packet_flits = 3;
    Fabric fabric(design);
    Sequence sequence;
    fabric.attach(sequence);
    for (const Message& message : messages) {
        fabric.send(message);
    }
    fabric.run();
    return sequence.flits;
}

Message of_stream(std::uint16_t stream, std::uint32_t id, std::uint64_t flits,
                  std::uint16_t packet_flits = 0) {
    Message message = flits_between(0, 1, flits, id);
    message.stream = stream;
    message.packet_flits = packet_flits;
    return message;
}

TEST(Streams, TakeTurnsByPacketWhicheverSentFirst) {
    const std::string turns = "aaa c ddd aaa d a bb ";
    EXPECT_EQ(flits_in_turn(
                  {of_stream(0, 0, 7), of_stream(0, 1, 2), of_stream(4, 2, 1), of_stream(9, 3, 4)}),
              turns);
    EXPECT_EQ(flits_in_turn(
                  {of_stream(9, 3, 4), of_stream(0, 0, 7), of_stream(4, 2, 1), of_stream(0, 1, 2)}),
              turns);
}

TEST(Streams, MayHaveShorterPacketsThanTheDesignButNoLongerOnes) {
    EXPECT_EQ(flits_in_turn({of_stream(0, 0, 5, 2), of_stream(1, 1, 4)}), "aa bbb aa b a ");
    EXPECT_THROW(flits_in_turn({of_stream(0, 0, 5, 4)}), InvalidInput);
}

TEST(Owners, KeepTheirIdsUnlessAnotherMessageInFlightFromThatCoreHasTheSame) {
    Fabric fabric(design_of(mesh({2})));
    std::array<Tally, 3> owners;
    for (Tally& owner : owners) {
        fabric.send_as(owner, flits_between(0, 1, 1, 7));
    }
    fabric.send_as(owners[1], flits_between(1, 0, 1, 7));
    fabric.run();
    fabric.send_as(owners[2], flits_between(0, 1, 1, 7));
    EXPECT_THAT(owners[0].ids, ElementsAre(7));
    EXPECT_THAT(owners[1].ids, ElementsAre(testing::Ne(7), 7));
    EXPECT_THAT(owners[2].ids, ElementsAre(testing::Not(testing::AnyOf(7, owners[1].ids[0])), 7));
}

TEST(Owners, KeepTheirIdsBesideMessagesThatHaveNoOwner) {
    Fabric fabric(design_of(mesh({2})));
    Tally owner;
    fabric.send(flits_between(0, 1, 1, 7));
    fabric.send_as(owner, flits_between(0, 1, 1, 7));
    EXPECT_THAT(owner.ids, ElementsAre(7));
}

TEST(Owners, HearNothingOnceDetached) {
    Fabric fabric(design_of(mesh({2})));
    Tally owner;
    fabric.send_as(owner, flits_between(0, 1, 4));
    fabric.detach(owner);
    fabric.run();
    EXPECT_THAT(owner.cores, testing::IsEmpty());
    EXPECT_EQ(fabric.flits().delivered, 4);
}

}  // namespace
}  // namespace cubenoc::test
