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

}  // namespace cubenoc
