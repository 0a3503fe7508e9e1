// The header's field `sideband` in the model. A Header fills a cache line without it, so the model
// keeps the field behind a flit's payload, and only the RTL's pins have it in the header.
#pragma once

#include <cubenoc/routing.hpp>

#include "hw/base/arithmetic.hpp"

namespace cubenoc {

inline unsigned sideband_bytes(unsigned bits) { return ceil_div(bits, 32U) * 4; }

/// The payload and the sideband of one flit.
inline unsigned carried_bytes(const Design& design) {
    return design.topology->link().flit_bytes + sideband_bytes(design.sideband_bits);
}

}  // namespace cubenoc
