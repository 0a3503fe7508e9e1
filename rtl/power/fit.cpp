#include "rtl/power/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cubenoc {
namespace {

double relative(double value, const CostSample& sample) {
    return sample.whole > 0 ? value / sample.whole : 0;
}

}  // namespace

// The problem is convex and has a handful of unknowns, so improving one coefficient at a time finds
// its optimum.
CostFormula fit_formula(std::span<const std::string_view> terms,
                        std::span<const CostSample> samples) {
    constexpr unsigned kRounds = 100000;
    std::vector<std::vector<double>> columns;
    for (const std::string_view text : terms) {
        std::vector<double>& column = columns.emplace_back();
        for (const CostSample& sample : samples) {
            column.push_back(relative(ShapeTerm(text).at(sample.shape), sample));
        }
    }
    std::vector<double> coefficients(terms.size());
    std::vector<double> shortfalls;
    for (const CostSample& sample : samples) {
        shortfalls.push_back(relative(sample.value, sample));
    }
    for (unsigned round = 0; round < kRounds; ++round) {
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const std::vector<double>& column = columns[term];
            const double norm =
                std::inner_product(column.begin(), column.end(), column.begin(), 0.0);
            const double pull =
                std::inner_product(column.begin(), column.end(), shortfalls.begin(), 0.0);
            const double step = norm > 0 ? std::max(pull / norm, -coefficients[term]) : 0;
            coefficients[term] += step;
            for (std::size_t sample = 0; sample < samples.size(); ++sample) {
                shortfalls[sample] -= step * column[sample];
            }
        }
    }
    CostFormula formula;
    for (std::size_t term = 0; term < terms.size(); ++term) {
        if (coefficients[term] * std::ranges::max(columns[term]) > 1e-4) {
            formula.terms.emplace_back(ShapeTerm(terms[term]), coefficients[term]);
        }
    }
    return formula;
}

double worst_error(const CostFormula& formula, std::span<const CostSample> samples) {
    double worst = 0;
    for (const CostSample& sample : samples) {
        worst =
            std::max(worst, std::abs(relative(formula.at(sample.shape) - sample.value, sample)));
    }
    return worst;
}

}  // namespace cubenoc
