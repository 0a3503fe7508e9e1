// The base protocol on both sides of the network: windows, order, the four phases and their
// exclusion rules.
//
// A transaction has its place in its initiator's window until its response is taken. That place is
// also its room at the target and the room for its response, so neither virtual network ever waits
// for a peer, whatever the peers wait for.
#pragma once

#include <deque>

#include "tlm/carrier.hpp"
#include "tlm/peers.hpp"

namespace cubenoc {

class Protocol final : private Carrier::Client {
public:
    using Payload = tlm::tlm_generic_payload;

    Protocol(const InterconnectParameters& parameters, Network& network, Peers& peers,
             ZeroLoad& zero_load);

    void blocking(CoreId initiator, Payload& payload, sc_core::sc_time& delay);
    tlm::tlm_sync_enum from_initiator(CoreId initiator, Payload& payload,
                                      const tlm::tlm_phase& phase, const sc_core::sc_time& delay);
    tlm::tlm_sync_enum from_target(CoreId target, Payload& payload, const tlm::tlm_phase& phase,
                                   const sc_core::sc_time& delay);

private:
    using Stage = Transaction::Stage;

    struct Initiator {
        /// All that it has begun, and the non-blocking ones that are not over.
        std::uint64_t transactions = 0;
        unsigned non_blocking = 0;
        /// Both are oldest first.
        std::deque<Transaction*> offered;
        std::vector<Transaction*> window;
        /// Between BEGIN_RESP and END_RESP.
        Transaction* responding = nullptr;
    };
    struct Target {
        /// In the order of arrival.
        std::vector<Transaction*> arrived;
        /// Non-blocking transactions that it has not answered.
        std::vector<Transaction*> serving;
        /// Between BEGIN_REQ and END_REQ.
        Transaction* requesting = nullptr;
        unsigned blocking_calls = 0;
    };

    void annotate(CoreId initiator, Payload& payload, sc_core::sc_time& delay);

    // A blocking call, in its caller's thread.
    void call_target(Transaction& transaction);
    void leave_target(Transaction& transaction, const sc_core::sc_time& service);
    void orphan(Transaction& transaction);

    // The initiator's side.
    Transaction& open(CoreId initiator, Payload& payload, sc_core::sc_event* resume);
    void offer(Transaction& transaction);
    void admit(Initiator& initiator);
    void end_request(Transaction& transaction);
    void respond(Initiator& initiator);
    void close(Transaction& transaction);

    // The target's side.
    void serve(Target& target);
    void begin_request(Transaction& transaction);
    void request_taken(Transaction& transaction, const sc_core::sc_time& delay);
    void answered(Transaction& transaction, const sc_core::sc_time& delay, bool completed);
    void send_response(Transaction& transaction);
    void end_response(Transaction& transaction);

    void on_left(Transaction& transaction, Leg leg) override;
    void on_arrived(Transaction& transaction, Leg leg) override;

    /// Whether `holds` is true of an earlier transaction between the same two cores.
    template <class Predicate>
    bool behind(const Transaction& transaction, const Predicate& holds);
    Initiator& initiator_of(const Transaction& transaction) {
        return initiators_[index(transaction.journey.initiator)];
    }
    Target& target_of(const Transaction& transaction) {
        return targets_[index(transaction.journey.target)];
    }

    Peers& peers_;
    ZeroLoad& zero_load_;
    unsigned window_;
    bool loosely_timed_;
    Agenda agenda_{"agenda"};
    std::unique_ptr<Carrier> carrier_;
    std::vector<Initiator> initiators_;
    std::vector<Target> targets_;
    std::deque<Transaction> transactions_;
    std::vector<Transaction*> spare_;
    /// What an orphaned transaction has in place of its caller's payload and event.
    Payload no_payload_;
    sc_core::sc_event no_caller_;
};

}  // namespace cubenoc
