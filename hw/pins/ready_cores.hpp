// The cores of a network whose ports are valid/ready. They have no interface and no buffer: a
// message is offered in the cycle of its creation, and a flit arrives in the cycle in which a core
// takes it.
#pragma once

#include <cubenoc/routing.hpp>

#include <memory>

namespace cubenoc {

class PinTerminals;
class Terminals;

/// Its ports are numbered as `network_sites` lists them. No node may share a port.
class ReadyCores {
public:
    /// With `hold_offers`, a core repeats an offer until it is taken. Else it tries its other VCs.
    ReadyCores(const Design& design, Terminals& terminals, bool hold_offers);
    ~ReadyCores();
    ReadyCores(const ReadyCores&) = delete;
    ReadyCores& operator=(const ReadyCores&) = delete;

    /// The VCs on which the core takes a flit in this cycle.
    VcMask accepted_vcs(std::uint32_t port, Cycle now) const;
    void deliver(std::uint32_t port, const FlitPins& flit, Cycle now);

    /// The flit that the core offers in this cycle, if it is valid. A valid offer needs an
    /// `answer`.
    const FlitPins& offer(std::uint32_t port);
    void answer(std::uint32_t port, bool taken, Cycle now);

    /// Every flit that was taken has arrived.
    bool empty() const;
    void reset();

private:
    struct Source;

    unsigned choose_vnet(std::uint32_t port) const;

    const Design& design_;
    Terminals& terminals_;
    std::unique_ptr<PinTerminals> pins_;
    bool hold_offers_;
    std::vector<Source> sources_;
};

}  // namespace cubenoc
