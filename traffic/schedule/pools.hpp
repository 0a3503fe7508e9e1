// Many short lists, kept one behind the other in a single vector.
#pragma once

#include <cubenoc/schedule.hpp>

#include "hw/base/require.hpp"

namespace cubenoc {

inline constexpr std::size_t kMaxPoolItems = 1U << 28U;

constexpr std::uint32_t end_of(Slice slice) { return slice.first + slice.size; }

constexpr bool contains(Slice slice, std::uint32_t item) {
    return item >= slice.first && item - slice.first < slice.size;
}

template <class Item, class Items>
Slice append_to_pool(std::vector<Item>& pool, const Items& items) {
    if (pool.size() + items.size() > kMaxPoolItems) {
        refuse("the schedule lists more than {} dependencies, hops, chunks or destinations",
               kMaxPoolItems);
    }
    const Slice slice{static_cast<std::uint32_t>(pool.size()),
                      static_cast<std::uint32_t>(items.size())};
    pool.insert(pool.end(), items.begin(), items.end());
    return slice;
}

template <class Pool>
auto pool_items(Pool& pool, Slice slice) {
    return std::span(pool).subspan(slice.first, slice.size);
}

template <class Visit>
void each_destination(const Schedule& schedule, const Transfer& transfer, const Visit& visit) {
    visit(transfer.dst);
    for (const Rank rank : pool_items(schedule.dst_pool, transfer.more_dsts)) {
        visit(rank);
    }
}

}  // namespace cubenoc
