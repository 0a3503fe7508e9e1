#include "rtl/checks/handshake_checker.hpp"

#include <fmt/core.h>

#include <utility>

namespace cubenoc {

void HandshakeChecker::require_known_vc(Cycle now) const {
    if (const std::optional<unsigned> vc = pins_->offered_vc(port_, false); vc >= tracker_->vcs()) {
        tracker_->broken(now, port_, *vc, 0, "a flit is offered on a VC that does not exist");
    }
}

/// The VCs on which a flit could not have crossed. A ready that has only ever answered a valid says
/// nothing while there is none.
VcMask HandshakeChecker::refusing(bool input) {
    const std::optional<unsigned> vc = pins_->offered_vc(port_, input);
    const VcMask ready = pins_->ready(port_, !input);
    VcMask& unasked = ready_unasked_.at(input ? 1 : 0);
    unasked |= vc ? 0 : ready;
    return ((vc ? bit<VcMask>(*vc) : 0) | unasked) & ~ready;
}

void HandshakeChecker::require_held(Cycle now) const {
    if (!held_.empty() && offer_ != held_) {
        tracker_->broken(
            now, port_, held_vc_, 0,
            fmt::format("a flit that was offered in the last cycle is {} before it is taken. If "
                        "the design allows that, set cosim.check_offers=false",
                        offer_.empty() ? "withdrawn" : "changed"));
    }
}

void HandshakeChecker::observe(Cycle now) {
    const VcMask full = refusing(true);
    const VcMask blocked = refusing(false);
    tracker_->note_pressure(now, port_, full, blocked);
    if (const auto asked = pins_->offered_vc(port_, true); asked && (full >> *asked & 1U) != 0) {
        tracker_->note_refusal();
        refusing_since_ = std::min(refusing_since_, now);
    }
    const std::optional<unsigned> vc = pins_->offered_vc(port_, false);
    offer_.clear();
    if (vc) {
        pins_->read_bits(port_, offer_);
        std::uint64_t hash = 0;
        for (const std::uint32_t word : offer_) {
            hash = mix(hash + word);
        }
        tracker_->note_output(port_, hash);
    }
    require_held(now);
    held_.clear();
    if (holds_offers_ && vc && (blocked >> *vc & 1U) != 0) {
        held_ = offer_;
        held_vc_ = *vc;
    }
}

void HandshakeChecker::enter(Cycle now, const FlitPins& flit) {
    tracker_->enter(now, port_, flit, std::exchange(refusing_since_, kNever));
}

}  // namespace cubenoc
