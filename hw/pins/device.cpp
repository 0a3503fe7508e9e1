#include "hw/pins/device.hpp"

#include <fmt/core.h>

namespace cubenoc {

void reject_pins(const char* part, const char* input, unsigned vc) {
    throw ProtocolError(fmt::format("{} received {} on VC {}", part, input, vc));
}

}  // namespace cubenoc
