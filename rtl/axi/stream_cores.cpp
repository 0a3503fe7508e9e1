// Each parcel of a message is one frame, whose TID is the message's stream.
#include <fmt/core.h>

#include <deque>

#include "rtl/axi/bridged_cores.hpp"

namespace cubenoc {
namespace {

struct StreamPort {
    StreamPort(const Instance& bridge, const char* prefix, const CoreBench& bench)
        : channel(bridge, prefix, bench.context),
          beat(channel.pin("data"), channel.pin("keep"), bench.options.axi.beat_bytes()),
          last(channel.pin("last")),
          id(channel.pin("id")),
          destination(channel.pin("dest")) {}

    AxiChannel channel;
    BeatPins beat;
    Pin last;
    Pin id;
    Pin destination;
};

class StreamCores final : public BridgedCores {
public:
    explicit StreamCores(const CoreBench& bench) : bench_(bench), axi_(bench.options.axi) {
        for (const BridgeInstance& bridge : bench.instances) {
            cores_.push_back({bridge.endpoint,
                              {*bridge.instance, "s_axis_t", bench},
                              {*bridge.instance, "m_axis_t", bench}});
        }
    }

    void receive(Cycle now) override {
        for (Core& core : cores_) {
            if (core.in.channel.receive(core.in.channel.offered() &&
                                        bench_.parcels.stalled(core.number, 0, now))) {
                take_beat(core, now);
            }
        }
    }

    void send(Cycle now) override {
        for (Core& core : cores_) {
            if (core.frame == nullptr && bench_.parcels.next(core.number, 0) != nullptr) {
                begin_frame(core, now);
            }
            const bool last =
                core.frame != nullptr && core.sent + axi_.beat_bytes() >= core.frame->bytes.size();
            const bool taken = core.out.channel.send(core.frame != nullptr, [&] {
                core.out.beat.drive(core.frame->bytes, core.sent);
                core.out.last.set(last ? 1 : 0);
                core.out.id.set(id_of(*core.frame));
                core.out.destination.set(index(core.frame->message.destination));
            });
            core.sent += taken ? axi_.beat_bytes() : 0;
            core.frame = taken && last ? nullptr : core.frame;
        }
    }

    bool idle() const override { return under_way_.empty(); }

private:
    struct Core {
        CoreId number;
        StreamPort out;
        StreamPort in;
        /// The one that it is sending, and the bytes of it that have gone.
        const Parcel* frame = nullptr;
        std::size_t sent = 0;
    };

    std::uint64_t id_of(const Parcel& frame) const {
        return frame.message.stream % (1U << axi_.id_bits);
    }

    void begin_frame(Core& core, Cycle now) {
        Parcel frame = bench_.parcels.take(core.number, 0,
                                           std::size_t{axi_.burst_beats} * axi_.beat_bytes(), now);
        auto& frames = under_way_[{core.number, frame.message.destination}];
        core.frame = &frames.emplace_back(std::move(frame));
        core.sent = 0;
        ++bench_.counts.frames;
    }

    void take_beat(Core& core, Cycle now) {
        const std::uint64_t id = core.in.id.get();
        const auto frames = under_way_.find({static_cast<CoreId>(id >> axi_.id_bits), core.number});
        if (frames == under_way_.end() || id % (1U << axi_.id_bits) != id_of(frames->second[0])) {
            throw ProtocolError(fmt::format("cycle {}, core {}: no frame with TID {:#x} is due",
                                            now, index(core.number), id));
        }
        Parcel& frame = frames->second.front();
        bench_.parcels.receive(frame, core.in.beat.bytes(frame.bytes.size() - frame.arrived_bytes),
                               now);
        ++bench_.counts.beats;
        const bool whole = frame.arrived_bytes == frame.bytes.size();
        if (whole != (core.in.last.get() != 0)) {
            throw ProtocolError(fmt::format(
                "cycle {}, core {}: TLAST does not mark the last beat of the frame from core {}",
                now, index(core.number), index(frame.message.source)));
        }
        if (whole) {
            frames->second.pop_front();
        }
        if (frames->second.empty()) {
            under_way_.erase(frames);
        }
    }

    CoreBench bench_;
    const AxiParameters& axi_;
    std::vector<Core> cores_;
    /// By source and destination, oldest first.
    std::map<std::pair<CoreId, CoreId>, std::deque<Parcel>> under_way_;
};

}  // namespace

std::unique_ptr<BridgedCores> stream_cores(const CoreBench& bench) {
    return std::make_unique<StreamCores>(bench);
}

}  // namespace cubenoc
