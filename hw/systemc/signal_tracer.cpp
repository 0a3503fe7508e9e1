#include "hw/systemc/signal_tracer.hpp"

#include <cstring>

#include "hw/flit/header_fields.hpp"

namespace cubenoc {

std::ostream& operator<<(std::ostream& stream, const FlitPins& flit) {
    if (!flit.valid) {
        return stream << "no flit";
    }
    return stream << flit_name(flit.header) << " on VC " << unsigned{flit.vc};
}

std::ostream& operator<<(std::ostream& stream, const CreditPins& credit) {
    return credit.valid ? stream << "credit for VC " << unsigned{credit.vc} : stream << "no credit";
}

void sc_trace(sc_core::sc_trace_file* file, const FlitPins& flit, const std::string& name) {
    sc_core::sc_trace(file, flit.valid, name + ".valid");
    sc_core::sc_trace(file, flit.vc, name + ".vc");
    for_each_field(flit.header, [&]<class Value>(const auto& row, const Value& value) {
        const std::string path = name + '.' + row.name;
        if constexpr (std::is_enum_v<Value>) {
            sc_core::sc_trace(file, reinterpret_cast<const std::underlying_type_t<Value>&>(value),
                              path);
        } else {
            sc_core::sc_trace(file, value, path);
        }
    });
}

void sc_trace(sc_core::sc_trace_file* file, const CreditPins& credit, const std::string& name) {
    sc_core::sc_trace(file, credit.valid, name + ".valid");
    sc_core::sc_trace(file, credit.vc, name + ".vc");
}

SignalTracer::SignalTracer(const sc_core::sc_module_name& name, const sc_core::sc_object& top,
                           sc_core::sc_trace_file* file, unsigned flit_bytes)
    : sc_module(name) {
    SC_METHOD(copy_payloads);
    dont_initialize();
    trace_below(top, file, flit_bytes);
}

void SignalTracer::trace_below(const sc_core::sc_object& parent, sc_core::sc_trace_file* file,
                               unsigned flit_bytes) {
    for (const sc_core::sc_object* child : parent.get_child_objects()) {
        const std::string path = child->name();
        if (const auto* flits = dynamic_cast<const sc_core::sc_signal<FlitPins>*>(child)) {
            payloads_.push_back({*flits, sc_dt::sc_bv_base(static_cast<int>(8 * flit_bytes))});
            sensitive << *flits;
            sc_trace(file, flits->read(), path);
            sc_core::sc_trace(file, payloads_.back().bits, path + ".payload");
        } else if (const auto* credits =
                       dynamic_cast<const sc_core::sc_signal<CreditPins>*>(child)) {
            sc_trace(file, credits->read(), path);
        }
        trace_below(*child, file, flit_bytes);
    }
}

void SignalTracer::copy_payloads() {
    for (auto& [signal, bits] : payloads_) {
        if (!signal.event()) {
            continue;
        }
        const std::vector<std::byte>& bytes = signal.read().payload;
        for (int word = 0; word < bits.size(); ++word) {
            std::uint32_t value = 0;
            if (!bytes.empty()) {
                std::memcpy(&value, &bytes[word * sizeof value], sizeof value);
            }
            bits.set_word(word, value);
        }
    }
}

}  // namespace cubenoc
