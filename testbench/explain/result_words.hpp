// The fields of a result that explain it, in words, for its summary and its page.
#pragma once

#include <array>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// The fields of `critical_path.cycles`.
enum class Part : std::uint8_t { compute, port_wait, flight, serialisation, contention };
inline constexpr std::array kPartNames{"compute", "port_wait", "flight", "serialisation",
                                       "contention"};

/// Whether synthetic traffic was accepted at more than its bound, and how that can be.
bool exceeds_bound(const Json& result);
inline constexpr std::string_view kAboveBoundWords =
    "above the bound, which is for equal sources: those that avoid the limiting channel send more";

/// A field's name with spaces: "port wait".
std::string spaced(std::string name);
/// "compute 0, port wait 120, flight 35, serialisation 256, contention 12 cycles".
std::string critical_path_words(const Json& critical_path);
/// What a flit lacked, by the name of a cause in `stalls`: "no free output VC".
std::string stall_words(std::string_view cause);
/// One sentence on an element of `congestion`.
std::string congestion_words(const Json& tree);

}  // namespace cubenoc
