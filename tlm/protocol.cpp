#include "tlm/protocol.hpp"

#include <algorithm>

namespace cubenoc {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

Protocol::Protocol(const InterconnectParameters& parameters, Network& network, Peers& peers,
                   ZeroLoad& zero_load)
    : peers_(peers),
      zero_load_(zero_load),
      window_(parameters.window),
      loosely_timed_(parameters.timing == Timing::loosely_timed),
      carrier_(loosely_timed_ ? zero_load_carrier(zero_load, agenda_, *this)
                              : flit_carrier(network, zero_load, agenda_, *this)),
      initiators_(parameters.design.topology->cores()),
      targets_(initiators_.size()) {}

template <class Predicate>
bool Protocol::behind(const Transaction& transaction, const Predicate& holds) {
    const std::vector<Transaction*>& window = initiator_of(transaction).window;
    return std::any_of(
        window.begin(), std::ranges::find(window, &transaction), [&](const Transaction* earlier) {
            return earlier->region != nullptr &&
                   earlier->journey.target == transaction.journey.target && holds(*earlier);
        });
}

void Protocol::blocking(CoreId initiator, Payload& payload, sc_time& delay) {
    // Annotating would overtake the initiator's non-blocking transactions.
    if (loosely_timed_ && initiators_[index(initiator)].non_blocking == 0) {
        annotate(initiator, payload, delay);
        return;
    }
    sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    sc_core::sc_event resume;
    Transaction& transaction = open(initiator, payload, &resume);
    agenda_.after(delay, [this, &transaction] { offer(transaction); });
    try {
        sc_core::wait(resume);
        if (transaction.resume == &resume && transaction.stage == Stage::serving) {
            call_target(transaction);
            sc_core::wait(resume);
        }
    } catch (...) {
        // The thread is being killed or reset, or the target has thrown. Once a transaction has
        // been handed back, its record may already serve another.
        if (transaction.resume == &resume && transaction.stage != Stage::handed_back) {
            orphan(transaction);
        }
        throw;
    }
}

void Protocol::call_target(Transaction& transaction) {
    transaction.stage = Stage::called;
    if (Target& target = target_of(transaction); !target.arrived.empty()) {
        agenda_.after(sc_core::SC_ZERO_TIME, [this, &target] { serve(target); });
    }
    sc_time service;
    peers_.target(transaction.journey.target)->b_transport(*transaction.payload, service);
    leave_target(transaction, service);
}

void Protocol::leave_target(Transaction& transaction, const sc_time& service) {
    transaction.occupies_target = false;
    agenda_.after(sc_core::SC_ZERO_TIME, [this, &target = target_of(transaction)] {
        --target.blocking_calls;
        serve(target);
    });
    agenda_.after(service, [this, &transaction] { send_response(transaction); });
}

// Flits cannot be called back. So the transaction runs to its end, and frees its place in the
// window as any other does, but it calls no target and wakes nobody.
void Protocol::orphan(Transaction& transaction) {
    peers_.hand_back(*transaction.payload, transaction.address);
    transaction.payload = &no_payload_;
    transaction.resume = &no_caller_;
    transaction.orphaned = true;
    if (transaction.stage == Stage::offered) {
        transaction.region = nullptr;
    }
    if (transaction.occupies_target) {
        leave_target(transaction, sc_core::SC_ZERO_TIME);
    }
}

void Protocol::annotate(CoreId initiator, Payload& payload, sc_time& delay) {
    const std::uint64_t number = initiators_[index(initiator)].transactions++;
    const Region* const region = peers_.decode(payload);
    if (region == nullptr) {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        delay = zero_load_.time_of(zero_load_.next_edge(sc_time_stamp() + delay)) - sc_time_stamp();
        return;
    }
    const auto travel = [&](Leg leg) {
        const sc_time now = sc_time_stamp();
        delay = zero_load_.arrival({initiator, region->core, number}, leg,
                                   message_bytes(payload, leg), now + delay) -
                now;
    };
    const std::uint64_t address = payload.get_address();
    travel(Leg::request);
    payload.set_address(address - region->base);
    try {
        peers_.target(region->core)->b_transport(payload, delay);
    } catch (...) {
        peers_.hand_back(payload, address);
        throw;
    }
    travel(Leg::response);
    peers_.hand_back(payload, address);
}

tlm::tlm_sync_enum Protocol::from_initiator(CoreId initiator, Payload& payload,
                                            const tlm::tlm_phase& phase, const sc_time& delay) {
    if (phase == tlm::BEGIN_REQ) {
        agenda_.after(delay, [this, &transaction = open(initiator, payload, nullptr)] {
            offer(transaction);
        });
    } else if (phase == tlm::END_RESP) {
        Transaction* const transaction = initiators_[index(initiator)].responding;
        if (transaction == nullptr || transaction->payload != &payload) {
            SC_REPORT_ERROR("cubenoc/tlm", "an initiator ended a response that has not begun");
            return tlm::TLM_COMPLETED;
        }
        agenda_.after(delay, [this, transaction] { close(*transaction); });
        return tlm::TLM_COMPLETED;
    }
    return tlm::TLM_ACCEPTED;
}

tlm::tlm_sync_enum Protocol::from_target(CoreId target, Payload& payload,
                                         const tlm::tlm_phase& phase, const sc_time& delay) {
    if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) {
        return tlm::TLM_ACCEPTED;
    }
    const std::vector<Transaction*>& serving = targets_[index(target)].serving;
    const auto found = std::ranges::find(serving, &payload, &Transaction::payload);
    if (found == serving.end()) {
        SC_REPORT_ERROR("cubenoc/tlm", "a target answered a request that it does not have");
    } else if (phase == tlm::END_REQ) {
        request_taken(**found, delay);
    } else {
        answered(**found, delay, false);
    }
    return tlm::TLM_ACCEPTED;
}

Transaction& Protocol::open(CoreId initiator, Payload& payload, sc_core::sc_event* resume) {
    if (spare_.empty()) {
        spare_.push_back(&transactions_.emplace_back());
    }
    Transaction& transaction = *spare_.back();
    spare_.pop_back();
    const Region* const region = peers_.decode(payload);
    transaction = {.payload = &payload,
                   .address = payload.get_address(),
                   .region = region,
                   .journey = {initiator, region != nullptr ? region->core : initiator,
                               initiators_[index(initiator)].transactions++},
                   .resume = resume,
                   .holds_reference = resume == nullptr && payload.has_mm(),
                   .message = std::move(transaction.message)};
    if (transaction.holds_reference) {
        payload.acquire();
    }
    initiator_of(transaction).non_blocking += resume == nullptr ? 1 : 0;
    return transaction;
}

void Protocol::offer(Transaction& transaction) {
    initiator_of(transaction).offered.push_back(&transaction);
    admit(initiator_of(transaction));
}

void Protocol::admit(Initiator& initiator) {
    while (!initiator.offered.empty() && initiator.window.size() < window_) {
        Transaction& transaction = *initiator.offered.front();
        initiator.offered.pop_front();
        initiator.window.push_back(&transaction);
        transaction.stage = Stage::requesting;
        if (transaction.region != nullptr) {
            transaction.payload->set_address(transaction.address - transaction.region->base);
            carrier_->carry(transaction, Leg::request);
            continue;
        }
        const sc_time now = sc_time_stamp();
        agenda_.after(zero_load_.time_of(zero_load_.next_edge(now)) - now, [this, &transaction] {
            end_request(transaction);
            transaction.payload->set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
            on_arrived(transaction, Leg::response);
        });
    }
}

void Protocol::on_left(Transaction& transaction, Leg leg) {
    if (leg == Leg::request) {
        end_request(transaction);
    } else {
        end_response(transaction);
    }
}

void Protocol::on_arrived(Transaction& transaction, Leg leg) {
    if (leg == Leg::request) {
        transaction.stage = Stage::at_target;
        target_of(transaction).arrived.push_back(&transaction);
        serve(target_of(transaction));
        return;
    }
    if (transaction.damaged) {
        transaction.payload->set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
    transaction.stage = Stage::returned;
    respond(initiator_of(transaction));
}

void Protocol::end_request(Transaction& transaction) {
    if (transaction.resume == nullptr) {
        tlm::tlm_phase phase = tlm::END_REQ;
        sc_time delay;
        transaction.abandoned =
            peers_.initiator(transaction.journey.initiator)
                ->nb_transport_bw(*transaction.payload, phase, delay) == tlm::TLM_COMPLETED;
    }
}

// The target gets one request at a time. A blocking call has no END_REQ, so it counts as one until
// it returns; only other blocking calls may join it. Those come from different threads, which may
// wait for each other in the target, so one follows another as soon as that has entered.
void Protocol::serve(Target& target) {
    const auto in_turn = [this](const Transaction* transaction) {
        return !behind(*transaction, [transaction](const Transaction& earlier) {
            const bool blocking = transaction->resume != nullptr;
            if (blocking != (earlier.resume != nullptr)) {
                return earlier.stage < Stage::responding;
            }
            return earlier.stage < (blocking ? Stage::called : Stage::serving);
        });
    };
    while (target.requesting == nullptr) {
        const auto next = std::ranges::find_if(target.arrived, in_turn);
        if (next == target.arrived.end() ||
            ((*next)->resume == nullptr && target.blocking_calls > 0)) {
            return;
        }
        Transaction& transaction = **next;
        target.arrived.erase(next);
        transaction.stage = Stage::serving;
        if (transaction.damaged || transaction.orphaned) {
            agenda_.after(sc_core::SC_ZERO_TIME,
                          [this, &transaction] { send_response(transaction); });
        } else if (transaction.resume != nullptr) {
            ++target.blocking_calls;
            transaction.occupies_target = true;
            transaction.resume->notify();
        } else {
            begin_request(transaction);
        }
    }
}

void Protocol::begin_request(Transaction& transaction) {
    target_of(transaction).requesting = &transaction;
    target_of(transaction).serving.push_back(&transaction);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_time delay;
    const tlm::tlm_sync_enum status = peers_.target(transaction.journey.target)
                                          ->nb_transport_fw(*transaction.payload, phase, delay);
    if (status == tlm::TLM_COMPLETED) {
        answered(transaction, delay, true);
    } else if (status == tlm::TLM_UPDATED) {
        from_target(transaction.journey.target, *transaction.payload, phase, delay);
    }
}

void Protocol::request_taken(Transaction& transaction, const sc_time& delay) {
    agenda_.after(delay, [this, &transaction] {
        Target& target = target_of(transaction);
        if (target.requesting == &transaction) {
            target.requesting = nullptr;
            serve(target);
        }
    });
}

void Protocol::answered(Transaction& transaction, const sc_time& delay, bool completed) {
    std::erase(target_of(transaction).serving, &transaction);
    transaction.owes_end_of_response = !completed;
    request_taken(transaction, delay);
    agenda_.after(delay, [this, &transaction] { send_response(transaction); });
}

void Protocol::send_response(Transaction& transaction) {
    transaction.stage = Stage::responding;
    carrier_->carry(transaction, Leg::response);
    serve(target_of(transaction));
}

void Protocol::end_response(Transaction& transaction) {
    if (transaction.owes_end_of_response) {
        tlm::tlm_phase phase = tlm::END_RESP;
        sc_time delay;
        peers_.target(transaction.journey.target)
            ->nb_transport_fw(*transaction.payload, phase, delay);
    }
}

void Protocol::respond(Initiator& initiator) {
    // Closing waits for the agenda, so the window stays as it is during this loop.
    for (Transaction* const transaction : initiator.window) {
        const bool silent = transaction->resume != nullptr || transaction->abandoned;
        // Blocking calls return to different threads, so neither waits for the other.
        const auto comes_first = [transaction](const Transaction& earlier) {
            return earlier.stage != Stage::handed_back &&
                   (earlier.resume == nullptr || transaction->resume == nullptr);
        };
        if (transaction->stage != Stage::returned || (!silent && initiator.responding != nullptr) ||
            (transaction->region != nullptr && behind(*transaction, comes_first))) {
            continue;
        }
        transaction->stage = Stage::handed_back;
        peers_.hand_back(*transaction->payload, transaction->address);
        sc_time delay;
        if (transaction->resume != nullptr) {
            transaction->resume->notify();
        } else if (!silent) {
            initiator.responding = transaction;
            tlm::tlm_phase phase = tlm::BEGIN_RESP;
            if (peers_.initiator(transaction->journey.initiator)
                    ->nb_transport_bw(*transaction->payload, phase, delay) == tlm::TLM_ACCEPTED) {
                continue;
            }
        }
        agenda_.after(delay, [this, transaction] { close(*transaction); });
    }
}

void Protocol::close(Transaction& transaction) {
    Initiator& initiator = initiator_of(transaction);
    if (initiator.responding == &transaction) {
        initiator.responding = nullptr;
    }
    std::erase(initiator.window, &transaction);
    initiator.non_blocking -= transaction.resume == nullptr ? 1 : 0;
    if (transaction.holds_reference) {
        transaction.payload->release();
    }
    spare_.push_back(&transaction);
    respond(initiator);
    admit(initiator);
}

}  // namespace cubenoc
