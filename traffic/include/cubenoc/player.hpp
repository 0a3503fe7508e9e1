// Running a Schedule: a Plan checks it and fits it to a network, and a Player injects it.
#pragma once

#include <cubenoc/fabric.hpp>
#include <cubenoc/schedule.hpp>

namespace cubenoc {

/// A checked schedule on a design. It never changes, and is cheap to copy and to share.
class Plan {
public:
    /// Throws InvalidInput as `check` does, and if the schedule was made for something else. An
    /// empty mapping stands for the one that the schedule records, or else the linear one.
    Plan(Schedule schedule, Design design, Mapping mapping = {});

    const Schedule& schedule() const;
    const Mapping& mapping() const;
    /// The given design, with room for the source routes, and with the schedule's trees. Build the
    /// Fabric from this one. If plans share a fabric, make each from the design of the one before.
    const Design& design() const;
    /// For Schedule::made_for.
    MadeFor made_for() const;

    std::uint64_t bytes(TransferId transfer) const;
    /// If one transfer has a path, all follow source routes.
    bool source_routed() const;
    std::span<const Hop> route(TransferId transfer) const;
    /// The VCs with which the source routes cannot deadlock under the schedule's `sync`.
    unsigned vcs_needed() const;
    /// The tree of `design` on which it travels, or kNoTree.
    TreeId tree(TransferId transfer) const;
    /// Every transfer that this one directly waits for, through its data or its `after`.
    std::vector<TransferId> dependencies(TransferId transfer) const;
    /// All transfers, each behind those that it depends on.
    const std::vector<TransferId>& order() const;

    /// For the library's own use; not an installed class.
    struct Parts;
    const Parts& parts() const { return *parts_; }

private:
    std::shared_ptr<const Parts> parts_;
};

struct PlayerOptions {
    /// For the routing function's random draws.
    std::uint64_t seed = 1;
    /// False moves no values and verifies nothing; the timing is the same.
    bool data = true;
    /// If set, it is asked once in every simulated cycle. While it says no, no port takes up a new
    /// transfer.
    std::function<bool(Cycle now)> gate;
    /// As in Message. Players that share a fabric take turns at a port if their streams differ. A
    /// transfer's own stream is added to this one.
    std::uint16_t stream = 0;
    std::uint16_t packet_flits = 0;
    /// True makes the player wait for `start_now`.
    bool held = false;
};

/// kNever for what has not happened yet.
struct TransferTimes {
    /// When dependencies, `cycle` and delay allowed it to start.
    Cycle start = kNever;
    /// When its port took it up.
    Cycle sent = kNever;
    /// When its last flit had arrived and been reduced.
    Cycle done = kNever;
};

/// Attaches itself to the fabric for its lifetime; then run the fabric or its Network. A message's
/// id is its TransferId, unless another owner has that id in flight; see Fabric::send_as.
class Player {
public:
    /// Throws InvalidInput, before allocating, if the data would not fit the limit.
    Player(Plan plan, Fabric& fabric, PlayerOptions options = {});
    ~Player();
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Starts again, after Fabric::reset. `extra_delays`, one for each transfer, add to their own.
    void restart(std::span<const Cycle> extra_delays = {});

    /// Starts a player that is held, or one that has finished once more, from an observer's
    /// `on_cycle`. The schedule's cycles, and those that the player reports, then count from the
    /// present cycle. Returns what that `on_cycle` must return at the latest.
    Cycle start_now();

    bool finished() const;
    std::uint32_t transfers_done() const;
    /// When the last transfer so far completed.
    Cycle cycles() const;
    const std::vector<TransferTimes>& times() const;
    /// When each step's last transfer completed; kNever if it has not.
    std::vector<Cycle> step_done() const;

    /// Finished, with every result equal to its collective's definition.
    bool verified() const;
    /// The first wrong result: rank, chunk, element and both values. Empty if there is none.
    const std::string& wrong_data() const;

    /// For the library's own use; not an installed class.
    class History;
    const History& history() const;

private:
    class Engine;
    std::unique_ptr<Engine> engine_;
};

}  // namespace cubenoc
