#include "traffic/steps/rounds.hpp"

#include "traffic/steps/quotas.hpp"
#include "traffic/steps/tokens.hpp"

#include <utility>

namespace cubenoc::steps {

namespace {

struct Delivery {
    std::uint32_t token = 0;
    std::uint32_t sender = 0;
    std::uint32_t route = 0;
    /// While a chain of swaps is looked for: it has been tried.
    bool tried = false;
};

/// A round is filled in these stages, the most valuable deliveries first.
enum class Stage : std::uint8_t { new_within_quota, new_to_node, any };

struct Receiver {
    std::uint32_t rank = 0;
    std::vector<std::uint32_t> local;
    std::vector<std::uint32_t> remote;
    /// In this stage, the senders that may still have something; the next is last.
    std::vector<std::uint32_t> open;
    std::vector<Delivery> incoming;
};

class Rounds {
public:
    Rounds(FoldedProblem& folded, Random& random, Effort& effort)
        : folded_(folded),
          problem_(folded.problem()),
          random_(random),
          effort_(effort),
          tokens_(folded),
          choices_(folded.needs()) {
        for (const std::uint32_t rank : folded.receivers()) {
            const auto distance = neighbour_distances(problem_, problem_.router_of[rank]);
            Receiver& receiver = receivers_.emplace_back(Receiver{rank});
            for (std::uint32_t other = 0; other < problem_.ranks(); ++other) {
                const std::uint32_t links = distance[problem_.router_of[other]];
                if (other != rank && links != kNone) {
                    (links == 0 ? receiver.local : receiver.remote).push_back(other);
                }
            }
        }
        // Under a symmetry, a link's orbit already settles which way it points.
        if (problem_.half_duplex && folded.symmetry().size() == 1 &&
            nodes(problem_).size() == problem_.routers()) {
            quotas_.emplace_back(problem_);
        }
    }

    std::optional<Choices> run(std::uint32_t target, std::uint64_t work) {
        const std::uint64_t deadline = effort_.deadline(work);
        while (target_ < target) {
            add_round();
        }
        for (std::uint32_t failures = 0; met_.size() < choices_.size();) {
            if (on_course()) {
                if (!play_round()) {
                    return std::nullopt;
                }
            } else if (round() > 0 && effort_.spent() < deadline) {
                const std::uint32_t depth = std::min(round(), 3 + failures++ / 2);
                take_back(1 + random_.below(depth));
            } else {
                add_round();
            }
        }
        return std::move(choices_);
    }

private:
    std::uint32_t round() const { return static_cast<std::uint32_t>(round_starts_.size()); }

    void add_round() {
        ++target_;
        if (!quotas_.empty()) {
            quotas_.back().add_round();
        }
    }

    bool on_course() {
        const std::uint64_t left = target_ - round();
        const bool enough = std::ranges::all_of(receivers_, [&](const Receiver& receiver) {
            const std::uint32_t router = problem_.router_of[receiver.rank];
            return tokens_.lacking(receiver.rank) <= left * problem_.ports &&
                   tokens_.nodes_lacking()[router] <= left * node_capacity(problem_, router);
        });
        return enough && (quotas_.empty() || quotas_.back().settle(tokens_.nodes_lacking()));
    }

    void take_back(std::uint32_t rounds) {
        const std::uint32_t kept = round() - rounds;
        for (; met_.size() > round_starts_[kept]; met_.pop_back()) {
            tokens_.revoke(folded_.need(met_.back()));
        }
        round_starts_.resize(kept);
        if (!quotas_.empty()) {
            quotas_.resize(kept + 1, Quotas(problem_));
        }
    }

    /// False if nothing could be sent.
    bool play_round() {
        load_.assign(folded_.resources(), 0);
        random_.shuffle(receivers_);
        std::ranges::stable_sort(receivers_, std::greater{}, [&](const Receiver& receiver) {
            return tokens_.lacking(receiver.rank);
        });
        if (!quotas_.empty()) {
            quotas_.push_back(quotas_.back());
            pointing_ = quotas_.back().draw_round(random_);
            fill(Stage::new_within_quota);
        }
        fill(Stage::new_to_node);
        fill(Stage::any);
        const std::size_t start = met_.size();
        for (Receiver& receiver : receivers_) {
            for (const Delivery& delivery : receiver.incoming) {
                tokens_.arrive({receiver.rank, delivery.token});
                met_.push_back(folded_.number(receiver.rank, delivery.token));
                choices_[met_.back()] = {round(), delivery.sender, delivery.route};
            }
            receiver.incoming.clear();
        }
        round_starts_.push_back(start);
        effort_.spend(8 * std::exchange(looked_at_, 0) +
                      32 * (met_.size() - start) * folded_.symmetry().size());
        return met_.size() > start;
    }

    /// The receivers take turns, one delivery each, so that the senders' ports are shared fairly.
    void fill(Stage stage) {
        for (Receiver& receiver : receivers_) {
            receiver.open.clear();
            if (has_room(folded_.receiving(receiver.rank))) {
                random_.shuffle(receiver.remote);
                random_.shuffle(receiver.local);
                receiver.open = receiver.remote;
                if (stage == Stage::any) {
                    std::ranges::copy(receiver.local, std::back_inserter(receiver.open));
                }
            }
            looked_at_ += 8 + receiver.open.size();
        }
        for (bool gained = true; gained;) {
            gained = false;
            for (Receiver& receiver : receivers_) {
                gained = receive_one(receiver, stage) || gained;
            }
        }
    }

    bool receive_one(Receiver& receiver, Stage stage) {
        auto& open = receiver.open;
        for (; !open.empty() && has_room(folded_.receiving(receiver.rank)); open.pop_back()) {
            const Choice choice{round(), open.back(),
                                free_route(open.back(), receiver.rank, stage)};
            if (choice.route == kNone) {
                continue;
            }
            for (Delivery& delivery : receiver.incoming) {
                delivery.tried = false;
            }
            const std::uint32_t token = claim(receiver, choice.sender, stage != Stage::any);
            if (token == kNone) {
                continue;
            }
            receiver.incoming.push_back({token, choice.sender, choice.route});
            folded_.for_each_use(receiver.rank, choice,
                                 [&](Use use) { load_[use.resource] += use.amount; });
            if (stage == Stage::new_within_quota) {
                --pointing_[folded_.arcs(choice.route)[0]];
            }
            std::rotate(open.begin(), open.end() - 1, open.end());
            return true;
        }
        return false;
    }

    /// A token for `sender` to bring. It may take over one that another sender can replace.
    std::uint32_t claim(Receiver& receiver, std::uint32_t sender, bool new_to_node) {
        const std::uint32_t token =
            tokens_.best_offer(sender, receiver.rank, new_to_node, random_, looked_at_);
        if (token != kNone) {
            tokens_.promise({receiver.rank, token});
            return token;
        }
        for (Delivery& other : receiver.incoming) {
            if (!other.tried && tokens_.holds(sender, other.token)) {
                other.tried = true;
                const std::uint32_t instead = claim(receiver, other.sender, new_to_node);
                if (instead != kNone) {
                    return std::exchange(other.token, instead);
                }
            }
        }
        return kNone;
    }

    bool has_room(Use use) const {
        return load_[use.resource] + use.amount <= folded_.capacity(use.resource);
    }

    std::uint32_t free_route(std::uint32_t sender, std::uint32_t rank, Stage stage) {
        if (!has_room(folded_.sending(sender))) {
            return kNone;
        }
        const Slice routes = folded_.routes(sender, rank);
        looked_at_ += 8 + routes.size;
        for (std::uint32_t route = routes.first; route < routes.first + routes.size; ++route) {
            if (std::ranges::all_of(folded_.uses(route), [&](Use use) { return has_room(use); }) &&
                (stage != Stage::new_within_quota || pointing_[folded_.arcs(route)[0]] > 0)) {
                return route;
            }
        }
        return kNone;
    }

    FoldedProblem& folded_;
    const Problem& problem_;
    Random& random_;
    Effort& effort_;
    Tokens tokens_;
    std::vector<Receiver> receivers_;
    std::uint32_t target_ = 0;
    Choices choices_;
    /// The needs met so far, in order, and where each round's begin.
    std::vector<std::uint32_t> met_;
    std::vector<std::size_t> round_starts_;
    /// As they were before each round and are now; empty where links need none.
    std::vector<Quotas> quotas_;
    /// Of this round: each resource's load, and the unused lanes that point along each arc.
    std::vector<std::uint32_t> load_;
    std::vector<std::uint32_t> pointing_;
    std::uint64_t looked_at_ = 0;
};

}  // namespace

std::optional<Choices> gossip_rounds(FoldedProblem& folded, std::uint32_t target,
                                     std::uint64_t work, Random& random, Effort& effort) {
    return Rounds(folded, random, effort).run(target, work);
}

}  // namespace cubenoc::steps
