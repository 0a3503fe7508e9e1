// Route computation and VC allocation for the heads of one strip. They happen once a packet and
// not once a flit, and they read the header, so they take the heads one by one.
#pragma once

#include "hw/base/prefetch.hpp"
#include "hw/router/port_selector.hpp"
#include "hw/vector/block_outputs.hpp"
#include "hw/vector/strip.hpp"

namespace cubenoc {

/// It lives for one cycle, and decides as the separable VcAllocator does. It makes several passes
/// that each read before they write, since a load can wait for the address of every earlier store.
template <unsigned kVcs>
class HeadAllocator {
public:
    explicit HeadAllocator(Strip& strip)
        : strip_(strip),
          blocks_(strip.blocks.data()),
          wires_(strip.context.wires),
          queues_(strip.context.queues),
          first_cell_(strip.first_cell()),
          buffer_flits_(strip.context.design.router.buffer_flits) {}

    /// `cells` are those that have Block::heads. It takes a few routers at a time, since it may run
    /// on the small stack of an SC_THREAD.
    void allocate(std::span<const std::uint16_t> cells, Cycle now) {
        while (!cells.empty()) {
            std::size_t some = std::min<std::size_t>(cells.size(), kBatchCells);
            while (some < cells.size() &&
                   cells[some] / kRouterCells == cells[some - 1] / kRouterCells) {
                --some;
            }
            allocate_routers(cells.first(some), now);
            cells = cells.subspan(some);
        }
    }

private:
    static constexpr unsigned kBatchCells = 64;

    void allocate_routers(std::span<const std::uint16_t> cells, Cycle now) {
        const std::span<Request> heads = find_heads(cells);
        for (const Request* const head : without_way(heads)) {
            find_way(*head, now);
        }
        for (Request& one : heads) {
            pick_vc(one);
        }
        const std::span<const Request* const> requests = with_open_vc(heads);
        for (const Request* const one : requests) {
            best_[one->output] = kCellLimit;
        }
        for (const Request* const one : requests) {
            best_[one->output] = std::min(best_[one->output], one->turn);
        }
        for (const Request* const one : requests) {
            if (best_[one->output] == one->turn) [[likely]] {
                grant(*one);
            } else {
                ++totals(one->cell).vc_arbitration_stalls[one->cell % kBlockCells];
            }
        }
    }

    /// `pick_vc` fills in the second half. Cells count from the strip's first.
    struct Request {
        Packet* packet;
        Block* block;
        Block::Vc* input;
        std::uint16_t cell;
        std::uint16_t vc;

        bool open;
        /// How long the output VC's arbiter would take to come round to it.
        std::uint8_t turn;
        /// As cell * kCellVcs + VC.
        std::uint16_t output;
        /// Its place in the queue behind that VC.
        Packet** onward;
        Block::Vc* output_vc;
    };

    static unsigned requester(const Request& one) {
        return one.cell % kRouterCells * kCellVcs + one.vc;
    }
    BlockTotals& totals(unsigned cell) const { return strip_.totals[cell / kBlockCells]; }

    std::span<Request> find_heads(std::span<const std::uint16_t> cells) {
        Request* found = requests_.data();
        for (const unsigned cell : cells) {
            Block& block = blocks_[cell / kBlockCells];
            unsigned heads = block.heads[cell % kBlockCells];
            do {
                const unsigned vc = lowest(heads);
                found->packet =
                    &queues_.front(first_cell_ + cell, vc, block.vcs[vc].read[cell % kBlockCells]);
                prefetch(found->packet, 1);
                found->block = &block;
                found->input = &block.vcs[vc];
                found->cell = static_cast<std::uint16_t>(cell);
                found++->vc = static_cast<std::uint16_t>(vc);
            } while ((heads &= heads - 1) != 0);
        }
        return {requests_.data(), found};
    }

    /// Lists those of the heads for which `holds` is true, without a branch.
    template <class Condition>
    std::span<const Request* const> list(std::span<const Request> heads, const Condition& holds) {
        const Request** listed = listed_.data();
        for (const Request& head : heads) {
            *listed = &head;
            listed += holds(head) ? 1 : 0;
        }
        return {listed_.data(), listed};
    }

    std::span<const Request* const> without_way(std::span<const Request> heads) {
        return list(heads, [](const Request& head) { return head.packet->way.routers == 0; });
    }

    /// Counts a stall for each of the others.
    std::span<const Request* const> with_open_vc(std::span<const Request> heads) {
        const auto open = list(heads, [](const Request& head) { return head.open; });
        if (open.size() < heads.size()) {
            for (const Request& head : heads) {
                totals(head.cell).vc_busy_stalls[head.cell % kBlockCells] += head.open ? 0 : 1;
            }
        }
        return open;
    }

    /// A choice among ports depends on the router's state, and so holds for this cycle alone.
    void find_way(const Request& head, Cycle now) const {
        const RouteComputer& computer = strip_.route_computers[head.cell / kRouterCells];
        const Header& header = head.packet->header;
        const unsigned cell = head.cell % kBlockCells;
        const Candidates route = computer.compute(cell % kRouterCells, header, now);
        Packet::Way& way = head.packet->way;
        if (route.adaptive_ports == 0 && (route.ports & (route.ports - 1)) == 0) {
            way.routers = computer.straight_routers(header);
            way.port = lowest(route.ports);
            way.vcs = route.vcs;
        } else {
            const BlockOutputs outputs(*head.block, cell, buffer_flits_);
            const auto [port, open_vcs] =
                PortSelector(outputs).select(route, head.block->last_output[cell] % kRouterCells);
            way.port = port;
            way.vcs = open_vcs;
        }
        way.vc_class = route.update.vc_class;
        way.phase = route.update.phase;
    }

    void pick_vc(Request& one) const {
        const Packet::Way& way = one.packet->way;
        const unsigned out_cell = one.cell - one.cell % kRouterCells + way.port;
        const VcMask open_vcs = one.block->free[out_cell % kBlockCells] & way.vcs;
        const PortVc held = held_output(*one.input, one.cell % kBlockCells);
        const unsigned vc = pick_output(held, way.port, open_vcs).vc;
        Block::Vc& output = one.block->vcs[vc];
        one.onward = queues_.place(wires_.peer(first_cell_ + out_cell), vc,
                                   output.write[out_cell % kBlockCells]);
        one.turn = requester(one) - output.last_holder[out_cell % kBlockCells] - 1;
        one.output_vc = &output;
        one.output = out_cell * kCellVcs + vc;
        one.open = open_vcs != 0;
    }

    void grant(const Request& one) {
        Block& block = *one.block;
        const unsigned cell = one.cell % kBlockCells;
        const unsigned out_cell = one.output / kCellVcs % kBlockCells;
        const unsigned vc = one.output % kCellVcs;
        Block::Vc& input = *one.input;
        Block::Vc& output = *one.output_vc;
        Packet& packet = *one.packet;
        const std::uint8_t write = queues_.after(output.write[out_cell]);
        const std::uint8_t read = queues_.after(input.read[cell]);
        const std::uint8_t free = block.free[out_cell] ^ bit<unsigned>(vc);
        const std::uint8_t holding = block.holding[cell] | bit<unsigned>(one.vc);
        const std::uint8_t holder = requester(one);
        const std::uint8_t flits = packet.flits;
        *one.onward = &packet;
        packet.way.routers -= packet.way.routers > 0 ? 1 : 0;
        HeaderUpdate{packet.way.vc_class, packet.way.phase}.apply(packet.header);
        output.write[out_cell] = write;
        output.last_holder[out_cell] = holder;
        block.free[out_cell] = free;
        block.holding[cell] = holding;
        input.read[cell] = read;
        input.unsent[cell] = flits;
        input.out_port[cell] = lookup_index(cell, out_cell % kRouterCells);
        input.out_vc[cell] = bit<unsigned>(vc);
    }

    Strip& strip_;
    Block* blocks_;
    const CellWires& wires_;
    PacketQueues queues_;
    std::uint32_t first_cell_;
    unsigned buffer_flits_;
    /// None is cleared, since only what has been written is read.
    std::array<Request, kBatchCells * kVcs> requests_;
    std::array<const Request*, kBatchCells * kVcs> listed_;
    /// By output VC: the earliest turn among its requests.
    std::array<std::uint8_t, kStripCells * kCellVcs> best_;
};

}  // namespace cubenoc
