// Pins that another thread has used lie in that thread's cache. Asking for them early hides the
// time that they take to come.
#pragma once

#include <cubenoc/flit.hpp>

#include "hw/base/prefetch.hpp"

namespace cubenoc {

inline void prefetch_for_writing(const PortPins& pins) {
    prefetch_for_writing(&pins.flit);
    prefetch_for_writing(&pins.credit);
    prefetch_for_writing(pins.flit.payload.data());
}

inline void prefetch_for_reading(const PortPins& pins) {
    __builtin_prefetch(&pins.flit);
    __builtin_prefetch(&pins.credit);
    __builtin_prefetch(pins.flit.payload.data());
}

}  // namespace cubenoc
