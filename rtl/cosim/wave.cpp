#include "rtl/cosim/wave.hpp"

#include <fmt/core.h>

#include "hw/flit/header_fields.hpp"
#include "hw/flit/sideband.hpp"

namespace cubenoc {
namespace {

constexpr std::size_t kClockSignal = 0;
constexpr std::size_t kCycleSignal = 1;
constexpr unsigned kShownVcBits = 8;

/// A signal's number in the printable characters, as VCD wants it.
std::string signal_code(std::size_t signal) {
    constexpr std::size_t kCharacters = '~' - '!' + 1;
    std::string code;
    do {
        code += static_cast<char>('!' + signal % kCharacters);
        signal /= kCharacters;
    } while (signal != 0);
    return code;
}

/// A vector's value begins with b and ends with a space; a single wire's is one character.
std::string wave_value(bool known, std::uint64_t value, unsigned bits) {
    const std::string digits = known ? fmt::format("{:b}", value) : "x";
    return bits == 1 ? digits : 'b' + digits + ' ';
}

std::string payload_value(const FlitPins& flit) {
    if (!flit.valid) {
        return "bx ";
    }
    std::string digits = "b";
    for (std::size_t byte = flit.payload.size(); byte-- > 0;) {
        digits += fmt::format("{:08b}", std::to_integer<unsigned>(flit.payload[byte]));
    }
    return digits + ' ';
}

}  // namespace

PinWave::PinWave(const std::filesystem::path& file, const Design& design,
                 std::span<const RouterId> routers, WaveWindow window)
    : file_(file), window_(window) {
    text_ = "$timescale 1ps $end\n$scope module network $end\n";
    declare("clk", 1);
    declare("cycle", 64);
    for (const RouterId router : routers) {
        first_signal_[router] = values_.size();
        text_ += fmt::format("$scope module router_{} $end\n", index(router));
        for (unsigned port = 0; port < design.topology->ports(router); ++port) {
            text_ += fmt::format("$scope module port_{} $end\n", port);
            declare_bundles("in", 8 * carried_bytes(design));
            declare_bundles("out", 8 * carried_bytes(design));
            text_ += "$upscope $end\n";
        }
        text_ += "$upscope $end\n";
    }
    text_ += "$upscope $end\n$enddefinitions $end\n";
}

void PinWave::declare(const std::string& name, unsigned bits) {
    text_ += fmt::format("$var wire {} {} {} $end\n", bits, signal_code(values_.size()), name);
    values_.emplace_back();
}

void PinWave::declare_bundles(const char* direction, unsigned payload_bits) {
    text_ += fmt::format("$scope module {} $end\n", direction);
    declare("flit_valid", 1);
    declare("credit_valid", 1);
    declare("credit_vc", kShownVcBits);
    declare("flit_vc", kShownVcBits);
    declare("payload", payload_bits);
    const Header any;
    for_each_field(any, [&](const auto& row, const auto&) { declare(row.name, row.max_bits); });
    text_ += "$upscope $end\n";
}

void PinWave::record_bundles(std::size_t& signal, const PortPins& pins) {
    change(signal++, pins.flit.valid ? "1" : "0");
    change(signal++, pins.credit.valid ? "1" : "0");
    change(signal++, wave_value(pins.credit.valid, pins.credit.vc, kShownVcBits));
    change(signal++, wave_value(pins.flit.valid, pins.flit.vc, kShownVcBits));
    change(signal++, payload_value(pins.flit));
    for_each_field(pins.flit.header, [&](const auto& row, const auto& value) {
        change(signal++,
               wave_value(pins.flit.valid, static_cast<std::uint32_t>(value), row.max_bits));
    });
}

void PinWave::change(std::size_t signal, const std::string& bits) {
    if (values_[signal] != bits) {
        values_[signal] = bits;
        text_ += bits + signal_code(signal) + '\n';
    }
}

void PinWave::record(RouterId router, Cycle cycle, std::span<const PortPins> in,
                     std::span<const PortPins> out) {
    if (closed_ || !window_.holds(cycle) || (cycle_ != kNever && cycle < cycle_)) {
        return;
    }
    if (cycle != cycle_) {
        end_cycle();
        begin_cycle(cycle);
    }
    std::size_t signal = first_signal_.at(router);
    for (std::size_t port = 0; port < in.size(); ++port) {
        record_bundles(signal, in[port]);
        record_bundles(signal, out[port]);
    }
}

void PinWave::begin_cycle(Cycle cycle) {
    cycle_ = cycle;
    text_ += fmt::format("#{}\n", window_.rise_ps(cycle));
    change(kClockSignal, "1");
    change(kCycleSignal, wave_value(true, cycle, 64));
}

void PinWave::end_cycle() {
    if (cycle_ != kNever) {
        text_ += fmt::format("#{}\n", window_.fall_ps(cycle_));
        change(kClockSignal, "0");
    }
    file_.write(text_);
    text_.clear();
}

void PinWave::close() {
    if (!closed_) {
        closed_ = true;
        end_cycle();
        file_.commit();
    }
}

}  // namespace cubenoc
