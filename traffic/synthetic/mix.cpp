#include "traffic/synthetic/mix.hpp"

#include <algorithm>

namespace cubenoc {

double mean_flits(const PacketMix& mix) {
    double flits = 0;
    for (const PacketKind& kind : mix) {
        flits += kind.share * (kind.flits + kind.reply_flits);
    }
    return flits;
}

unsigned longest_flits(const PacketMix& mix) {
    unsigned flits = 0;
    for (const PacketKind& kind : mix) {
        flits = std::max({flits, kind.flits, kind.reply_flits});
    }
    return flits;
}

const PacketKind& draw_kind(const PacketMix& mix, Random& random) {
    double left = random.unit();
    for (const PacketKind& kind : mix) {
        left -= kind.share;
        if (left < 0) {
            return kind;
        }
    }
    return mix.back();
}

void MixQueues::push(const MixedPacket& packet) {
    Core& core = cores_[index(packet.source)];
    if (packet.is_reply()) {
        // Arrivals of one cycle are reported in no promised order.
        const auto key = [](const MixedPacket& reply) {
            return std::tuple(reply.created, reply.destination, reply.number);
        };
        core.replies.insert(std::ranges::upper_bound(core.replies, key(packet), {}, key), packet);
    } else {
        core.own.push_back(packet);
    }
    changed_.push_back(packet.source);
}

void MixQueues::free_port(CoreId core) {
    ++cores_[index(core)].free_ports;
    changed_.push_back(core);
}

void MixQueues::take(Cycle now, std::vector<MixedPacket>& leaving) {
    leaving.clear();
    std::ranges::sort(changed_);
    changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
    std::erase_if(changed_, [&](CoreId number) {
        Core& core = cores_[index(number)];
        for (; core.free_ports > 0 && !core.replies.empty() && core.replies.front().created < now;
             --core.free_ports) {
            leaving.push_back(core.replies.front());
            core.replies.pop_front();
        }
        for (; core.free_ports > 0 && !core.own.empty(); --core.free_ports) {
            leaving.push_back(core.own.front());
            core.own.erase(core.own.begin());
        }
        return core.free_ports == 0 || core.replies.empty();
    });
}

}  // namespace cubenoc
