#include <cubenoc/registry.hpp>

#include <gtest/gtest.h>

namespace cubenoc::test {
namespace {

struct Author {
    std::string who;
};

TEST(Registry, GivesAProgramItsOwnEntryWhicheverIsRegisteredFirst) {
    const DefaultRegistration<Author> stock_first("early", {"stock"});
    EXPECT_EQ(Registry<Author>::get("early").who, "stock");
    const Registration<Author> own_second("early", {"own"});
    EXPECT_EQ(Registry<Author>::get("early").who, "own");
    EXPECT_THROW(Registry<Author>::add("early", {"third"}), std::logic_error);

    const Registration<Author> own_first("late", {"own"});
    const DefaultRegistration<Author> stock_second("late", {"stock"});
    EXPECT_EQ(Registry<Author>::get("late").who, "own");
    EXPECT_THROW(Registry<Author>::add("late", {"third"}), std::logic_error);
}

}  // namespace
}  // namespace cubenoc::test
