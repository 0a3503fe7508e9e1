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
    const std::vector<Entry>& entries = leaves_[at.leaf].entries;
    std::uint32_t end = end_of(places);
    if (at.entry + 1 < entries.size()) {
        end = std::min(end, entries[at.entry + 1].first);
    } else if (at.leaf + 1 < leaves_.size()) {
        end = std::min(end, leaves_[at.leaf + 1].first);
    }
    return {entries[at.entry].value, end - places.first};
}

void PlaceRow::set(Slice places, ValueId value) {
    begin_entry_at(end_of(places));
    const Position at = begin_entry_at(places.first);
    leaves_[at.leaf].entries[at.entry].value = value;
    if (places.size > 1) {
        erase_behind(at, end_of(places));
    }
}

PlaceRow::Position PlaceRow::locate(std::uint32_t place) const {
    const std::size_t leaf = last_up_to(leaves_, place);
    return {leaf, last_up_to(leaves_[leaf].entries, place)};
}

/// Cuts the entry that holds `place` in two, unless it begins there.
PlaceRow::Position PlaceRow::begin_entry_at(std::uint32_t place) {
    const Position at = locate(place);
    std::vector<Entry>& entries = leaves_[at.leaf].entries;
    if (entries[at.entry].first == place) {
        return at;
    }
    if (entries.size() == kLeafEntries) {
        const auto middle = entries.begin() + kLeafEntries / 2;
        Leaf upper{middle->first, {middle, entries.end()}};
        entries.erase(middle, entries.end());
        leaves_.insert(leaves_.begin() + at.leaf + 1, std::move(upper));
        return begin_entry_at(place);
    }
    entries.insert(entries.begin() + at.entry + 1, {place, entries[at.entry].value});
    return {at.leaf, at.entry + 1};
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
