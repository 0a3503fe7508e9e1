#include <cubenoc/pattern.hpp>

#include <cmath>

#include "hw/base/require.hpp"

namespace cubenoc {
namespace {

/// The source's targets but itself, with the share that all its targets had together.
std::vector<Destinations::Target> other_targets(const Destinations& pattern, CoreId source) {
    std::vector<Destinations::Target> others;
    double own = 0;
    double kept = 0;
    for (const Destinations::Target& target : pattern.targets(source)) {
        (target.core == source ? own : kept) += target.share;
        if (target.core != source && target.share > 0) {
            others.push_back(target);
        }
    }
    for (Destinations::Target& target : others) {
        target.share *= 1 + own / kept;
    }
    if (others.empty() && own > 0 && pattern.uniform_share() > 0) {
        for (std::uint32_t core = 0; core < pattern.cores(); ++core) {
            if (CoreId{core} != source) {
                others.push_back({CoreId{core}, own / (pattern.cores() - 1)});
            }
        }
    }
    return others;
}

}  // namespace

Destinations Destinations::uniform(std::uint32_t cores) {
    return {cores, 1, [](CoreId) { return std::vector<Target>{}; }};
}

Destinations Destinations::fixed(std::uint32_t cores,
                                 const std::function<std::uint32_t(std::uint32_t)>& destination) {
    return {cores, 0, [&](CoreId source) {
                return std::vector{Target{CoreId{destination(index(source))}, 1}};
            }};
}

Destinations::Destinations(std::uint32_t cores, double uniform_share,
                           const std::function<std::vector<Target>(CoreId)>& targets)
    : uniform_share_(uniform_share), first_{0} {
    for (std::uint32_t source = 0; source < cores; ++source) {
        double total = uniform_share;
        bool negative = uniform_share < 0;
        const std::vector<Target> own = targets(CoreId{source});
        for (const Target& target : own) {
            if (index(target.core) >= cores) {
                refuse("traffic.pattern sends from core {} to core {}; the cores are 0 to {}",
                       source, target.core, cores - 1);
            }
            total += target.share;
            negative = negative || target.share < 0;
        }
        if (negative || !(std::abs(total - 1) < 1e-9)) {
            refuse(
                "traffic.pattern: core {}'s shares add up to {}; none may be negative, and "
                "they must add up to 1",
                source, total);
        }
        add_source(own);
    }
}

void Destinations::add_source(std::span<const Target> targets) {
    constexpr std::size_t kMaxTargets = 1U << 24U;
    targets_.insert(targets_.end(), targets.begin(), targets.end());
    if (targets_.size() > kMaxTargets) {
        refuse("traffic.pattern has more than {} pairs of source and target", kMaxTargets);
    }
    first_.push_back(static_cast<std::uint32_t>(targets_.size()));
}

Destinations Destinations::without_self() const {
    Destinations result = uniform(0);
    result.uniform_share_ = cores() > 1 ? uniform_share_ : 0;
    result.to_self_ = false;
    for (std::uint32_t source = 0; source < cores(); ++source) {
        result.add_source(other_targets(*this, CoreId{source}));
    }
    return result;
}

CoreId Destinations::draw_uniform(CoreId source, Random& random) const {
    if (to_self_) {
        return CoreId{random.below(cores())};
    }
    if (uniform_share_ == 0) {
        return source;
    }
    const std::uint32_t other = random.below(cores() - 1);
    return CoreId{other < index(source) ? other : other + 1};
}

CoreId Destinations::draw(CoreId source, Random& random) const {
    if (targets_.empty()) {
        return draw_uniform(source, random);
    }
    const std::span<const Target> own = targets(source);
    double left = random.unit();
    for (const Target& target : own) {
        left -= target.share;
        if (left < 0) {
            return target.core;
        }
    }
    return uniform_share_ > 0 || own.empty() ? draw_uniform(source, random) : own.back().core;
}

}  // namespace cubenoc
