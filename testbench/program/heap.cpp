// Asks for huge pages for the first part of the program's heap. A short run otherwise spends a
// quarter of its time on page faults, most of them in the pools that SystemC clears as it loads.
#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace {

constexpr std::size_t kHugePageBytes = 2U << 20U;
/// The largest block that glibc will take from its heap.
constexpr std::size_t kHeapBlockBytes = 32U << 20U;
constexpr std::size_t kAdvisedBytes = kHeapBlockBytes - 2 * kHugePageBytes;

/// The heap below its first huge page. It stays allocated, so that nothing else is put there.
void* volatile unused_start = nullptr;

/// It only gives advice. Where a step fails, the heap has ordinary pages.
void advise_huge_pages() {
    mallopt(M_MMAP_THRESHOLD, kHeapBlockBytes);
    mallopt(M_TRIM_THRESHOLD, 2 * kHeapBlockBytes);
    if (auto* const block = static_cast<char*>(std::malloc(kHugePageBytes + kAdvisedBytes))) {
        const std::size_t below =
            kHugePageBytes - reinterpret_cast<std::uintptr_t>(block) % kHugePageBytes;
        madvise(block + below, kAdvisedBytes, MADV_HUGEPAGE);
        unused_start = std::realloc(block, below);
    }
}

/// This section runs before the libraries' constructors.
[[gnu::section(".preinit_array"), gnu::used]] constexpr auto kAtStart = &advise_huge_pages;

}  // namespace
