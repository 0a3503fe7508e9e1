// The interconnect's record of one generic payload, from its offer until its response is taken.
#pragma once

#include "tlm/address_map.hpp"
#include "tlm/packing.hpp"

namespace cubenoc {

/// The two ends of a transaction. Its number selects the routing function's draws.
struct Journey {
    CoreId initiator{};
    CoreId target{};
    std::uint64_t number = 0;
};

struct Transaction {
    /// In the order in which a transaction passes them.
    enum class Stage : std::uint8_t {
        offered,
        requesting,
        at_target,
        serving,
        /// A blocking caller's thread has entered the target.
        called,
        responding,
        returned,
        handed_back
    };

    tlm::tlm_generic_payload* payload = nullptr;
    /// As the initiator gave it.
    std::uint64_t address = 0;
    /// Null if the address leads to no target.
    const Region* region = nullptr;
    Journey journey;
    Stage stage = Stage::offered;
    /// For a blocking call: wakes the caller's thread, which calls the target itself.
    sc_core::sc_event* resume = nullptr;
    /// A blocking call that its target counts as being inside it.
    bool occupies_target = false;
    /// Its blocking caller has gone, and the payload with it.
    bool orphaned = false;
    bool holds_reference = false;
    /// The initiator completed it early, and wants no BEGIN_RESP.
    bool abandoned = false;
    /// The target waits for END_RESP.
    bool owes_end_of_response = false;
    /// The bytes of the message under way, and whether a flit arrived with others.
    std::vector<std::byte> message;
    bool damaged = false;
};

}  // namespace cubenoc
