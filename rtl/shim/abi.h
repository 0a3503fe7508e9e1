// What a Verilated module, built as a shared object, offers to cubenoc. Only plain types cross, so
// the two sides need not share a compiler.
#ifndef CUBENOC_ABI_H
#define CUBENOC_ABI_H

#include <cstdint>

/// A function that returns text returns null on success. The text lasts until the thread's next
/// call.
struct CubenocShim {
    /// A context holds instances, which different threads may evaluate at once. `seed` is
    /// positive, and draws their power-up values.
    void* (*open_context)(int seed);
    void (*close_context)(void* context);
    void (*check_assertions)(void* context, bool on);

    void* (*create)(void* context, const char* name);
    void (*destroy)(void* instance);
    /// Where Verilator keeps a pin's value. Pins are numbered in the order of Vtop.h.
    void* (*pin)(void* instance, unsigned number);
    /// Fails on an assertion, a $stop or a $finish.
    const char* (*evaluate)(void* instance, std::uint64_t time_ps);
    /// Runs the `final` blocks, and fails in the same way.
    const char* (*finish)(void* instance, std::uint64_t time_ps);
    /// What the RTL has printed on this thread since the last call; null for nothing.
    const char* (*take_printed)();

    /// Null in a build without coverage.
    const char* (*write_coverage)(void* context, const char* file);

    /// Null in a build without tracing. Closing a wave frees it.
    void* (*open_wave)(void* instance, const char* file);
    const char* (*dump_wave)(void* wave, std::uint64_t time_ps);
    const char* (*close_wave)(void* wave);
};

/// The type of the one exported symbol, `cubenoc_shim`.
using CubenocShimEntry = const CubenocShim* (*)();

#endif
