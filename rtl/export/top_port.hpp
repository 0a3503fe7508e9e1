// The ports of an exported network's top, for its declaration, its README and its constraints.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// A vector with so many slices of `bits` each, slice 0 lowest. The clock and the reset are none.
struct TopPort {
    std::string name;
    bool input = true;
    std::uint64_t slices = 1;
    unsigned bits = 1;
    /// What each slice belongs to: "queue".
    std::string_view slice_of;
};

struct Top {
    std::string text;
    std::vector<TopPort> ports;
};

}  // namespace cubenoc
