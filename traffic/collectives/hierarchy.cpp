#include "traffic/collectives/hierarchy.hpp"

#include "hw/base/require.hpp"
#include "hw/routing/properties.hpp"
#include "traffic/schedule/pools.hpp"

#include <algorithm>

namespace cubenoc {

/// The way of one part of the data of the cores in one slot.
class Hierarchy::Course {
public:
    Course(const Hierarchy& hierarchy, unsigned part, std::uint32_t slot, bool backwards)
        : hierarchy_(hierarchy), part_(part), slot_(slot) {
        const std::vector<std::uint32_t>& radix = hierarchy.grid_.radix;
        const unsigned number = slot * hierarchy.parts_ + part;
        const unsigned directions = hierarchy.directions_;
        const bool mirrored = hierarchy.one_way_ == Direction::shortest
                                  ? number % directions == 1
                                  : (hierarchy.one_way_ == Direction::minus) != backwards;
        std::uint32_t stride = 1;
        for (std::size_t dimension = 0; dimension < radix.size(); ++dimension) {
            axes_.push_back({.line = &hierarchy.lines_.at(mirrored ? 1 : 0)[dimension],
                             .size = radix[dimension],
                             .stride = stride});
            stride *= radix[dimension];
        }
        if (!axes_.empty()) {
            std::rotate(axes_.begin(), axes_.begin() + number / directions % axes_.size(),
                        axes_.end());
        }
    }

    void add_to(Builder& builder, std::uint32_t step) {
        const auto unfinished = [](const Axis& axis) { return axis.round < axis.line->rounds(); };
        while (std::ranges::any_of(axes_, unfinished)) {
            for (Axis& axis : axes_) {
                while (unfinished(axis)) {
                    add_round(builder, axis, step++);
                    ++axis.round;
                    axis.held.clear();
                    if (hierarchy_.alternates_) {
                        break;
                    }
                }
            }
        }
    }

private:
    struct Axis {
        const Line* line = nullptr;
        std::uint32_t size = 1;
        std::uint32_t stride = 1;
        std::uint32_t round = 0;
        /// By place, Line::held for this round, as far as it has been asked for.
        std::vector<std::vector<Slice>> held;

        std::uint32_t place(std::uint32_t node) const { return node / stride % size; }
        std::span<const Slice> held_by(std::uint32_t node) {
            while (held.size() <= place(node)) {
                held.push_back(line->held(static_cast<std::uint32_t>(held.size()), round));
            }
            return held[place(node)];
        }
    };

    void add_round(Builder& builder, const Axis& axis, std::uint32_t step) {
        const Grid& grid = hierarchy_.grid_;
        for (std::uint32_t node = 0; node < grid.nodes(); ++node) {
            const std::uint32_t place = axis.place(node);
            const std::uint32_t peer =
                node - place * axis.stride + axis.line->peer(place, axis.round) * axis.stride;
            find_blocks(axis, node);
            runs_.clear();
            for (const Slice positions : blocks_) {
                hierarchy_.append_chunks(runs_, part_, slot_, positions);
            }
            if (!runs_.empty()) {
                builder.send(step, grid.rank_at[slot_ + grid.slots * node],
                             grid.rank_at[slot_ + grid.slots * peer], runs_, part_);
            }
        }
    }

    /// What `node` sends along `moving`, of all that it still holds in the other dimensions.
    void find_blocks(const Axis& moving, std::uint32_t node) {
        blocks_.assign(1, {0, 1});
        for (Axis& axis : axes_) {
            const std::span<const Slice> offsets =
                &axis == &moving ? axis.line->sent(axis.place(node), axis.round)
                                 : axis.held_by(node);
            wider_.clear();
            for (const Slice blocks : blocks_) {
                if (hierarchy_.has_free_layout()) {
                    subdivide(blocks, axis, offsets);
                } else {
                    spread(blocks, axis, offsets);
                }
            }
            blocks_.swap(wider_);
        }
    }

    /// In a free layout, each axis cuts the blocks of the one before into smaller ones.
    void subdivide(Slice blocks, const Axis& axis, std::span<const Slice> offsets) {
        if (offsets.size() == 1 && offsets.front().size == axis.size) {
            append_run(wider_, {blocks.first * axis.size, blocks.size * axis.size});
            return;
        }
        for (std::uint32_t block = blocks.first; contains(blocks, block); ++block) {
            for (const Slice run : offsets) {
                append_run(wider_, {block * axis.size + run.first, run.size});
            }
        }
    }

    /// Otherwise a block lies at the number of its owner's node.
    void spread(Slice blocks, const Axis& axis, std::span<const Slice> owners) {
        for (std::uint32_t block = blocks.first; contains(blocks, block); ++block) {
            for (const Slice run : owners) {
                for (std::uint32_t owner = run.first; contains(run, owner); ++owner) {
                    append_run(wider_, {block + owner * axis.stride, 1});
                }
            }
        }
    }

    const Hierarchy& hierarchy_;
    unsigned part_;
    std::uint32_t slot_;
    /// In the order in which this course takes them.
    std::vector<Axis> axes_;
    // Kept between messages only to save allocations.
    std::vector<Slice> blocks_;
    std::vector<Slice> wider_;
    std::vector<ChunkRun> runs_;
};

Hierarchy::Hierarchy(const Request& request, Grid grid, const Scheme& scheme, unsigned parts,
                     unsigned directions)
    : kind_(request.kind),
      grid_(std::move(grid)),
      alternates_(scheme.alternates),
      parts_(parts),
      directions_(directions),
      one_way_(direction_of(request.design)) {
    const double senders = static_cast<double>(passes(request)) * parts * request.ranks();
    require_room(0, senders * (request.ranks() - 1));
    std::vector<LineRule> rules;
    double rounds = grid_.slots - 1;
    for (const std::uint32_t size : grid_.radix) {
        rounds += rules.emplace_back(scheme.line(size)).rounds;
    }
    require_room(senders * rounds, 0);
    for (std::size_t dimension = 0; dimension < rules.size(); ++dimension) {
        // On a one-way torus the two phases mirror each other, and must agree on the layout.
        if (!has_free_layout() || one_way_ != Direction::shortest) {
            rules[dimension].positions.clear();
        }
        lines_[0].emplace_back(grid_.radix[dimension], rules[dimension], false);
        if (directions == 2 || one_way_ != Direction::shortest) {
            lines_[1].emplace_back(grid_.radix[dimension], rules[dimension], true);
        }
    }
}

void Hierarchy::append_chunks(std::vector<ChunkRun>& runs, unsigned part, std::uint32_t slot,
                              Slice positions) const {
    if (has_free_layout()) {
        append_chunk(runs, (part * grid_.slots + slot) * grid_.nodes() + positions.first,
                     positions.size);
        return;
    }
    for (std::uint32_t position = positions.first; contains(positions, position); ++position) {
        append_chunk(runs, grid_.rank_at[slot + grid_.slots * position] * parts_ + part);
    }
}

void Hierarchy::reduce_inside_nodes(Builder& builder, unsigned part) const {
    const std::uint32_t slots = grid_.slots;
    for (std::uint32_t owner = 0; owner < slots; ++owner) {
        std::vector<ChunkRun> runs;
        append_chunks(runs, part, owner, {0, grid_.nodes()});
        for (std::uint32_t step = 0; step + 1 < slots; ++step) {
            const std::uint32_t sender = (owner + slots - step - 1) % slots;
            for (std::uint32_t node = 0; node < grid_.nodes(); ++node) {
                builder.send(step, grid_.rank_at[sender + slots * node],
                             grid_.rank_at[owner + slots * node], runs, part);
            }
        }
    }
}

void Hierarchy::reduce_scatter(Builder& builder, bool backwards) const {
    for (unsigned part = 0; part < parts_; ++part) {
        reduce_inside_nodes(builder, part);
        for (std::uint32_t slot = 0; slot < grid_.slots; ++slot) {
            Course(*this, part, slot, backwards).add_to(builder, grid_.slots - 1);
        }
    }
}

void Hierarchy::add_phases(Builder& builder) const {
    if (kind_ != CollectiveKind::allgather) {
        reduce_scatter(builder);
        builder.end_phase(Op::reduce);
    }
    if (kind_ != CollectiveKind::reducescatter) {
        reduce_scatter(builder, true);
        builder.end_phase_backwards(Op::copy);
    }
}

namespace {

/// A ring on a mesh closes through the links of the other direction, and a half-duplex link has
/// one direction at a time. A second direction would only compete with the first, as it would
/// on a one-way torus.
unsigned useful_directions(const Design& design, const Grid& grid) {
    const Topology& topology = *design.topology;
    const std::optional<Cube>& cube = topology.graph().cube;
    const bool rings = cube ? cube->wraps && !cube->hypercube : grid.radix.size() == 1;
    const bool two_way = direction_of(design) == Direction::shortest;
    return rings && two_way && topology.link().duplex == Duplex::full ? 2 : 1;
}

Generated build_hierarchical(const Request& request, const Scheme& scheme) {
    const Topology& topology = request.topology();
    const std::optional<Grid> grid = grid_of(topology, request.mapping);
    if (!grid) {
        refuse(
            "it works dimension by dimension, and these {} ranks do not fill a box of the {}; use "
            "whole nodes and whole rows",
            request.ranks(), topology.graph().description);
    }
    const unsigned directions = useful_directions(request.design, *grid);
    const unsigned courses = std::max(
        1U, static_cast<unsigned>(grid->radix.size()) * directions * topology.link().lanes);
    const unsigned ports = topology.node().ports;
    const unsigned parts = grid->slots > 1 ? ports : std::min(ports, courses);

    const Hierarchy hierarchy(request, *grid, scheme, parts, directions);
    Builder builder(request, hierarchy.chunks());
    hierarchy.add_phases(builder);

    const unsigned outlets = topology.node().shared ? 1 : std::min(courses, parts * grid->slots);
    const double inside = (grid->slots - 1.0) / grid->slots / parts;
    const double between = (grid->nodes() - 1.0) / grid->nodes() / outlets;
    Generated result = builder.finish(passes(request) * buffer_flits(request) * (inside + between));
    if (outlets < courses && !topology.node().shared && topology.graph().cube) {
        result.notes.push_back(
            fmt::format("A node feeds {} of {} links at a time; node.ports={} would feed all.",
                        outlets, courses, (courses + grid->slots - 1) / grid->slots));
    }
    return result;
}

}  // namespace

Algorithm hierarchical_algorithm(Scheme scheme) {
    using enum CollectiveKind;
    return {
        .collectives = {allgather, reducescatter, allreduce},
        .build = [scheme](const Request& request) { return build_hierarchical(request, scheme); },
        .automatic = true};
}

}  // namespace cubenoc
