#include "hw/analysis/cube_loads.hpp"

#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc {
namespace {

/// One ring or line, seen in one direction: position i + 1 follows position i.
struct Line {
    std::vector<double> sends;
    std::vector<double> shares;
    /// On an even ring: the part of each source's half-way traffic that goes this way.
    std::vector<double> tie_parts;
    /// All traffic goes this way, however far that is.
    bool one_way = false;
};

/// The load on the link that leaves each position. A ring is unrolled to twice its length. A load
/// starts at its source and ends at its destination, so the running sum of those gives all links.
std::vector<double> line_loads(const Line& line, bool wraps) {
    const std::size_t k = line.sends.size();
    const std::size_t reach = !wraps ? k : line.one_way ? k - 1 : (k - 1) / 2;
    const std::size_t length = wraps ? 2 * k : k;
    std::vector<double> sent(length + 1);
    std::vector<double> shared(length + 1);
    for (std::size_t at = 0; at < length; ++at) {
        sent[at + 1] = sent[at] + (at < k ? line.sends[at] : 0);
        shared[at + 1] = shared[at] + line.shares[at % k];
    }
    std::vector<double> change(length);
    for (std::size_t at = 0; at < length; ++at) {
        change[at] -= line.shares[at % k] * (sent[at] - sent[at - std::min(at, reach)]);
    }
    for (std::size_t at = 0; at < k; ++at) {
        change[at] += line.sends[at] * (shared[std::min(at + 1 + reach, length)] - shared[at + 1]);
        if (wraps && !line.one_way && k % 2 == 0) {
            const double tie = line.sends[at] * line.tie_parts[at] * line.shares[(at + k / 2) % k];
            change[at] += tie;
            change[at + k / 2] -= tie;
        }
    }
    std::vector<double> loads(k);
    double running = 0;
    for (std::size_t at = 0; at < length; ++at) {
        running += change[at];
        loads[at % k] += std::max(running, 0.0);
    }
    return loads;
}

bool splits_ties_evenly(Ties ties, unsigned radix) {
    return ties == Ties::random || (ties == Ties::both && radix == 2);
}

/// The rings or lines of one dimension of a cube.
class DimensionLines {
public:
    DimensionLines(const Design& design, unsigned dimension)
        : topology_(*design.topology),
          cube_(*topology_.graph().cube),
          routing_(properties_of(*design.routing)),
          dimension_(dimension),
          k_(cube_.radix[dimension]),
          stride_(std::accumulate(cube_.radix.begin(), cube_.radix.begin() + dimension, 1U,
                                  std::multiplies())) {}

    /// Gives each router the sum over its line.
    void sum_up(std::vector<double>& values) const {
        for_each_line([&](std::uint32_t first) {
            double sum = 0;
            for (unsigned x = 0; x < k_; ++x) {
                sum += values[first + x * stride_];
            }
            for (unsigned x = 0; x < k_; ++x) {
                values[first + x * stride_] = sum;
            }
        });
    }

    /// Of the traffic that enters each line at a router, and is shared out to its routers.
    void add_loads(const std::vector<double>& sends, const std::vector<double>& shares,
                   std::vector<double>& out) const {
        for_each_line([&](std::uint32_t first) {
            for (const bool minus : {false, true}) {
                if (routing_.course.allows(minus)) {
                    add_line(first, minus, sends, shares, out);
                }
            }
        });
    }

private:
    /// `visit` gets the router at coordinate 0.
    template <class Visit>
    void for_each_line(const Visit& visit) const {
        for (std::uint32_t high = 0; high < topology_.routers(); high += k_ * stride_) {
            for (std::uint32_t low = 0; low < stride_; ++low) {
                visit(high + low);
            }
        }
    }

    void add_line(std::uint32_t first, bool minus, const std::vector<double>& sends,
                  const std::vector<double>& shares, std::vector<double>& out) const {
        const auto coordinate_at = [&](unsigned position) {
            return minus ? k_ - 1 - position : position;
        };
        const bool even_ties = splits_ties_evenly(routing_.ties, k_);
        Line line{.one_way = routing_.course.direction != Direction::shortest};
        for (unsigned position = 0; position < k_; ++position) {
            const unsigned x = coordinate_at(position);
            line.sends.push_back(sends[first + x * stride_]);
            line.shares.push_back(shares[first + x * stride_]);
            line.tie_parts.push_back(even_ties ? 0.5 : (x % 2 == 1) == minus ? 1 : 0);
        }
        const std::vector<double> loads = line_loads(line, cube_.wraps);
        const PortMask ports = topology_.edge_ports(cube_edge(cube_, dimension_, minus));
        // The last position of a mesh has no link; on a hypercube its port is the other
        // direction's.
        for (unsigned position = 0; position < (cube_.wraps ? k_ : k_ - 1); ++position) {
            const RouterId router{first + coordinate_at(position) * stride_};
            for (const unsigned port : Bits{ports}) {
                out[topology_.channel({router, port})] += loads[position] / topology_.link().lanes;
            }
        }
    }

    const Topology& topology_;
    const Cube& cube_;
    RoutingProperties routing_;
    unsigned dimension_;
    unsigned k_;
    std::uint32_t stride_;
};

}  // namespace

// A packet crosses a dimension where the coordinates of the earlier dimensions are its
// destination's, and those of the later ones its source's. So each line sees the sums of `sends`
// over the earlier dimensions, and of `shares` over the later ones.
void add_cube_loads(const Design& design, const std::vector<double>& sends,
                    const std::vector<double>& shares, std::vector<double>& out) {
    const Course course = properties_of(*design.routing).course;
    const auto dimensions = static_cast<unsigned>(design.topology->graph().cube->radix.size());
    std::vector<std::vector<double>> shares_in_turn(dimensions, shares);
    for (unsigned turn = dimensions - 1; turn > 0; --turn) {
        DimensionLines(design, course.dimension(turn))
            .sum_up(shares_in_turn[turn - 1] = shares_in_turn[turn]);
    }
    std::vector<double> entering = sends;
    for (unsigned turn = 0; turn < dimensions; ++turn) {
        const DimensionLines lines(design, course.dimension(turn));
        lines.add_loads(entering, shares_in_turn[turn], out);
        lines.sum_up(entering);
    }
}

}  // namespace cubenoc
