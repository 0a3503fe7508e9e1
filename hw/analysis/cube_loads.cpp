#include "hw/analysis/cube_loads.hpp"

#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// One ring or line, seen in one direction: position i + 1 follows position i.
struct Line {
    std::vector<double> sends;
    std::vector<double> shares;
    /// On an even ring: the part of each source's half-way traffic that goes this way.
    std::vector<double> tie_parts;
};

/// The load on the link that leaves each position. A ring is unrolled to twice its length. A load
/// starts at its source and ends at its destination, so the running sum of those gives all links.
std::vector<double> line_loads(const Line& line, bool wraps) {
    const std::size_t k = line.sends.size();
    const std::size_t reach = wraps ? (k - 1) / 2 : k;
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
        if (wraps && k % 2 == 0) {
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

/// A packet crosses dimension d where the lower coordinates are its destination's and the higher
/// ones its source's. So each line sees the sums of `sends` over the lower coordinates, and of
/// `shares` over the higher ones.
class DimensionLoads {
public:
    DimensionLoads(const Design& design, unsigned dimension, std::uint32_t stride,
                   const std::vector<double>& sends, const std::vector<double>& shares)
        : topology_(*design.topology),
          cube_(*topology_.graph().cube),
          even_ties_(
              splits_ties_evenly(properties_of(*design.routing).ties, cube_.radix[dimension])),
          dimension_(dimension),
          k_(cube_.radix[dimension]),
          stride_(stride),
          sends_(sends.size() / stride),
          shares_(std::size_t{stride} * k_) {
        for (std::size_t router = 0; router < sends.size(); ++router) {
            sends_[router / stride_] += sends[router];
            shares_[router % shares_.size()] += shares[router];
        }
    }

    void add_to(std::vector<double>& out) const {
        for (std::uint32_t high = 0; high < sends_.size(); high += k_) {
            for (std::uint32_t low = 0; low < stride_; ++low) {
                add_line(high, low, false, out);
                add_line(high, low, true, out);
            }
        }
    }

private:
    void add_line(std::uint32_t high, std::uint32_t low, bool minus,
                  std::vector<double>& out) const {
        const auto coordinate_at = [&](unsigned position) {
            return minus ? k_ - 1 - position : position;
        };
        Line line;
        for (unsigned position = 0; position < k_; ++position) {
            const unsigned x = coordinate_at(position);
            line.sends.push_back(sends_[high + x]);
            line.shares.push_back(shares_[low + x * stride_]);
            line.tie_parts.push_back(even_ties_ ? 0.5 : (x % 2 == 1) == minus ? 1 : 0);
        }
        const std::vector<double> loads = line_loads(line, cube_.wraps);
        const PortMask ports = topology_.edge_ports(cube_edge(cube_, dimension_, minus));
        // The last position of a mesh has no link; on a hypercube its port is the other
        // direction's.
        for (unsigned position = 0; position < (cube_.wraps ? k_ : k_ - 1); ++position) {
            const RouterId router{(high + coordinate_at(position)) * stride_ + low};
            for (const unsigned port : Bits{ports}) {
                out[topology_.channel({router, port})] += loads[position] / topology_.link().lanes;
            }
        }
    }

    const Topology& topology_;
    const Cube& cube_;
    bool even_ties_;
    unsigned dimension_;
    unsigned k_;
    std::uint32_t stride_;
    std::vector<double> sends_;
    std::vector<double> shares_;
};

}  // namespace

void add_cube_loads(const Design& design, const std::vector<double>& sends,
                    const std::vector<double>& shares, std::vector<double>& out) {
    const std::vector<unsigned>& radix = design.topology->graph().cube->radix;
    std::uint32_t stride = 1;
    for (unsigned dimension = 0; dimension < radix.size(); ++dimension) {
        DimensionLoads(design, dimension, stride, sends, shares).add_to(out);
        stride *= radix[dimension];
    }
}

}  // namespace cubenoc
