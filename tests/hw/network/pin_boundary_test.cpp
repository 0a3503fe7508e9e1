#include "hw/pins/pin_boundary.hpp"

#include <gmock/gmock.h>

#include <cubenoc/random.hpp>

namespace cubenoc::test {
namespace {

TEST(PinBoundary, GivesBackEachFlitOnceInAnyOrderAndKnowsNoOther) {
    FlitPool pool(4);
    PinBoundary boundary(pool);
    Random random(1);
    const auto pins_of = [](std::uint32_t number) {
        return FlitPins{.header = {.source = CoreId{number % 3},
                                   .message = number / 3 % 5,
                                   .offset = number / 15}};
    };
    constexpr std::uint32_t kFlits = 600;
    std::vector<bool> inside(kFlits);
    for (unsigned turn = 0; turn < 10 * kFlits; ++turn) {
        const std::uint32_t number = random.below(kFlits);
        const std::optional<FlitRef> left = boundary.leave(pins_of(number), false);
        ASSERT_EQ(left.has_value(), inside[number]);
        if (left) {
            EXPECT_EQ(pool[*left].slot, number);
            pool.release(*left);
        } else {
            const FlitRef flit = pool.take_from(pins_of(number));
            pool[flit].slot = number;
            boundary.enter(flit, false);
        }
        inside[number] = !left;
    }
    EXPECT_FALSE(boundary.empty());
    boundary.clear();
    EXPECT_TRUE(boundary.empty());
    for (std::uint32_t number = 0; number < kFlits; ++number) {
        EXPECT_FALSE(boundary.leave(pins_of(number), false));
    }
}

}  // namespace
}  // namespace cubenoc::test
