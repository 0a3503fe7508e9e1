#include "traffic/synthetic/burst.hpp"

#include "hw/base/require.hpp"
#include "traffic/synthetic/sources.hpp"
#include "traffic/synthetic/streams.hpp"

namespace cubenoc {

Schedule burst_schedule(const Design& design, const Destinations& pattern, std::uint32_t packets,
                        std::uint64_t seed, Cycle interval_cycles) {
    const std::uint64_t transfers = std::uint64_t{pattern.cores()} * packets;
    if (transfers > kMaxTransfers) {
        refuse("traffic.packets is {}, which on {} cores makes {} transfers; the limit is {}",
               packets, pattern.cores(), transfers, kMaxTransfers);
    }
    Schedule schedule;
    schedule.ranks = pattern.cores();
    schedule.algorithm = "burst";
    schedule.transfers.reserve(transfers);
    Transfer transfer;
    transfer.op = Op::send;
    transfer.bytes = std::uint64_t{design.packet_flits} * design.topology->link().flit_bytes;
    for (std::uint32_t core = 0; core < pattern.cores(); ++core) {
        Random random = random_stream(seed, Stream::kDestinations, core);
        transfer.src = Rank{core};
        for (std::uint32_t packet = 0; packet < packets; ++packet) {
            transfer.dst = Rank{index(pattern.draw(CoreId{core}, random))};
            transfer.vnet = vnet_of_packet(design, packet);
            transfer.cycle = packet * interval_cycles;
            add(schedule, transfer);
        }
    }
    return schedule;
}

}  // namespace cubenoc
