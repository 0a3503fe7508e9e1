#include "rtl/power/fit.hpp"

#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

constexpr std::array<std::string_view, 3> kTerms{"constant", "ports", "ports^2 * vcs"};

template <class Law>
std::vector<CostSample> samples_of(const Law& law) {
    std::vector<CostSample> samples;
    for (const double ports : {3, 5, 7}) {
        for (const double vcs : {1, 4}) {
            samples.push_back({{{"ports", ports}, {"vcs", vcs}}, law(ports, vcs)});
        }
    }
    return samples;
}

TEST(Fit, FindsTheLawBehindItsSamples) {
    const auto law = [](double ports, double vcs) { return 7 + 2 * ports * ports * vcs; };
    const CostFormula formula = fit_formula(kTerms, samples_of(law));
    EXPECT_NEAR(formula.at({{"ports", 20}, {"vcs", 12}}), law(20, 12), 0.01);
    EXPECT_LT(worst_error(formula, samples_of(law)), 1e-6);
}

TEST(Fit, HasNoNegativeCoefficientAndReportsWhatThatCosts) {
    const auto falling = samples_of([](double ports, double /*vcs*/) { return 10 - ports; });
    const CostFormula formula = fit_formula(kTerms, falling);
    ASSERT_EQ(formula.terms.size(), 1U);
    EXPECT_EQ(formula.terms[0].first.text(), "constant");
    // The samples are 7, 5 and 3.
    const double best = (1 / 7.0 + 1 / 5.0 + 1 / 3.0) / (1 / 49.0 + 1 / 25.0 + 1 / 9.0);
    EXPECT_NEAR(formula.terms[0].second, best, 1e-6);
    EXPECT_NEAR(worst_error(formula, falling), 1 - best / 7, 1e-6);
}

TEST(Fit, LearnsFromTheRoutersThatLackABlock) {
    constexpr std::array<std::string_view, 2> kEither{"ports", "ports * trees"};
    const std::vector<CostSample> samples{{{{"ports", 5}, {"trees", 0}}, 0, 100},
                                          {{{"ports", 5}, {"trees", 1}}, 10, 110}};
    const CostFormula formula = fit_formula(kEither, samples);
    EXPECT_EQ(formula.at({{"ports", 5}, {"trees", 0}}), 0);
    EXPECT_NEAR(formula.at({{"ports", 3}, {"trees", 2}}), 12, 1e-6);
}

TEST(ShapeTerms, AreProductsOfPowersHoweverTheyAreTyped) {
    EXPECT_DOUBLE_EQ(ShapeTerm(" Ports ^ 2*DEPTH^0.5").at({{"ports", 3}, {"depth", 16}}), 36);
    for (const char* const text : {"", "width", "ports*", "ports^-1", "ports+vcs", "2*ports"}) {
        EXPECT_THAT([&] { ShapeTerm{text}; }, Refuses("is no term", "flit_bits")) << text;
    }
}

}  // namespace
}  // namespace cubenoc::test
