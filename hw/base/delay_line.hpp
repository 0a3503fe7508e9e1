// A row of registers, for a part that is clocked at its pins. Only what is valid takes up room.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

namespace cubenoc {

template <class Item>
class DelayLine {
public:
    explicit DelayLine(unsigned cycles) : cycles_(cycles) {}

    /// The item comes out `cycles` shifts after the next one, and `later` more.
    void push(const Item& item, unsigned later = 0) {
        const std::uint64_t due = shifts_ + cycles_ + later;
        items_.insert(std::ranges::upper_bound(items_, due, {}, &Entry::due), {due, item});
    }

    /// One clock edge. It calls `leave` for each item that comes out.
    template <class Leave>
    void shift(const Leave& leave) {
        for (; !items_.empty() && items_.front().due == shifts_; items_.pop_front()) {
            leave(items_.front().item);
        }
        ++shifts_;
    }

    /// The number of items that the next shift lets out.
    std::size_t due() const { return std::ranges::count(items_, shifts_, &Entry::due); }
    bool empty() const { return items_.empty(); }
    void clear() { items_.clear(); }

private:
    struct Entry {
        std::uint64_t due;
        Item item;
    };

    unsigned cycles_;
    std::uint64_t shifts_ = 0;
    std::deque<Entry> items_;
};

}  // namespace cubenoc
