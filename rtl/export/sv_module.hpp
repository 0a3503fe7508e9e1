// A SystemVerilog module with the values of its parameters.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cubenoc {

struct SvParameter {
    std::string name;
    /// A literal, as `verilator -G` and Yosys's `chparam` take it too.
    std::string value;
    // NOLINTNEXTLINE(modernize-use-nullptr): the implied comparison with 0 is not of a pointer.
    friend auto operator<=>(const SvParameter&, const SvParameter&) = default;
};

/// Routers with equal modules differ only in their straps.
struct SvModule {
    std::string name;
    std::vector<SvParameter> parameters;
    // NOLINTNEXTLINE(modernize-use-nullptr): the implied comparison with 0 is not of a pointer.
    friend auto operator<=>(const SvModule&, const SvModule&) = default;
};

template <class Number>
SvParameter number_parameter(std::string name, Number value) {
    return {std::move(name), std::to_string(static_cast<std::uint64_t>(value))};
}

inline SvParameter flag_parameter(std::string name, bool value) {
    return {std::move(name), value ? "1'b1" : "1'b0"};
}

inline void extend(SvModule& module, std::initializer_list<SvParameter> parameters) {
    module.parameters.insert(module.parameters.end(), parameters);
}

}  // namespace cubenoc
