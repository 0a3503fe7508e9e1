// The fields `critical_path` and `congestion` of a result in words, for its summary and its page.
#pragma once

#include "testbench/config/json.hpp"

namespace cubenoc {

/// A field's name with spaces: "port wait".
std::string spaced(std::string name);
/// "compute 0, port wait 120, flight 35, serialisation 256, contention 12 cycles".
std::string critical_path_words(const Json& critical_path);
/// What a flit lacked, by the name of a cause in `stalls`: "no free output VC".
std::string stall_words(std::string_view cause);
/// One sentence on an element of `congestion`.
std::string congestion_words(const Json& tree);

}  // namespace cubenoc
