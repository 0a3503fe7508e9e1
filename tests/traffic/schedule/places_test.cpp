// The places of a rank, against an array with an entry for each.
#include "traffic/schedule/places.hpp"

#include <cubenoc/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace cubenoc::test {
namespace {

TEST(PlaceRow, HoldsWhatAnArrayWould) {
    constexpr std::uint32_t kPlaces = 3000;
    Random random(1);
    PlaceRow row;
    std::vector<ValueId> array(kPlaces, kNoIndex);
    const auto any_places = [&](std::uint32_t most) {
        const std::uint32_t first = random.below(kPlaces);
        return Slice{first, 1 + random.below(std::min(most, kPlaces - first))};
    };
    for (ValueId value = 0; value < 20000; ++value) {
        // Short runs fill many leaves, and a long one now and then spans several.
        const Slice written = any_places(value % 500 == 0 ? kPlaces : 3);
        row.set(written, value);
        std::fill_n(array.begin() + written.first, written.size, value);

        const Slice asked = any_places(100);
        const std::span<const ValueId> held = pool_items(array, asked);
        const auto other = std::ranges::find_if(held, [&](ValueId id) { return id != held[0]; });
        ASSERT_EQ(row.find(asked).value, held[0]);
        ASSERT_EQ(row.find(asked).count, other - held.begin());
    }
}

}  // namespace
}  // namespace cubenoc::test
