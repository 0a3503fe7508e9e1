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

    /// `cells` are those that have Block::heads.
    void allocate(const CellList<std::uint16_t>& cells, Cycle now) {
        const std::span<Request> requests = select_ports(find_heads(cells), now);
        for (Request& one : requests) {
            pick_vc(one);
        }
        for (const Request& one : requests) {
            best_[one.output] = kCellLimit;
        }
        for (const Request& one : requests) {
            best_[one.output] = std::min(best_[one.output], one.turn);
        }
        for (const Request& one : requests) {
            if (best_[one.output] == one.turn) [[likely]] {
                grant(one);
            } else {
                ++totals(one.cell).vc_arbitration_stalls[one.cell % kBlockCells];
            }
        }
    }

private:
    /// Each pass fills in the next few fields. Cells count from the strip's first.
    struct Request {
        Packet* packet;
        Block* block;
        Block::Vc* input;
        std::uint16_t cell;
        std::uint16_t vc;

        std::uint8_t out_port;
        std::uint8_t vc_class;
        std::uint8_t open_vcs;
        std::uint8_t phase;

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

    std::span<Request> find_heads(const CellList<std::uint16_t>& cells) {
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

    /// Drops the heads to which no VC is open.
    std::span<Request> select_ports(std::span<Request> heads, Cycle now) {
        const RouteComputer* const computers = strip_.route_computers.data();
        Request* kept = heads.data();
        for (const Request& head : heads) {
            const Block& block = *head.block;
            const unsigned cell = head.cell % kBlockCells;
            const Candidates route = computers[head.cell / kRouterCells].compute(
                cell % kRouterCells, head.packet->header, now);
            const BlockOutputs outputs(block, cell, buffer_flits_);
            const auto [port, open_vcs] =
                PortSelector(outputs).select(route, block.last_output[cell] % kRouterCells);
            if (open_vcs == 0) [[unlikely]] {
                ++totals(head.cell).vc_busy_stalls[cell];
                continue;
            }
            if (kept != &head) [[unlikely]] {
                *kept = head;
            }
            kept->out_port = port;
            kept->vc_class = route.update.vc_class;
            kept->open_vcs = open_vcs;
            kept++->phase = route.update.phase;
        }
        return {heads.data(), kept};
    }

    void pick_vc(Request& one) const {
        const unsigned out_cell = one.cell - one.cell % kRouterCells + one.out_port;
        const PortVc held = held_output(*one.input, one.cell % kBlockCells);
        const unsigned vc = pick_output(held, one.out_port, one.open_vcs).vc;
        Block::Vc& output = one.block->vcs[vc];
        one.output_vc = &output;
        one.onward = queues_.place(wires_.peer(first_cell_ + out_cell), vc,
                                   output.write[out_cell % kBlockCells]);
        one.turn = requester(one) - output.last_holder[out_cell % kBlockCells] - 1;
        one.output = out_cell * kCellVcs + vc;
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
        HeaderUpdate{one.vc_class, one.phase}.apply(packet.header);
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
    /// Neither is cleared, since only what has been written is read.
    std::array<Request, kStripCells * kVcs> requests_;
    /// By output VC: the earliest turn among its requests.
    std::array<std::uint8_t, kStripCells * kCellVcs> best_;
};

}  // namespace cubenoc
