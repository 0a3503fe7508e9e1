#include "tlm/carrier.hpp"

#include <algorithm>
#include <deque>

namespace cubenoc {
namespace {

class FlitCarrier final : public Carrier, public Observer {
public:
    FlitCarrier(Network& network, const ZeroLoad& zero_load, Agenda& agenda, Client& client)
        : network_(network), zero_load_(zero_load), agenda_(agenda), client_(client) {
        network.fabric().attach_owner(*this);
    }
    ~FlitCarrier() override { network_.fabric().detach(*this); }
    FlitCarrier(const FlitCarrier&) = delete;
    FlitCarrier& operator=(const FlitCarrier&) = delete;

    void carry(Transaction& transaction, Leg leg) override {
        pack(*transaction.payload, leg, transaction.message);
        ready_.push_back({&transaction, leg, zero_load_.next_edge(sc_core::sc_time_stamp())});
        network_.wake();
    }

    Cycle on_cycle(Cycle now) override {
        for (; !ready_.empty() && ready_.front().cycle <= now; ready_.pop_front()) {
            const Ready& ready = ready_.front();
            Message message = zero_load_.message(ready.transaction->journey, ready.leg);
            message.id = next_id_++;
            message.bytes = ready.transaction->message.size();
            message.data = ready.transaction->message.data();
            const MessageSlot slot = network_.fabric().send_as(*this, message);
            carried_.resize(std::max<std::size_t>(carried_.size(), slot + 1));
            carried_[slot] = ready.transaction;
        }
        return ready_.empty() ? kNever : ready_.front().cycle;
    }

    void on_injected(const Message& message, MessageSlot slot, Cycle /*now*/) override {
        tell<&Client::on_left>(message, slot);
    }

    void on_flit(const Arrival& arrival) override {
        sent_.resize(arrival.payload.size());
        write_payload(arrival.message, arrival.header.offset, sent_);
        carried_[arrival.slot]->damaged |= !std::ranges::equal(sent_, arrival.payload);
    }

    void on_delivered(const Message& message, MessageSlot slot, Cycle /*now*/) override {
        tell<&Client::on_arrived>(message, slot);
    }

private:
    struct Ready {
        Transaction* transaction;
        Leg leg;
        Cycle cycle;
    };

    template <void (Client::*kEvent)(Transaction&, Leg)>
    void tell(const Message& message, MessageSlot slot) {
        agenda_.after(sc_core::SC_ZERO_TIME,
                      [this, transaction = carried_[slot], leg = Leg{message.vnet}] {
                          (client_.*kEvent)(*transaction, leg);
                      });
    }

    Network& network_;
    const ZeroLoad& zero_load_;
    Agenda& agenda_;
    Client& client_;
    std::deque<Ready> ready_;
    /// By message slot.
    std::vector<Transaction*> carried_;
    std::vector<std::byte> sent_;
    std::uint32_t next_id_ = 0;
};

class ZeroLoadCarrier final : public Carrier {
public:
    ZeroLoadCarrier(ZeroLoad& zero_load, Agenda& agenda, Client& client)
        : zero_load_(zero_load), agenda_(agenda), client_(client) {}

    void carry(Transaction& transaction, Leg leg) override {
        const sc_core::sc_time now = sc_core::sc_time_stamp();
        const std::uint64_t bytes = message_bytes(*transaction.payload, leg);
        const Cycle last_leaves = zero_load_.next_edge(now) + zero_load_.flits(bytes) - 1;
        agenda_.after(zero_load_.time_of(last_leaves) - now,
                      [this, &transaction, leg] { client_.on_left(transaction, leg); });
        agenda_.after(zero_load_.arrival(transaction.journey, leg, bytes, now) - now,
                      [this, &transaction, leg] { client_.on_arrived(transaction, leg); });
    }

private:
    ZeroLoad& zero_load_;
    Agenda& agenda_;
    Client& client_;
};

}  // namespace

std::unique_ptr<Carrier> flit_carrier(Network& network, const ZeroLoad& zero_load, Agenda& agenda,
                                      Carrier::Client& client) {
    return std::make_unique<FlitCarrier>(network, zero_load, agenda, client);
}

std::unique_ptr<Carrier> zero_load_carrier(ZeroLoad& zero_load, Agenda& agenda,
                                           Carrier::Client& client) {
    return std::make_unique<ZeroLoadCarrier>(zero_load, agenda, client);
}

}  // namespace cubenoc
