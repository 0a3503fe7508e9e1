// Flits rest here while buffers and links pass round four-byte references to them.
#pragma once

#include <cubenoc/message.hpp>

#include <vector>

namespace cubenoc {

/// A flit's place in the pool, and whether it is a tail: all that switching needs to know.
class FlitRef {
public:
    FlitRef() = default;
    FlitRef(std::uint32_t place, bool tail) : bits_(place << 1U | (tail ? 1U : 0U)) {}
    std::uint32_t place() const { return bits_ >> 1U; }
    bool tail() const { return (bits_ & 1U) != 0; }

private:
    std::uint32_t bits_ = 0;
};

/// One cache line.
struct alignas(64) FlitRecord {
    [[no_unique_address]] Header header;
    /// These are for the observers, and cross no pin.
    MessageSlot slot = 0;
    Cycle injected = 0;
};

static_assert(sizeof(FlitRecord) == 64);

class FlitPool {
public:
    explicit FlitPool(unsigned flit_bytes) : flit_bytes_(flit_bytes) {}

    /// The record holds whatever its last user left. References into the pool become invalid.
    FlitRef allocate(bool tail) {
        if (free_.empty()) {
            grow();
        }
        const std::uint32_t place = free_.back();
        free_.pop_back();
        return {place, tail};
    }
    /// Another flit with the same header, payload and time stamp. `from` may be this pool.
    FlitRef copy(FlitPool& from, FlitRef flit);
    void release(FlitRef flit) { free_.push_back(flit.place()); }
    void clear();

    FlitRecord& operator[](FlitRef flit) { return records_[flit.place()]; }
    const FlitRecord& operator[](FlitRef flit) const { return records_[flit.place()]; }
    std::span<std::byte> payload(FlitRef flit) {
        return {&payloads_[std::size_t{flit.place()} * flit_bytes_], flit_bytes_};
    }

    /// Allocates a flit that holds what is on the pins.
    FlitRef take_from(const FlitPins& pins);
    /// Overwrites a flit with what is on the pins.
    FlitRef load(FlitRef flit, const FlitPins& pins);
    void drive(FlitRef flit, unsigned vc, FlitPins& pins);

private:
    void grow();

    unsigned flit_bytes_;
    std::vector<FlitRecord> records_;
    std::vector<std::byte> payloads_;
    std::vector<std::uint32_t> free_;
};

}  // namespace cubenoc
