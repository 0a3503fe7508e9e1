// One Verilated module behind abi.h. verilated_module.h, which is written for each build, includes
// Verilator's output and lists the pins.
#include "prelude.h"

// Code that runs once is half of Verilator's output, and optimising it would only slow the build.
#undef VL_ATTR_COLD
#define VL_ATTR_COLD __attribute__((cold, optimize("O0")))

#include "verilated_module.h"

namespace {

thread_local std::uint64_t now_ps = 0;

Vtop& top_of(void* instance) {
    Vtop& top = *static_cast<Vtop*>(instance);
    // Setting a thread's context also writes a variable that all threads share.
    if (Verilated::threadContextp() != top.contextp()) {
        Verilated::threadContextp(top.contextp());
    }
    return top;
}

Vtop& top_at(void* instance, std::uint64_t time_ps) {
    now_ps = time_ps;
    return top_of(instance);
}

void add_module(CubenocShim& shim) {
    shim.create = [](void* context, const char* name) -> void* {
        Verilated::threadContextp(static_cast<VerilatedContext*>(context));
        return new Vtop(static_cast<VerilatedContext*>(context), name);
    };
    shim.destroy = [](void* instance) { delete &top_of(instance); };
    shim.pin = [](void* instance, unsigned number) {
        Vtop& top = top_of(instance);
        void* const pins[] = {CUBENOC_PINS(top)};
        return pins[number];
    };
    shim.evaluate = [](void* instance, std::uint64_t time_ps) {
        return cubenoc_guard([&] { top_at(instance, time_ps).eval(); });
    };
    shim.finish = [](void* instance, std::uint64_t time_ps) {
        return cubenoc_guard([&] { top_at(instance, time_ps).final(); });
    };
}

}  // namespace

std::uint64_t vl_time_stamp64() { return now_ps; }

#ifdef CUBENOC_WAVE
void cubenoc_trace(void* instance, VerilatedVcdC* wave) { top_of(instance).trace(wave, 99); }
#endif

extern "C" __attribute__((visibility("default"))) const CubenocShim* cubenoc_shim() {
    static const CubenocShim shim = [] {
        CubenocShim table{};
        cubenoc_add_core(table);
        add_module(table);
#ifdef CUBENOC_COVERAGE
        cubenoc_add_coverage(table);
#endif
#ifdef CUBENOC_WAVE
        cubenoc_add_wave(table);
#endif
        return table;
    }();
    return &shim;
}
