#include "traffic/schedule/places.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

constexpr std::size_t kLeafEntries = 64;

/// The last of the sorted `items` that begins at or before `place`, as the first of them does. The
/// search has no branch that a processor could mispredict.
template <class Item>
std::size_t last_up_to(const std::vector<Item>& items, std::uint32_t place) {
    std::size_t found = 0;
    for (std::size_t left = items.size(); left > 1; left -= left / 2) {
        found += items[found + left / 2].first <= place ? left / 2 : 0;
    }
    return found;
}

}  // namespace

Holding PlaceRow::find(Slice places) const {
    const Position at = locate(places.first);
    const std::uint64_t end = std::min<std::uint64_t>(end_of(places), end_of_entry(at));
    return {leaves_[at.leaf].entries[at.entry].value,
            static_cast<std::uint32_t>(end - places.first)};
}

void PlaceRow::set(Slice places, ValueId value) {
    Position at = locate(places.first);
    if (leaves_[at.leaf].entries[at.entry].first < places.first) {
        at = cut(at, places.first);
        ++at.entry;
    }
    if (end_of_entry(at) < end_of(places)) {
        if (const Position last = locate(end_of(places) - 1); end_of_entry(last) > end_of(places)) {
            cut(last, end_of(places));
        }
        at = locate(places.first);
        erase_behind(at, end_of(places));
    } else if (end_of_entry(at) > end_of(places)) {
        at = cut(at, end_of(places));
    }
    leaves_[at.leaf].entries[at.entry].value = value;
}

PlaceRow::Position PlaceRow::locate(std::uint32_t place) const {
    const std::size_t leaf = last_up_to(leaves_, place);
    return {leaf, last_up_to(leaves_[leaf].entries, place)};
}

/// The last entry has no end; this gives it one that no run of places reaches.
std::uint64_t PlaceRow::end_of_entry(Position at) const {
    const std::vector<Entry>& entries = leaves_[at.leaf].entries;
    if (at.entry + 1 < entries.size()) {
        return entries[at.entry + 1].first;
    }
    return at.leaf + 1 < leaves_.size() ? leaves_[at.leaf + 1].first : std::uint64_t{1} << 32U;
}

/// Cuts an entry in two before `place`. Returns the first half, which the second follows in its
/// leaf.
PlaceRow::Position PlaceRow::cut(Position at, std::uint32_t place) {
    if (std::vector<Entry>& full = leaves_[at.leaf].entries; full.size() == kLeafEntries) {
        constexpr std::size_t kHalf = kLeafEntries / 2;
        Leaf upper{full[kHalf].first, {full.begin() + kHalf, full.end()}};
        full.resize(kHalf);
        leaves_.insert(leaves_.begin() + at.leaf + 1, std::move(upper));
        at = {at.leaf + at.entry / kHalf, at.entry % kHalf};
    }
    std::vector<Entry>& entries = leaves_[at.leaf].entries;
    entries.insert(entries.begin() + at.entry + 1, {place, entries[at.entry].value});
    return at;
}

/// Erases the entries between `kept` and the one that begins at `end`.
void PlaceRow::erase_behind(Position kept, std::uint32_t end) {
    const Position next = locate(end);
    std::vector<Entry>& entries = leaves_[kept.leaf].entries;
    if (next.leaf == kept.leaf) {
        entries.erase(entries.begin() + kept.entry + 1, entries.begin() + next.entry);
        return;
    }
    entries.resize(kept.entry + 1);
    Leaf& last = leaves_[next.leaf];
    last.first = end;
    last.entries.erase(last.entries.begin(), last.entries.begin() + next.entry);
    leaves_.erase(leaves_.begin() + kept.leaf + 1, leaves_.begin() + next.leaf);
}

}  // namespace cubenoc
