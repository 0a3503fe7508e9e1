// Traffic patterns: where each core's packets go. One description serves both the generators,
// which draw from it, and the bounds and predictions, which add it up.
#pragma once

#include <cubenoc/random.hpp>
#include <cubenoc/topology.hpp>

#include <functional>
#include <span>
#include <vector>

namespace cubenoc {

/// Each core sends `uniform_share()` of its packets to all cores alike, itself included if
/// `to_self()`, and the rest to its own targets.
class Destinations {
public:
    struct Target {
        CoreId core{};
        /// Of all the source's packets.
        double share = 1;
    };

    static Destinations uniform(std::uint32_t cores);
    /// Core c sends everything to `destination(c)`.
    static Destinations fixed(std::uint32_t cores,
                              const std::function<std::uint32_t(std::uint32_t)>& destination);
    /// Throws InvalidInput unless every target exists and each source's shares add up to 1.
    Destinations(std::uint32_t cores, double uniform_share,
                 const std::function<std::vector<Target>(CoreId source)>& targets);

    /// The same pattern, in which no core addresses itself. A core that is its own target gives
    /// that share to its other targets, or else to the uniform part. With neither, it sends
    /// nothing.
    Destinations without_self() const;

    std::uint32_t cores() const { return static_cast<std::uint32_t>(first_.size() - 1); }
    double uniform_share() const { return uniform_share_; }
    std::span<const Target> targets(CoreId source) const {
        return {targets_.data() + first_[index(source)],
                targets_.data() + first_[index(source) + 1]};
    }

    bool to_self() const { return to_self_; }
    bool sends(CoreId source) const { return uniform_share_ > 0 || !targets(source).empty(); }

    /// For a core that sends nothing, the result is that core.
    CoreId draw(CoreId source, Random& random) const;

private:
    void add_source(std::span<const Target> targets);
    CoreId draw_uniform(CoreId source, Random& random) const;

    double uniform_share_;
    std::vector<std::uint32_t> first_;
    std::vector<Target> targets_;
    bool to_self_ = true;
};

/// The keys of a pattern. It calls only those that it needs, so that one without effect is noticed.
struct PatternOptions {
    std::uint64_t seed = 1;
    std::function<std::vector<CoreId>()> hotspots = [] { return std::vector{CoreId{0}}; };
    std::function<double()> hotspot_share = [] { return 0.1; };
};

/// Register one with `Registration<Pattern>` to add a value of `traffic.pattern`.
struct Pattern {
    /// Throws InvalidInput for a topology on which the pattern has no meaning.
    std::function<Destinations(const Topology&, const PatternOptions&)> build;
};

}  // namespace cubenoc
