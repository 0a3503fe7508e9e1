#include <cubenoc/player.hpp>

#include "hw/base/arithmetic.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/buffers.hpp"
#include "traffic/schedule/history.hpp"
#include "traffic/schedule/outlets.hpp"
#include "traffic/schedule/pools.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace cubenoc {

class Player::Engine final : public Observer, public History {
public:
    Engine(Plan plan, Fabric& fabric, PlayerOptions options)
        : plan_(std::move(plan)),
          parts_(plan_.parts()),
          schedule_(parts_.schedule),
          topology_(*parts_.design.topology),
          fabric_(fabric),
          options_(std::move(options)),
          outlets_(parts_) {
        if (options_.data && !parts_.flow.moves.empty()) {
            buffers_.emplace(parts_);
        }
        restart({});
        held_ = options_.held;
        fabric_.attach_owner(*this);
    }
    ~Engine() override { fabric_.detach(*this); }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    void restart(std::span<const Cycle> extra_delays) {
        const std::size_t transfers = schedule_.transfers.size();
        if (!extra_delays.empty() && extra_delays.size() != transfers) {
            refuse("{} extra delays for {} transfers", extra_delays.size(), transfers);
        }
        disown_messages();
        extra_delays_.assign(extra_delays.begin(), extra_delays.end());
        times_.assign(transfers, {});
        passages_.assign(transfers, {});
        last_.reset();
        waits_ = parts_.flow.graph.waits;
        events_ = {};
        outlets_.reset();
        reducer_free_.assign(schedule_.ranks, 0);
        arrived_.assign(buffers_ ? transfers : 0, {});
        done_ = 0;
        last_done_ = 0;
        origin_ = 0;
        if (buffers_) {
            buffers_->reset();
        }
        release_first_nodes();
    }

    Cycle start_now() {
        if (!std::exchange(held_, false)) {
            if (done_ < times_.size()) {
                throw std::logic_error("a player cannot start again before it has finished");
            }
            in_flight_.clear();
            restart({});
        }
        origin_ = fabric_.now();
        return on_cycle(origin_);
    }

    void on_injected(const Message& /*message*/, MessageSlot slot, Cycle /*now*/) override {
        const TransferId id = in_flight_[slot].transfer;
        if (is_multicast(id) ? --multicasts_[id].queued == 0 : !bypasses(id)) {
            outlets_.vacate(id);
        }
    }

    void on_flit(const Arrival& arrival) override {
        if (arrival.header.offset == 0) {
            in_flight_[arrival.slot].head_injected = arrival.injected - origin_;
        }
        if (buffers_) {
            read_payload(arrival,
                         std::as_writable_bytes(std::span(in_flight_[arrival.slot].received)));
        }
    }

    void on_delivered(const Message& delivered, MessageSlot slot, Cycle now) override {
        InFlight& message = in_flight_[slot];
        const TransferId id = message.transfer;
        // The order of a cycle's arrivals must not decide between two receivers.
        if (Passage& passage = passages_[id];
            passage.arrived != now - origin_ || delivered.destination > passage.receiver) {
            passage = {message.head_injected, now - origin_, delivered.destination,
                       passage.released_by};
        }
        if (is_multicast(id)) {
            if (const Buffers::Words words = std::move(message.received); !words.empty()) {
                std::ranges::copy(words, &arrived_[id][message.receiver * words.size()]);
            }
            if (--multicasts_[id].under_way > 0) {
                return;
            }
            multicasts_.erase(id);
        } else if (buffers_) {
            arrived_[id] = std::move(message.received);
        }
        events_.push({now - origin_, Stage::arrive, id});
    }

    Cycle on_cycle(Cycle fabric_cycle) override {
        if (held_) {
            return kNever;
        }
        const Cycle now = fabric_cycle - origin_;
        while (!events_.empty() && events_.top().cycle <= now) {
            const Event event = events_.top();
            events_.pop();
            handle(event, now);
        }
        if (!options_.gate || options_.gate(fabric_cycle)) {
            outlets_.serve([&](TransferId id) { take_up(id, now); });
        } else if (outlets_.may_have_work()) {
            return fabric_cycle + 1;
        }
        return events_.empty() ? kNever : origin_ + events_.top().cycle;
    }

    const Passage& passage(TransferId id) const override { return passages_[id]; }
    Message message(TransferId id) const override { return message_of(id, {}); }
    std::span<const TransferId> sum_of(TransferId id) const override {
        const TreeUse& trees = parts_.flow.trees;
        return schedule_.transfers[id].op == Op::combine ? trees.sums[trees.sum_of[id]]
                                                         : std::span<const TransferId>();
    }
    std::optional<TransferId> last() const override { return last_; }

    const Plan::Parts& parts() const { return parts_; }
    const std::vector<TransferTimes>& times() const { return times_; }
    std::uint32_t done() const { return done_; }
    Cycle last_done() const { return last_done_; }
    const std::optional<Buffers>& buffers() const { return buffers_; }

private:
    /// What happens to a transfer, in the order in which one cycle handles it.
    enum class Stage : std::uint8_t { arrive, finish, start, launch };

    /// Their total order makes a run independent of the order in which the fabric reports arrivals.
    struct Event {
        Cycle cycle;
        Stage stage;
        TransferId transfer;
        bool operator>(const Event& other) const {
            return std::tie(cycle, stage, transfer) >
                   std::tie(other.cycle, other.stage, other.transfer);
        }
    };

    struct InFlight {
        TransferId transfer = 0;
        Buffers::Words sent;
        Buffers::Words received;
        /// Of a multicast: the position among its destinations.
        std::uint32_t receiver = 0;
        Cycle head_injected = kNever;
    };

    /// A multicast is a message for each destination.
    struct Multicast {
        Buffers::Words sent;
        std::size_t queued = 0;
        std::size_t under_way = 0;
    };

    /// A restart without a reset of the fabric leaves messages in it that belong to no transfer.
    void disown_messages() {
        if (!in_flight_.empty() && fabric_.messages_in_flight() > 0) {
            fabric_.detach(*this);
            fabric_.attach_owner(*this);
        }
        in_flight_.clear();
        multicasts_.clear();
    }

    CoreId core_of(Rank rank) const { return parts_.mapping[index(rank)]; }
    bool is_multicast(TransferId id) const { return schedule_.transfers[id].more_dsts.size > 0; }

    /// It goes beside a shared port, and so needs no outlet.
    bool bypasses(TransferId id) const {
        const Transfer& transfer = schedule_.transfers[id];
        return share_port(topology_, core_of(transfer.src), core_of(transfer.dst)) &&
               !is_multicast(id) && parts_.tree(id) == kNoTree;
    }

    void release_first_nodes() {
        // Each node gets one more wait, which its step's barrier or this loop takes away.
        for (std::uint32_t& waits : waits_) {
            ++waits;
        }
        const bool barrier = schedule_.sync == Sync::barrier;
        for (WaitNode node = barrier ? schedule_.transfers.size() : 0; node < waits_.size();
             ++node) {
            release(node, 0);
        }
        next_step_ = 0;
        left_in_step_ = 0;
        if (barrier) {
            open_next_step(0);
        }
    }

    void open_next_step(Cycle now) {
        while (left_in_step_ == 0 && next_step_ < parts_.steps.keys()) {
            for (const TransferId id : parts_.steps[next_step_++]) {
                ++left_in_step_;
                release(id, now);
            }
        }
    }

    /// One of the things that `first` waits for has happened.
    void release(WaitNode first, Cycle now) {
        released_.push_back(first);
        while (!released_.empty()) {
            const WaitNode node = released_.back();
            released_.pop_back();
            if (--waits_[node] > 0) {
                continue;
            }
            if (node < times_.size()) {
                const Transfer& transfer = schedule_.transfers[node];
                passages_[node].released_by = last_;
                const Cycle extra = extra_delays_.empty() ? 0 : extra_delays_[node];
                events_.push({std::max(now, transfer.cycle) + transfer.delay_cycles + extra,
                              Stage::start, node});
                continue;
            }
            if (buffers_) {
                buffers_->complete(node - times_.size());
            }
            const std::span<const WaitNode> followers = parts_.flow.graph.followers[node];
            released_.insert(released_.end(), followers.begin(), followers.end());
        }
    }

    void handle(const Event& event, Cycle now) {
        switch (event.stage) {
            case Stage::start:
                return start(event.transfer, now);
            case Stage::launch:
                return launch(event.transfer);
            case Stage::arrive:
                return arrive(event.transfer, now);
            case Stage::finish:
                return finish(event.transfer, now);
        }
    }

    void start(TransferId id, Cycle now) {
        const Transfer& transfer = schedule_.transfers[id];
        times_[id].start = now;
        if (!is_message(transfer)) {
            times_[id].sent = now;
            if (buffers_) {
                arrived_[id] = buffers_->pack(id);
            }
            arrive(id, now);
            return;
        }
        if (bypasses(id)) {
            take_up(id, now);
            return;
        }
        outlets_.enqueue(id);
    }

    void take_up(TransferId id, Cycle now) {
        times_[id].sent = now;
        if (schedule_.costs.start_cycles == 0) {
            launch(id);
        } else {
            events_.push({now + schedule_.costs.start_cycles, Stage::launch, id});
        }
    }

    Message message_of(TransferId id, const Buffers::Words& sent) const {
        const Transfer& transfer = schedule_.transfers[id];
        const Draws draws = routing_draws(plan_, id, options_.seed);
        const PortPair ports = parts_.resources.ports[id];
        const auto named = [](std::uint8_t port) {
            return port == kAny ? std::nullopt : std::optional(port);
        };
        const bool combines = transfer.op == Op::combine;
        return {.id = id,
                .source = core_of(transfer.src),
                .destination = core_of(transfer.dst),
                .bytes = parts_.bytes[id],
                .data = std::as_bytes(std::span(sent)).data(),
                .created = origin_ + times_[id].start,
                .vnet = transfer.vnet,
                .ties = draws.ties,
                .intermediate = draws.intermediate,
                .injection_port = is_multicast(id) ? named(ports.src) : outlets_.port_of(id),
                .ejection_port = named(ports.dst),
                .route = plan_.route(id),
                .stream = static_cast<std::uint16_t>(options_.stream + transfer.stream),
                .packet_flits =
                    transfer.packet_flits == 0 ? options_.packet_flits : transfer.packet_flits,
                .tree = parts_.tree(id),
                .operation = combines ? TreeOperation::sum : TreeOperation::multicast,
                .to_root = combines && goes_to_root(schedule_, parts_.flow.trees, id)};
    }

    void launch(TransferId id) {
        const Transfer& transfer = schedule_.transfers[id];
        Buffers::Words sent =
            buffers_ && transfer.op != Op::send ? buffers_->pack(id) : Buffers::Words();
        const Message message = message_of(id, sent);
        const std::size_t words = sent.size();
        if (!is_multicast(id)) {
            const bool silent = message.to_root && transfer.src != transfer.dst;
            return track(fabric_.send_as(*this, message),
                         {id, std::move(sent), Buffers::Words(silent ? 0 : words)});
        }
        Mapping cores;
        each_destination(schedule_, transfer, [&](Rank rank) { cores.push_back(core_of(rank)); });
        multicasts_[id] = {std::move(sent), cores.size(), cores.size()};
        if (buffers_) {
            arrived_[id].resize(words * cores.size());
        }
        for (std::uint32_t receiver = 0;
             const MessageSlot slot : fabric_.multicast(*this, message, cores)) {
            track(slot, {id, {}, Buffers::Words(words), receiver++});
        }
    }

    void track(MessageSlot slot, InFlight message) {
        in_flight_.resize(std::max<std::size_t>(in_flight_.size(), slot + 1));
        in_flight_[slot] = std::move(message);
    }

    void arrive(TransferId id, Cycle now) {
        const Transfer& transfer = schedule_.transfers[id];
        const std::uint32_t rate = schedule_.costs.reduce_bytes_per_cycle;
        if (transfer.op != Op::reduce || rate == 0) {
            finish(id, now);
            return;
        }
        Cycle done = now;
        each_destination(schedule_, transfer, [&](Rank rank) {
            Cycle& free = reducer_free_[index(rank)];
            free = std::max(free, now) + ceil_div(parts_.bytes[id], rate);
            done = std::max(done, free);
        });
        events_.push({done, Stage::finish, id});
    }

    void finish(TransferId id, Cycle now) {
        times_[id].done = last_done_ = now;
        last_ = id;
        ++done_;
        if (buffers_) {
            buffers_->unpack(id, std::move(arrived_[id]));
        }
        for (const WaitNode follower : parts_.flow.graph.followers[id]) {
            release(follower, now);
        }
        if (schedule_.sync == Sync::barrier) {
            --left_in_step_;
            open_next_step(now);
        }
    }

    Plan plan_;
    const Plan::Parts& parts_;
    const Schedule& schedule_;
    const Topology& topology_;
    Fabric& fabric_;
    PlayerOptions options_;
    Outlets outlets_;
    std::optional<Buffers> buffers_;

    /// By transfer.
    std::vector<Cycle> extra_delays_;
    std::vector<TransferTimes> times_;
    std::vector<Passage> passages_;
    std::vector<Buffers::Words> arrived_;
    /// By node.
    std::vector<std::uint32_t> waits_;
    /// By rank.
    std::vector<Cycle> reducer_free_;
    /// By message slot.
    std::vector<InFlight> in_flight_;
    std::unordered_map<TransferId, Multicast> multicasts_;

    LeastFirst<Event> events_;
    std::vector<WaitNode> released_;
    std::uint32_t next_step_ = 0;
    std::uint32_t left_in_step_ = 0;
    std::uint32_t done_ = 0;
    std::optional<TransferId> last_;
    Cycle last_done_ = 0;
    bool held_ = false;
    /// The fabric's cycle that is the schedule's cycle 0. All other times here count from it.
    Cycle origin_ = 0;
};

Player::Player(Plan plan, Fabric& fabric, PlayerOptions options)
    : engine_(std::make_unique<Engine>(std::move(plan), fabric, std::move(options))) {}

Player::~Player() = default;

void Player::restart(std::span<const Cycle> extra_delays) { engine_->restart(extra_delays); }
Cycle Player::start_now() { return engine_->start_now(); }
bool Player::finished() const { return transfers_done() == times().size(); }
std::uint32_t Player::transfers_done() const { return engine_->done(); }
Cycle Player::cycles() const { return engine_->last_done(); }
const std::vector<TransferTimes>& Player::times() const { return engine_->times(); }

const Player::History& Player::history() const { return *engine_; }

std::vector<Cycle> Player::step_done() const {
    const Lists& steps = engine_->parts().steps;
    std::vector<Cycle> done(steps.keys());
    for (std::uint32_t step = 0; step < steps.keys(); ++step) {
        // A step without transfers ends with the one before it.
        done[step] = steps[step].empty() && step > 0 ? done[step - 1] : 0;
        for (const TransferId id : steps[step]) {
            done[step] = std::max(done[step], times()[id].done);
        }
    }
    return done;
}

bool Player::verified() const {
    const bool moved_data = engine_->buffers() || engine_->parts().flow.moves.empty();
    return finished() && moved_data && wrong_data().empty();
}

const std::string& Player::wrong_data() const {
    static const std::string none;
    return engine_->buffers() ? engine_->buffers()->wrong_data() : none;
}

}  // namespace cubenoc
