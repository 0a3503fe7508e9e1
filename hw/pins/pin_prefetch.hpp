// Pins that another thread has used lie in that thread's cache. Asking for them early hides the
// time that they take to come.
#pragma once

#include <cubenoc/flit.hpp>

namespace cubenoc {

/// A store to a line that is merely shared would hold up all later stores.
inline void prefetch_for_writing(const void* address) {
#ifdef __x86_64__
    // Compilers emit this instruction only for the processors of a -march. Others ignore it.
    asm volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

inline void prefetch_for_writing(const PortPins& pins) {
    prefetch_for_writing(&pins.flit);
    prefetch_for_writing(&pins.credit);
    prefetch_for_writing(pins.flit.payload.data());
}

inline void prefetch_for_reading(const PortPins& pins) {
    __builtin_prefetch(&pins.flit);
    __builtin_prefetch(&pins.credit);
    __builtin_prefetch(pins.flit.payload.data());
}

}  // namespace cubenoc
