// Reduce-scatter on a grid: first among the cores of each node, then dimension by dimension. The
// data is cut into one part for each port. Each part of each core takes a course of its own, which
// is a first dimension and a direction, so that together they use all links of the node.
#pragma once

#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/grid.hpp"
#include "traffic/collectives/line.hpp"

namespace cubenoc {

/// What tells the schemes apart.
struct Scheme {
    /// Throws InvalidInput for a size that the scheme cannot serve.
    LineRule (*line)(std::uint32_t size) = nullptr;
    /// Turn to the next dimension after every round, not after a dimension's last.
    bool alternates = false;
};

class Hierarchy {
public:
    /// With 2 `directions`, every other course is mirrored. Throws InvalidInput past the limits.
    Hierarchy(const Request& request, Grid grid, const Scheme& scheme, unsigned parts = 1,
              unsigned directions = 1);

    std::uint32_t chunks() const { return parts_ * grid_.slots * grid_.nodes(); }
    /// Adds the transfers of one phase. Run backwards, it is the all-gather. On a one-way torus, a
    /// phase that will be run `backwards` goes against the direction.
    void reduce_scatter(Builder& builder, bool backwards = false) const;
    /// Adds and ends the phases of a reduce-scatter, an all-gather or an all-reduce.
    void add_phases(Builder& builder) const;

private:
    class Course;

    void reduce_inside_nodes(Builder& builder, unsigned part) const;
    /// Only an all-reduce may choose which rank sums which chunk.
    bool has_free_layout() const { return kind_ == CollectiveKind::allreduce; }
    /// Those of the blocks at `positions`, among the blocks that the cores in `slot` own.
    void append_chunks(std::vector<ChunkRun>& runs, unsigned part, std::uint32_t slot,
                       Slice positions) const;

    CollectiveKind kind_;
    Grid grid_;
    bool alternates_;
    unsigned parts_;
    unsigned directions_;
    Direction one_way_;
    /// For each dimension. The second list has the mirrored lines, if any course needs them.
    std::array<std::vector<Line>, 2> lines_;
};

/// `scheme` as an algorithm for all-reduce, reduce-scatter and all-gather on the network's own
/// dimensions, with all ports.
Algorithm hierarchical_algorithm(Scheme scheme);

}  // namespace cubenoc
