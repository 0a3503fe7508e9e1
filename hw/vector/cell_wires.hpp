// The wires between the cells. What the routers send in one cycle is a row with a byte for each
// cell: the mask of the flit's VC, or of the credit's. The rows of the last few cycles are kept,
// and a block reads its inputs from the row that is as old as its wires are long.
#pragma once

#include <cubenoc/routing.hpp>

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "hw/node/sites.hpp"
#include "hw/vector/block.hpp"

namespace cubenoc {

/// Some inputs of a block whose peers all lie at one distance in the row, so that one load fetches
/// them. A block of a cube has about two for each dimension.
struct Tap {
    /// A bit for each of the block's cells that it feeds.
    std::uint64_t cells = 0;
    /// Where the load begins, which can be before the row.
    const std::uint8_t* flits = nullptr;
    const std::uint8_t* credits = nullptr;
};

/// The cells of one block whose links lead to `block`.
struct Neighbour {
    std::uint64_t cells = 0;
    std::uint32_t block = 0;
};

/// From the cycle in which one side sends until the one in which the other acts.
struct CoreDelays {
    explicit CoreDelays(const RouterParameters& router);

    unsigned injected_flit;
    unsigned injected_credit;
    unsigned ejected_flit;
    unsigned ejected_credit;
};

class CellWires {
public:
    /// Flits and credits of one cycle.
    struct Row {
        std::uint8_t* flits;
        std::uint8_t* credits;
    };

    CellWires(const Design& design, std::span<const InterfaceSite> sites);

    std::uint32_t blocks() const { return core_cells_.size(); }
    std::span<const Tap> taps(unsigned phase, std::uint32_t block) const {
        const Tap* const all = taps_[phase].data();
        return {all + first_tap_[block], all + first_tap_[block + 1]};
    }
    /// The other blocks to which it has links.
    std::span<const Neighbour> neighbours(std::uint32_t block) const { return neighbours_[block]; }
    /// The cells of that block that have an interface.
    std::uint64_t core_cells(std::uint32_t block) const { return core_cells_[block]; }
    /// Where a cell's flits go, as PacketQueues numbers the ports.
    std::uint32_t peer(std::uint32_t cell) const { return peers_[cell]; }
    std::uint32_t port_of_site(std::uint32_t site) const { return peers_.size() + site; }
    std::uint32_t site_at(std::uint32_t cell) const { return peers_[cell] - peers_.size(); }
    const CoreDelays& core_delays() const { return core_delays_; }

    /// The cycles take the rows in turn, and a cycle's *phase* is the number of its row.
    unsigned phases() const { return phases_; }
    unsigned earlier(unsigned phase, unsigned cycles) const {
        return phase >= cycles ? phase - cycles : phase + phases_ - cycles;
    }
    /// What the routers have sent in the cycle with that phase.
    Row sent(unsigned phase) const { return sent_[phase]; }
    /// What the interfaces have sent for the routers to take so many cycles after that one. The
    /// routers clear it as they take it.
    Row due(unsigned phase, unsigned cycles = 0) const {
        return due_[earlier(phase, phases_ - cycles)];
    }

private:
    /// A Tap for any phase: the peer of the block's cell 0, were that fed, and the cycles that its
    /// flits and its credits take.
    using Bundle = std::tuple<std::ptrdiff_t, unsigned, unsigned>;
    /// Those of one block, with the cells that each feeds.
    using Bundles = std::map<Bundle, std::uint64_t>;

    void join(std::uint32_t cell, std::uint32_t peer);
    void make_taps(const std::vector<Bundles>& bundles);
    std::vector<Row> make_rows();

    CoreDelays core_delays_;
    /// By phase.
    std::vector<std::vector<Tap>> taps_;
    std::vector<std::uint32_t> first_tap_{0};
    std::vector<std::uint64_t> core_cells_;
    std::vector<std::vector<Neighbour>> neighbours_;
    std::vector<std::uint32_t> peers_;
    unsigned phases_ = 0;
    std::vector<std::vector<Cells>> rows_;
    std::vector<Row> sent_;
    std::vector<Row> due_;
};

}  // namespace cubenoc
