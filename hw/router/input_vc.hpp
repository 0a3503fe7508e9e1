// The state of one input VC: where its flits lie in the buffer, and the output VC of its packet.
#pragma once

#include <cubenoc/parameters.hpp>

#include "hw/flit/fifo.hpp"
#include "hw/router/round_robin_arbiter.hpp"

namespace cubenoc {

/// One VC of one port. The fields are 16 bits wide, as all small fields of the router are, because
/// the compiler must assume that a store to a byte has changed everything else.
struct PortVc {
    PortVc() = default;
    PortVc(unsigned of_port, unsigned number)
        : port(static_cast<std::uint16_t>(of_port)), vc(static_cast<std::uint16_t>(number)) {}
    friend bool operator==(const PortVc&, const PortVc&) = default;

    std::uint16_t port = 0;
    std::uint16_t vc = 0;
};

/// The output VC that a head asks for, among the `open` ones of `port`, if its input VC `held` that
/// one last. Packets that follow each other to one port take its VCs in turn. With none open, it
/// is VC 0.
inline PortVc pick_output(PortVc held, unsigned port, VcMask open) {
    const VcMask later = open & ~VcMask{1} << held.vc & (0 - VcMask{port == held.port});
    return {port, lowest(later | std::uint64_t{open} << kMaxVcs) % kMaxVcs};
}

struct InputVc {
    /// `vcs` is the number of VCs of a port.
    explicit InputVc(unsigned vcs) : output(0, vcs - 1) {}

    FifoCursor queue;
    /// The output VC that it holds or, while it holds none, that it held last.
    PortVc output;
};

}  // namespace cubenoc
