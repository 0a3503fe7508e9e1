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
class HeadAllocator {
public:
    explicit HeadAllocator(Strip& strip)
        : strip_(strip),
          blocks_(strip.blocks.data()),
          queues_(strip.context.queues),
          first_cell_(strip.first_cell()),
          buffer_flits_(strip.context.design.router.buffer_flits) {}

    /// `cells` are those that have Block::heads.
    void allocate(const CellList<std::uint16_t>& cells, Cycle now) {
        Request* found = requests_.data();
        for (const unsigned cell : cells) {
            const Block& block = blocks_[cell / kBlockCells];
            unsigned heads = block.heads[cell % kBlockCells];
            do {
                const unsigned vc = lowest(heads);
                Packet& packet =
                    queues_.front(first_cell_ + cell, vc, block.vcs[vc].read[cell % kBlockCells]);
                prefetch(&packet, 1);
                found->packet = &packet;
                found->cell = static_cast<std::uint16_t>(cell);
                found++->vc = static_cast<std::uint16_t>(vc);
            } while ((heads &= heads - 1) != 0);
        }
        Request* submitted = requests_.data();
        for (const Request& head : std::span(requests_.data(), found)) {
            submitted += request(head, now, *submitted) ? 1 : 0;
        }
        const std::span requests(requests_.data(), submitted);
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
    /// Cells count from the strip's first.
    struct Request {
        Packet* packet;
        /// Its place in the queue behind the output VC.
        Packet** onward;
        std::uint16_t cell;
        std::uint16_t vc;
        /// As cell * kCellVcs + VC.
        std::uint16_t output;
        /// How long the output VC's arbiter would take to come round to it.
        std::uint8_t turn;
        std::uint8_t vc_class;
        std::uint8_t phase;
    };

    static unsigned requester(const Request& one) {
        return one.cell % kRouterCells * kCellVcs + one.vc;
    }
    BlockTotals& totals(unsigned cell) const { return strip_.totals[cell / kBlockCells]; }

    /// Returns false, and writes nothing, if no VC is open to the head. `to` may be `head`.
    bool request(const Request& head, Cycle now, Request& to) {
        const unsigned in_strip = head.cell;
        const Block& block = blocks_[in_strip / kBlockCells];
        const unsigned cell = in_strip % kBlockCells;
        const unsigned in_port = cell % kRouterCells;
        const Candidates route = strip_.route_computers[in_strip / kRouterCells].compute(
            in_port, head.packet->header, now);
        const BlockOutputs outputs(block, cell, buffer_flits_);
        const auto [port, open_vcs] =
            PortSelector(outputs).select(route, block.last_output[cell] % kRouterCells);
        if (open_vcs == 0) {
            ++totals(in_strip).vc_busy_stalls[cell];
            return false;
        }
        const unsigned vc = pick_output(held_output(block.vcs[head.vc], cell), port, open_vcs).vc;
        const unsigned output = (in_strip - in_port + port) * kCellVcs + vc;
        const unsigned turn =
            requester(head) - block.vcs[vc].last_holder[cell - in_port + port] - 1;
        to = {head.packet,
              queues_.place(strip_.context.wires.peer(first_cell_ + output / kCellVcs), vc,
                            block.vcs[vc].write[cell - in_port + port]),
              head.cell,
              head.vc,
              static_cast<std::uint16_t>(output),
              static_cast<std::uint8_t>(turn),
              route.update.vc_class,
              route.update.phase};
        return true;
    }

    void grant(const Request& one) {
        Block& block = blocks_[one.cell / kBlockCells];
        const unsigned cell = one.cell % kBlockCells;
        const unsigned out_cell = one.output / kCellVcs % kBlockCells;
        const unsigned vc = one.output % kCellVcs;
        Block::Vc& input = block.vcs[one.vc];
        Block::Vc& output = block.vcs[vc];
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
    const PacketQueues& queues_;
    std::uint32_t first_cell_;
    unsigned buffer_flits_;
    /// Neither is cleared, since only what has been written is read.
    std::array<Request, kStripCells * kCellVcs> requests_;
    /// By output VC: the earliest turn among its requests.
    std::array<std::uint8_t, kStripCells * kCellVcs> best_;
};

}  // namespace cubenoc
