// Notices credits that a router has received and does not use. That breaks no handshake, and only
// makes the network slow.
//
// A router *hesitates* when it sends nothing at all, although a packet that it has begun to send
// has a flit inside and a credit that came long enough ago. One that has forgotten n credits
// hesitates again and again with up to n, and never has fewer than n. One that is only slow also
// hesitates with more.
#pragma once

#include "rtl/checks/flit_tracker.hpp"

namespace cubenoc {

class CreditUse {
public:
    struct Finding {
        /// port * VCs + VC
        unsigned output = 0;
        /// It has used those credits before.
        bool has_stopped = false;
        std::string words;
    };

    CreditUse(const RouterParameters& router, const FlitTracker& tracker);

    /// Of an output VC, by the count at the pins.
    unsigned credits(unsigned output) const { return outputs_[output].credits; }
    void receive(Cycle now, unsigned output);
    /// A flit leaves that came in cycle `since`. That of a tree has none.
    std::optional<Finding> spend(Cycle now, unsigned output, std::optional<Cycle> since);
    /// Ends each cycle.
    void watch(Cycle now);

private:
    struct OutputVc {
        unsigned credits = 0;
        /// Those of them that may still be on their way within the router.
        unsigned fresh = 0;
        unsigned fewest_ever = 0;
        /// When a credit came while it had none, if no flit has left since.
        Cycle relieved_at = kNever;
        /// The present suspicion: since when, and the fewest credits since then.
        Cycle suspected_since = 0;
        unsigned fewest = 0;
        /// The flits that have hesitated with the fewest, and left only once a further credit came.
        unsigned late_flits = 0;
        bool hesitating = false;

        /// Drops the suspicion so far, for one of the present credits.
        void suspect(Cycle now);
        void hesitate(Cycle now);
    };

    const FlitTracker* tracker_;
    unsigned stages_;
    unsigned credit_cycles_;
    std::vector<OutputVc> outputs_;
    /// The cycle and the output VC of each fresh credit.
    std::deque<std::pair<Cycle, unsigned>> fresh_;
    /// By port: when its last flit left.
    std::vector<Cycle> sent_at_;
    /// The router's best so far: from a flit's entry to its exit, between two flits of a port, and
    /// from a VC's only credit to the flit that spends it.
    Cycle transit_cycles_ = kNever;
    Cycle pace_cycles_ = kNever;
    Cycle answer_cycles_ = kNever;
};

}  // namespace cubenoc
