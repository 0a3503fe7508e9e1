#include "traffic/synthetic/burst.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "traffic/synthetic/sources.hpp"
#include "traffic/synthetic/streams.hpp"

namespace cubenoc {

Schedule burst_schedule(const Design& design, const Destinations& pattern, const PacketMix& mix,
                        std::uint32_t packets, std::uint64_t seed, Cycle interval_cycles) {
    const bool replies = std::ranges::max(mix, {}, &PacketKind::reply_flits).reply_flits > 0;
    const std::uint64_t transfers = std::uint64_t{pattern.cores()} * packets * (replies ? 2 : 1);
    if (transfers > kMaxTransfers) {
        refuse("traffic.packets is {}, which on {} cores makes {} transfers; the limit is {}",
               packets, pattern.cores(), transfers, kMaxTransfers);
    }
    Schedule schedule;
    schedule.ranks = pattern.cores();
    schedule.algorithm = "burst";
    schedule.transfers.reserve(transfers);
    const std::uint64_t flit_bytes = design.topology->link().flit_bytes;
    Transfer transfer;
    transfer.op = Op::send;
    for (std::uint32_t core = 0; core < pattern.cores(); ++core) {
        Random destinations = random_stream(seed, Stream::kDestinations, core);
        Random kinds = random_stream(seed, Stream::kPacketKinds, core);
        for (std::uint32_t packet = 0; pattern.sends(CoreId{core}) && packet < packets; ++packet) {
            const PacketKind& kind = draw_kind(mix, kinds);
            transfer.src = Rank{core};
            transfer.dst = Rank{index(pattern.draw(CoreId{core}, destinations))};
            transfer.bytes = kind.flits * flit_bytes;
            transfer.vnet = kind.vnet.value_or(vnet_of_packet(design, packet));
            transfer.cycle = packet * interval_cycles;
            const TransferId asking = add(schedule, transfer);
            if (kind.reply_flits > 0) {
                std::swap(transfer.src, transfer.dst);
                transfer.bytes = kind.reply_flits * flit_bytes;
                transfer.vnet = kind.reply_vnet;
                add(schedule, transfer, {&asking, 1});
            }
        }
    }
    return schedule;
}

}  // namespace cubenoc
