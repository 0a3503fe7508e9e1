// A reduce-scatter among the ranks of one line of a grid. Each rank starts with a block for every
// owner on the line, and gives each block but its own away, in some round, to that round's peer.
#pragma once

#include <cubenoc/schedule.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cubenoc {

/// Ranks are given by their place on the line.
struct LineRule {
    std::uint32_t rounds = 0;
    std::function<std::uint32_t(std::uint32_t place, std::uint32_t round)> peer;
    /// The round in which `place` sends the block of another place, `owner`.
    std::function<std::uint32_t(std::uint32_t place, std::uint32_t owner)> departure;
    /// Where each owner's block lies in a buffer whose layout is free, so that blocks that travel
    /// together are adjacent. Empty for the owners' own order.
    std::vector<std::uint32_t> positions;
};

/// A rule, tabulated. It names each block by its position in the buffer.
class Line {
public:
    /// A mirrored line runs the other way round.
    Line(std::uint32_t size, LineRule rule, bool mirrored);

    std::uint32_t rounds() const { return rule_.rounds; }
    std::uint32_t peer(std::uint32_t place, std::uint32_t round) const {
        return seen(rule_.peer(seen(place), round));
    }
    /// The runs of blocks that `place` sends in `round`, in rising order.
    std::span<const Slice> sent(std::uint32_t place, std::uint32_t round) const {
        return leaving(place, round, round + 1);
    }
    /// The same for the blocks that it still has before `round`.
    std::vector<Slice> held(std::uint32_t place, std::uint32_t round) const;

private:
    std::uint32_t seen(std::uint32_t place) const {
        return mirrored_ ? (size_ - place) % size_ : place;
    }
    /// What leaves from one round up to another. A place's own block counts as leaving behind the
    /// last round.
    std::span<const Slice> leaving(std::uint32_t place, std::uint32_t from, std::uint32_t to) const;

    std::uint32_t size_;
    LineRule rule_;
    bool mirrored_;
    /// For each place, the runs of one round after another.
    std::vector<Slice> runs_;
    /// For each place and round, where in `runs_` it begins.
    std::vector<std::uint32_t> first_{0};
};

/// Appends `more`, to the last run if it follows on.
inline void append_run(std::vector<Slice>& runs, Slice more) {
    if (!runs.empty() && runs.back().first + runs.back().size == more.first) {
        runs.back().size += more.size;
    } else {
        runs.push_back(more);
    }
}

}  // namespace cubenoc
