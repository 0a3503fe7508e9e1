#include "hw/vector/strip.hpp"

#include <algorithm>

#include "hw/router/waiting_vc.hpp"
#include "hw/vector/block_outputs.hpp"

namespace cubenoc {
namespace {

void reset(Block& block, unsigned vcs, unsigned buffer_flits) {
    block.free.fill(low_bits<unsigned>(vcs));
    block.credited = block.free;
    for (unsigned cell = 0; cell < kBlockCells; ++cell) {
        block.last_output[cell] = lookup_index(cell, 0);
    }
    for (Block::Vc& vc : std::span(block.vcs).first(vcs)) {
        vc.out_port = block.last_output;
        vc.out_vc.fill(bit<unsigned>(vcs - 1));
        vc.credits.fill(buffer_flits);
        vc.last_holder.fill(kCellLimit);
    }
}

}  // namespace

Strip::Strip(VectorContext& of, std::uint32_t strip)
    : context(of),
      number(strip),
      blocks(std::min(kStripBlocks, of.wires.blocks() - first_block())),
      totals(blocks.size()),
      to_cores(of.wires.phases()) {
    const Topology& topology = *context.design.topology;
    for (Block& block : blocks) {
        reset(block, context.vcs, context.design.router.buffer_flits);
    }
    const std::uint32_t end = std::min((number + 1) * kStripRouters, topology.routers());
    for (std::uint32_t router = number * kStripRouters; router < end; ++router) {
        route_computers.emplace_back(context.design, context.classes, RouterId{router});
    }
}

// A strip with several busy blocks will reach most of its neighbours, and wakes them at one go.
void Strip::wake_receivers(const CellMasks& flits, const CellMasks& credits, const Tick& tick) {
    const bool all = count_bits(busy_blocks) >= kStripBlocks / 2;
    woke_all_in = all ? std::optional(tick.period) : std::nullopt;
    for (const unsigned block : Bits{all ? low_bits<unsigned>(blocks.size()) : busy_blocks}) {
        const std::uint64_t sent = all ? ~std::uint64_t{0} : flits[block] | credits[block];
        context.wakefulness.wake(first_block() + block, tick);
        for (const Neighbour& other : context.wires.neighbours(first_block() + block)) {
            context.wakefulness.wake_if((sent & other.cells) != 0, other.block, tick);
        }
    }
}

PortCounters Strip::counters(unsigned cell) {
    const unsigned block = cell / kBlockCells;
    add_up(block);
    const BlockTotals& total = totals[block];
    cell %= kBlockCells;
    return {.flits_out = total.flits_out[cell],
            .buffered_flit_cycles = total.buffered_flit_cycles[cell],
            .peak_flits = blocks[block].peak_flits[cell],
            .vc_busy_stalls = total.vc_busy_stalls[cell],
            .vc_arbitration_stalls = total.vc_arbitration_stalls[cell],
            .credit_stalls = total.credit_stalls[cell],
            .switch_stalls = total.switch_stalls[cell]};
}

void Strip::list_waiting(std::vector<WaitingVc>& waiting) const {
    for (unsigned in_strip = 0; in_strip < blocks.size() * kBlockCells; ++in_strip) {
        const Block& block = blocks[in_strip / kBlockCells];
        const unsigned cell = in_strip % kBlockCells;
        for (const unsigned vc : Bits<unsigned>{block.occupied[cell]}) {
            const Block::Vc& input = block.vcs[vc];
            const BlockOutputs outputs(block, cell, context.design.router.buffer_flits);
            const RouteComputer& computer = route_computers[in_strip / kRouterCells];
            const PortVc from(cell % kRouterCells, vc);
            const PortVc to = held_output(input, cell);
            const std::uint32_t port = first_cell() + in_strip;
            if ((block.holding[cell] >> vc & 1U) == 0) {
                list_if_without_vc(computer, PortSelector(outputs), from,
                                   context.queues.front(port, vc, input.read[cell]).header,
                                   block.last_output[cell] % kRouterCells, waiting);
            } else if (outputs[to.port].credits(to.vc) == 0) {
                waiting.push_back(waiting_for_credit(
                    computer.router(), from, to,
                    context.queues.last_read(port, vc, input.read[cell]).header));
            }
        }
    }
}

Activity Strip::activity() const {
    Activity activity{.switched_flits = last_switched_flits};
    for (const unsigned block : Bits{switched_blocks}) {
        using Words = std::array<std::uint64_t, kBlockRouters>;
        for (const std::uint64_t router : std::bit_cast<Words>(blocks[block].competed)) {
            activity.occupied_vcs += count_bits(router);
        }
    }
    return activity;
}

}  // namespace cubenoc
