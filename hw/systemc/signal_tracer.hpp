// Traces every flit and credit signal below a module. A trace file can follow only values that keep
// their address and their width, so this module keeps a copy of each payload for it.
#pragma once

#include <cubenoc/parts.hpp>

#include <deque>

namespace cubenoc {

class SignalTracer final : public sc_core::sc_module {
public:
    SignalTracer(const sc_core::sc_module_name& name, const sc_core::sc_object& top,
                 sc_core::sc_trace_file* file, unsigned flit_bytes);

private:
    using SC_CURRENT_USER_MODULE = SignalTracer;
    struct Payload {
        const sc_core::sc_signal<FlitPins>& signal;
        sc_dt::sc_bv_base bits;
    };

    void trace_below(const sc_core::sc_object& parent, sc_core::sc_trace_file* file,
                     unsigned flit_bytes);
    void copy_payloads();

    std::deque<Payload> payloads_;
};

}  // namespace cubenoc
