// The two ends of an AXI channel on a Verilated bridge, as a core's model drives them.
//
// A bridge's outputs come from its registers. So a model knows, as it drives its pins, whether the
// coming edge will complete a handshake.
#pragma once

#include <cubenoc/random.hpp>

#include "rtl/cosim/module.hpp"

namespace cubenoc {

/// What all channels of a run share.
struct ChannelContext {
    /// The chance that a core stalls a channel in a cycle.
    double stall_chance = 0;
    Random random{1};
    std::uint64_t handshakes = 0;

    bool stalls() { return stall_chance > 0 && random.unit() < stall_chance; }
};

class AxiChannel {
public:
    /// `prefix` is all of a pin's name before `valid`. The instance and the context outlive it.
    AxiChannel(const Instance& instance, std::string prefix, ChannelContext& context)
        : instance_(instance),
          prefix_(std::move(prefix)),
          context_(context),
          valid_(pin("valid")),
          ready_(pin("ready")) {}

    Pin pin(const char* signal) const { return instance_.pin(prefix_ + signal); }

    /// One cycle as the sender. `drive` sets the other pins for a transfer that begins. Returns
    /// whether the transfer is taken.
    template <class Drive>
    bool send(bool has_transfer, const Drive& drive) {
        if (!raised_ && has_transfer && !context_.stalls()) {
            drive();
            raised_ = true;
        }
        valid_.set(raised_ ? 1 : 0);
        const bool taken = raised_ && ready_.get() != 0;
        raised_ = raised_ && !taken;
        context_.handshakes += taken ? 1 : 0;
        return taken;
    }

    bool offered() const { return valid_.get() != 0; }
    /// One cycle as the receiver. READY waits for VALID, so a VALID that waits for READY hangs.
    bool receive(bool refuses) {
        const bool taken = offered() && !refuses && !context_.stalls();
        ready_.set(taken ? 1 : 0);
        context_.handshakes += taken ? 1 : 0;
        return taken;
    }

private:
    const Instance& instance_;
    std::string prefix_;
    ChannelContext& context_;
    Pin valid_;
    Pin ready_;
    bool raised_ = false;
};

/// The data pins of a channel, with WSTRB or TKEEP if it has them.
class BeatPins {
public:
    BeatPins(Pin data, Pin lanes, unsigned beat_bytes)
        : data_(data), lanes_(lanes), beat_bytes_(beat_bytes) {}

    /// Drives the beat that begins at `offset` among `bytes`, which may end within it.
    void drive(std::span<const std::byte> bytes, std::size_t offset) const {
        const std::size_t count = std::min<std::size_t>(beat_bytes_, bytes.size() - offset);
        data_.clear();
        std::ranges::copy(bytes.subspan(offset, count), data_.bytes().begin());
        for (unsigned lane = 0; lanes_ && lane < beat_bytes_; ++lane) {
            lanes_.set({lane, 1}, lane < count ? 1 : 0);
        }
    }

    /// The beat's bytes up to the first lane that is not set, and `most` at most.
    std::span<const std::byte> bytes(std::size_t most) const {
        unsigned count = 0;
        while (count < std::min<std::size_t>(beat_bytes_, most) &&
               (!lanes_ || lanes_.get({count, 1}) != 0)) {
            ++count;
        }
        return data_.bytes().first(count);
    }

private:
    Pin data_;
    Pin lanes_;
    unsigned beat_bytes_;
};

}  // namespace cubenoc
