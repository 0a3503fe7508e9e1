// Verilator's runtime, with failures turned into exceptions. It is compiled once for all modules.
#include "prelude.h"
// These come after the prelude, which configures them.
#include "verilated.cpp"
#include "verilated_dpi.cpp"
#include "verilated_probdist.cpp"
#include "verilated_threads.cpp"

namespace {

/// Verilator prints an assertion's message first, and then calls vl_stop.
thread_local std::string last_error;
thread_local std::string printed;

[[noreturn]] void fail(const char* file, int line, const std::string& what) {
    if (file == nullptr || *file == '\0') {
        throw std::runtime_error(what);
    }
    // The folder has only the name under which it was staged.
    const std::string path = file;
    throw std::runtime_error(path.substr(path.rfind('/') + 1) + ":" + std::to_string(line) + ": " +
                             what);
}

void* open_context(int seed) {
    auto* context = new VerilatedContext;
    // Else each context starts a pool of threads.
    context->threads(1);
    // Registers start with arbitrary, but repeatable, values, so that a missing reset shows.
    context->randReset(2);
    context->randSeed(seed);
    context->traceEverOn(true);
    return context;
}

/// Later versions of Verilator switch concurrent assertions off while a $stop is under way, and one
/// that threw never ends. Earlier versions match only the second overload.
template <class Context>
auto forget_stops(Context* context) -> decltype(context->finishPendingDec()) {
    while (context->finishPending()) {
        context->finishPendingDec();
    }
}
void forget_stops(void*) {}

}  // namespace

/// The text of $display is kept for cubenoc, which knows the instance and the cycle.
int cubenoc_printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string text = _vl_string_vprintf(format, arguments);
    va_end(arguments);
    for (const std::string mark : {"] %Error: ", "] %Fatal: "}) {
        if (const auto found = text.find(mark); found != std::string::npos) {
            last_error = text.substr(found + mark.size());
            last_error.erase(last_error.find_last_not_of('\n') + 1);
            return 0;
        }
    }
    printed += text;
    return 0;
}

void vl_stop(const char* file, int line, const char*) {
    if (last_error.empty()) {
        fail(file, line, "$stop");
    }
    throw std::runtime_error(std::exchange(last_error, {}));
}

void vl_finish(const char* file, int line, const char*) { fail(file, line, "$finish"); }

void vl_fatal(const char* file, int line, const char*, const char* message) {
    fail(file, line, message);
}

const char* cubenoc_keep(const char* text) {
    thread_local std::string kept;
    kept = text;
    return kept.c_str();
}

void cubenoc_add_core(CubenocShim& shim) {
    shim.open_context = open_context;
    shim.close_context = [](void* context) { delete static_cast<VerilatedContext*>(context); };
    shim.take_printed = [] {
        return printed.empty() ? nullptr : cubenoc_keep(std::exchange(printed, {}).c_str());
    };
    shim.check_assertions = [](void* context, bool on) {
        forget_stops(static_cast<VerilatedContext*>(context));
        static_cast<VerilatedContext*>(context)->assertOn(on);
    };
}
