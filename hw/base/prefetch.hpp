// Asking the processor for memory that will be needed soon.
#pragma once

#include <cstdint>

namespace cubenoc {

/// Only a hint, so the lines need not belong to any object.
inline void prefetch(const void* first, unsigned cache_lines) {
    constexpr std::uintptr_t kLineBytes = 64;
    for (unsigned line = 0; line < cache_lines; ++line) {
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(first) + line * kLineBytes;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not leave its object.
        __builtin_prefetch(reinterpret_cast<const void*>(address));
    }
}

/// A store to a line that is merely shared would hold up all later stores.
inline void prefetch_for_writing(const void* address) {
#ifdef __x86_64__
    // Compilers emit this instruction only for the processors of a -march. Others ignore it.
    asm volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

}  // namespace cubenoc
