// Comes before all of Verilator's code, and takes its printing and its ways of ending the process.
// It is precompiled, since reading it costs more than compiling a small module.
#ifndef CUBENOC_PRELUDE_H
#define CUBENOC_PRELUDE_H

// The time of a context would be shared by all threads. It stays 0, so Verilator asks the shim.
#define VL_TIME_STAMP64
#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF cubenoc_printf
int cubenoc_printf(const char* format, ...);

#include <stdexcept>

#include "abi.h"
#include "verilated.h"

/// Each part of the runtime fills its own entries.
void cubenoc_add_core(CubenocShim& shim);
void cubenoc_add_coverage(CubenocShim& shim);
void cubenoc_add_wave(CubenocShim& shim);

/// The module's part, which the tracing part calls.
void cubenoc_trace(void* instance, VerilatedVcdC* wave);

const char* cubenoc_keep(const char* text);

/// Null; or the text with which Verilator would have ended the process during `work`.
template <class Work>
const char* cubenoc_guard(Work work) {
    try {
        work();
        return nullptr;
    } catch (const std::runtime_error& error) {
        return cubenoc_keep(error.what());
    }
}

#endif
