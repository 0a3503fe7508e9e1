// tree: the root splits the ranks into one range more than it has ports, and hands each range to
// its first rank, which does the same. Far ranks come first, so the busy last steps stay local.
#include "traffic/collectives/tree.hpp"

#include "hw/base/arithmetic.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Ranks, counted from the root.
struct Subtree {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
};

/// Calls `hand_over(step, parent, child, port)` for every edge of the tree.
template <class HandOver>
void descend(const BinomialTree& tree, HandOver hand_over) {
    std::vector<Subtree> level{{0, tree.ranks}};
    for (std::uint32_t step = 0; !level.empty(); ++step) {
        std::vector<Subtree> next;
        for (const Subtree& parent : level) {
            const std::uint32_t pieces = std::min(tree.fan_out + 1, parent.size);
            const auto start = [&](std::uint64_t piece) {
                return static_cast<std::uint32_t>(ceil_div(piece * parent.size, pieces));
            };
            for (std::uint32_t piece = 0; piece < pieces; ++piece) {
                const Subtree child{parent.first + start(piece), start(piece + 1) - start(piece)};
                if (piece > 0) {
                    hand_over(step, (tree.root + parent.first) % tree.ranks,
                              Subtree{(tree.root + child.first) % tree.ranks, child.size},
                              piece - 1);
                }
                if (child.size > 1) {
                    next.push_back(child);
                }
            }
        }
        level = std::move(next);
    }
}

Generated build_tree(const Request& request) {
    using enum CollectiveKind;
    const CollectiveKind kind = request.kind;
    const BinomialTree tree{request.ranks(), request.root, request.topology().node().ports};
    const bool shares =
        kind == scatter || kind == gather || kind == allgather || kind == reducescatter;
    const std::uint32_t chunks = shares ? tree.ranks : 1;
    if (kind == allgather || kind == reducescatter) {
        require_room(2.0 * tree.ranks, (tree.ranks + ceil_log(2, tree.ranks) - 1.0) * chunks);
    }
    Builder builder(request, chunks);
    if (kind == gather || kind == allgather) {
        tree_scatter(builder, tree);
        builder.end_phase_backwards(Op::copy);
    } else if (kind != broadcast && kind != scatter) {
        tree_broadcast(builder, tree, chunks);
        builder.end_phase_backwards(Op::reduce);
    }
    if (kind == scatter || kind == reducescatter) {
        tree_scatter(builder, tree);
    } else if (kind != gather && kind != reduce) {
        tree_broadcast(builder, tree, chunks);
    }
    builder.end_phase(Op::copy);
    if (shares || kind == barrier) {
        return builder.finish();
    }
    return builder.finish(passes(request) * ceil_log(tree.fan_out + 1, tree.ranks) *
                          buffer_flits(request));
}

const Registration<Algorithm> kTree{"tree",
                                    {.collectives = all_collectives({CollectiveKind::alltoall}),
                                     .build = build_tree,
                                     .automatic = true}};

}  // namespace

void tree_broadcast(Builder& builder, const BinomialTree& tree, std::uint32_t chunks) {
    descend(tree, [&](std::uint32_t step, std::uint32_t parent, Subtree child, unsigned port) {
        builder.send(step, parent, child.first, {0, chunks}, port);
    });
}

void tree_scatter(Builder& builder, const BinomialTree& tree) {
    descend(tree, [&](std::uint32_t step, std::uint32_t parent, Subtree child, unsigned port) {
        const std::uint32_t before_wrap = std::min(child.size, tree.ranks - child.first);
        std::vector<ChunkRun> runs{{child.first, before_wrap}};
        if (before_wrap < child.size) {
            runs.push_back({0, child.size - before_wrap});
        }
        builder.send(step, parent, child.first, runs, port);
    });
}

}  // namespace cubenoc
