// Which value each place holds. Neighbouring places with one value are stored as one entry, so the
// size follows the runs of chunks that a schedule moves, and not the number of places.
#pragma once

#include "traffic/schedule/data_flow.hpp"

#include <unordered_map>

namespace cubenoc {

struct ChunkPlace {
    std::uint32_t collective = 0;
    Rank rank{};
    std::uint32_t number = 0;
};

/// Consecutive places that hold parts of one value, or that are all empty.
struct Holding {
    /// kNoIndex for empty places.
    ValueId value = kNoIndex;
    std::uint32_t count = 0;
};

/// The places of one rank in one collective.
class PlaceRow {
public:
    /// What the first of `places` holds, and how many of them in a row hold the same.
    Holding find(Slice places) const;
    void set(Slice places, ValueId value);

private:
    /// It holds from its first place up to the next entry's.
    struct Entry {
        std::uint32_t first = 0;
        ValueId value = kNoIndex;
    };
    /// The entries are sorted, and cut into short leaves so that an insertion moves only a few.
    struct Leaf {
        std::uint32_t first = 0;
        std::vector<Entry> entries;
    };
    struct Position {
        std::size_t leaf = 0;
        std::size_t entry = 0;
    };

    Position locate(std::uint32_t place) const;
    std::uint64_t end_of_entry(Position at) const;
    Position cut(Position at, std::uint32_t place);
    void erase_behind(Position kept, std::uint32_t end);

    std::vector<Leaf> leaves_{{0, {Entry{}}}};
};

class Places {
public:
    /// The reference stays valid.
    PlaceRow& row(std::uint32_t collective, Rank rank) {
        return rows_[std::uint64_t{collective} << 32U | index(rank)];
    }

private:
    std::unordered_map<std::uint64_t, PlaceRow> rows_;
};

}  // namespace cubenoc
