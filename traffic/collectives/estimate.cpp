#include "traffic/collectives/estimate.hpp"

#include <cubenoc/message.hpp>

#include "hw/analysis/paths.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/design/rates.hpp"
#include "traffic/schedule/dependencies.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/progress.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace cubenoc {
namespace {

/// Routers before a slow link are simulated while they wait. So many cycles cost as much as a flit.
constexpr double kWaitsOfACrossing = 4;

/// When each rank has each chunk.
class ChunkTimes {
public:
    explicit ChunkTimes(const Schedule& schedule) : schedule_(schedule), position_(schedule.ranks) {
        std::size_t places = 0;
        for (const Collective& collective : schedule.collectives) {
            const std::uint32_t chunks = chunk_count(collective, schedule.ranks);
            // A chunk with one receiver and one source is in one place at a time.
            const bool travels_alone = collective.kind == CollectiveKind::alltoall ||
                                       collective.kind == CollectiveKind::scatter ||
                                       collective.kind == CollectiveKind::gather;
            tables_.push_back({places, travels_alone ? 0 : chunks});
            places += std::size_t{chunks} *
                      (travels_alone ? 1 : member_count(collective, schedule.ranks));
            for (std::uint32_t member = 0; member < member_count(collective, schedule.ranks);
                 ++member) {
                position_[collective.members.empty() ? member : index(collective.members[member])] =
                    member;
            }
        }
        times_.resize(places);
    }

    /// Calls `visit(run, times)` for each run of the transfer, with the times of all chunks at
    /// `rank`.
    template <class Visit>
    void each_run(const Transfer& transfer, Rank rank, Visit visit) {
        const Table& table = tables_[transfer.collective];
        float* const row =
            &times_[table.first + std::size_t{table.stride} * position_[index(rank)]];
        visit(ChunkRun{transfer.chunk, transfer.count}, row);
        for (const ChunkRun& run : more_chunks(schedule_, transfer)) {
            visit(run, row);
        }
    }

private:
    struct Table {
        std::size_t first;
        std::uint32_t stride;
    };

    const Schedule& schedule_;
    std::vector<Table> tables_;
    /// Of each rank in its group.
    std::vector<std::uint32_t> position_;
    std::vector<float> times_;
};

/// Times are never negative, so they compare as their bits do, and that loop runs on vectors.
float latest(std::span<const float> times) {
    std::int32_t bits = 0;
    for (const float time : times) {
        bits = std::max(bits, std::bit_cast<std::int32_t>(time));
    }
    return std::bit_cast<float>(bits);
}

/// The links between two cores. It remembers them, as most schedules use a few pairs again and
/// again.
class Ways {
public:
    struct Link {
        /// Both directions of a half-duplex link have the same.
        std::uint32_t channel = 0;
        unsigned lanes = 1;
        Cycle crossing_cycles = 0;
        /// By the link's rate, and by its credit loop too.
        double cycles_per_flit = 1;
        double sustained_cycles_per_flit = 1;
    };

    explicit Ways(const Design& design) : design_(design), links_(design.topology->channels()) {
        const Topology& topology = *design.topology;
        for (std::uint32_t channel = 0; channel < links_.size(); ++channel) {
            if (const PortId port = topology.port_of(channel); topology.peer(port)) {
                const LinkParameters link = topology.link(port);
                links_[channel] = {shared_channel(topology, port), link.lanes,
                                   crossing_cycles(link), link_rate(link).cycles_per_flit(),
                                   sustained_cycles_per_flit(design, link)};
            }
        }
    }

    /// Their channels, until the next call.
    std::span<const std::uint32_t> between(CoreId from, CoreId to) {
        constexpr std::size_t kMostRemembered = 1U << 16U;
        if (known_.size() >= kMostRemembered) {
            known_.clear();
            channels_.clear();
        }
        const Topology& topology = *design_.topology;
        const auto [found, added] =
            known_.try_emplace(std::uint64_t{index(from)} << 32U | index(to),
                               Slice{static_cast<std::uint32_t>(channels_.size())});
        if (added) {
            for (const PortId port :
                 path(design_, from, to, {.intermediate = topology.router_of(to)})) {
                channels_.push_back(topology.channel(port));
                ++found->second.size;
            }
        }
        return pool_items(channels_, found->second);
    }

    const Link& link(std::uint32_t channel) const { return links_[channel]; }

private:
    const Design& design_;
    std::vector<Link> links_;
    std::unordered_map<std::uint64_t, Slice> known_;
    std::vector<std::uint32_t> channels_;
};

/// A port, link or adder that serves one message at a time.
struct Server {
    double free = 0;
    double busy_cycles = 0;
    /// Its latest message.
    std::uint32_t step = kMaxSteps;
    std::uint32_t users = 0;
};

class Estimator {
public:
    Estimator(const Schedule& schedule, const Design& design, const Mapping& mapping)
        : schedule_(schedule),
          design_(design),
          topology_(*design.topology),
          mapping_(mapping),
          chunks_(schedule),
          channels_(topology_.channels()),
          injection_(topology_.channels()),
          beside_(topology_.cores()),
          adders_(schedule.ranks) {}

    Estimate run() {
        const Lists steps = transfers_by_step(schedule_);
        for (std::uint32_t step = 0; step < steps.keys(); ++step) {
            run_step(steps[step]);
        }
        total_.contended /= std::max(flits_, 1.0);
        return total_;
    }

private:
    void run_step(std::span<const TransferId> transfers) {
        const double barrier = schedule_.sync == Sync::barrier ? total_.cycles : 0;
        std::vector<float> done;
        for (const TransferId id : transfers) {
            done.push_back(static_cast<float>(completion(schedule_.transfers[id], barrier)));
            progress_.advance();
        }
        for (std::size_t number = 0; number < done.size(); ++number) {
            deliver(schedule_.transfers[transfers[number]], done[number]);
        }
    }

    void deliver(const Transfer& transfer, float done) {
        total_.cycles = std::max<double>(total_.cycles, done);
        chunks_.each_run(transfer, transfer.dst, [&](const ChunkRun& run, float* times) {
            for (float& time : std::span(times + run.chunk, run.count)) {
                time = std::max(time, done);
            }
        });
    }

    double completion(const Transfer& transfer, double ready) {
        std::uint64_t bytes = 0;
        chunks_.each_run(transfer, transfer.src, [&](const ChunkRun& run, const float* times) {
            bytes += chunk_bytes(schedule_.collectives[transfer.collective], schedule_.ranks,
                                 run.chunk, run.count);
            ready = std::max<double>(ready, latest({times + run.chunk, run.count}));
        });
        const auto flits = static_cast<double>(flits_for(bytes, topology_.link().flit_bytes));
        const double arrived = transfer.tree == kNoTree ? arrival(transfer, ready, flits)
                                                        : injection_on_tree(transfer, ready, flits);
        const std::uint32_t rate = schedule_.costs.reduce_bytes_per_cycle;
        if (transfer.op != Op::reduce || rate == 0) {
            return arrived;
        }
        return occupy(adders_[index(transfer.dst)], arrived, static_cast<double>(bytes) / rate);
    }

    /// Returns when it is free again.
    double occupy(Server& server, double from, double cycles) {
        server.busy_cycles += cycles;
        total_.busiest_cycles = std::max(total_.busiest_cycles, server.busy_cycles);
        return server.free = std::max(server.free, from) + cycles;
    }

    /// When the tail of a message has passed `server`, if its head comes at `head`.
    double serve(Server& server, const Transfer& transfer, double head, double cycles,
                 unsigned lanes = 1) {
        server.users = server.step == transfer.step ? server.users + 1 : 1;
        server.step = transfer.step;
        met_another_ = met_another_ || server.users > lanes;
        return occupy(server, head, cycles / lanes);
    }

    /// An interface sends one packet at a time. With another VC for the next, it need not wait for
    /// the credits of a packet's last flits.
    double injection_cycles_a_flit() const {
        const RouterParameters& router = design_.router;
        const double loop_cycles = credit_loop(router, 0);
        const unsigned waits = (design_.packet_flits - 1) / router.buffer_flits;
        return std::max({loop_cycles / (router.vcs * router.buffer_flits),
                         waits * loop_cycles / design_.packet_flits, port_cycles_a_flit_});
    }

    double arrival(const Transfer& transfer, double ready, double flits) {
        const CoreId from = mapping_[index(transfer.src)];
        const CoreId to = mapping_[index(transfer.dst)];
        const double start_cycles = schedule_.costs.start_cycles;
        flits_ += flits;
        total_.crossings += flits;
        total_.least_crossings += 1;
        if (topology_.node().shared && topology_.router_of(from) == topology_.router_of(to)) {
            return serve(beside_[index(to)], transfer, ready + start_cycles, flits) + 2;
        }
        const auto port = [&](CoreId core, unsigned number) {
            return topology_.channel(topology_.core_port(core, number == kAny ? 0 : number));
        };
        const double sending = flits * injection_cycles_a_flit();
        // All times are as at the source; the way's latency is added at the end.
        double tail = serve(injection_[port(from, transfer.src_port)], transfer, ready,
                            start_cycles + sending);
        const double head = tail - sending;
        met_another_ = false;
        const std::span<const std::uint32_t> links = ways_.between(from, to);
        Cycle link_cycles = 0;
        double slowest = port_cycles_a_flit_;
        for (const std::uint32_t channel : links) {
            const Ways::Link& link = ways_.link(channel);
            link_cycles += link.crossing_cycles;
            slowest = std::max(slowest, link.cycles_per_flit);
            tail = std::max(tail, serve(channels_[link.channel], transfer, head,
                                        flits * link.sustained_cycles_per_flit, link.lanes));
        }
        tail = std::max(tail, serve(channels_[port(to, transfer.dst_port)], transfer, head,
                                    flits * port_cycles_a_flit_));
        const double crossings =
            static_cast<double>(links.size()) * std::max(1.0, slowest / kWaitsOfACrossing);
        total_.crossings += flits * crossings;
        total_.least_crossings += crossings;
        total_.contended += met_another_ ? flits : 0;
        return tail - 1 +
               static_cast<double>(lone_latency(
                   design_.router.stages, static_cast<unsigned>(links.size()), link_cycles, 1));
    }

    /// Only the source's port is counted; an algorithm with trees has an estimate of its own.
    double injection_on_tree(const Transfer& transfer, double ready, double flits) {
        const double routers = 2.0 + transfer.more_dsts.size;
        flits_ += flits;
        total_.crossings += flits * routers;
        total_.least_crossings += routers;
        const PortId port =
            topology_.core_port(mapping_[index(transfer.src)], schedule_.trees[transfer.tree].port);
        return topology_.node().shared ? ready + flits
                                       : occupy(injection_[topology_.channel(port)], ready,
                                                flits * port_cycles_a_flit_);
    }

    const Schedule& schedule_;
    const Design& design_;
    const Topology& topology_;
    const Mapping& mapping_;
    const double port_cycles_a_flit_ = core_port_rate(topology_).cycles_per_flit();
    ChunkTimes chunks_;
    std::vector<Server> channels_;
    std::vector<Server> injection_;
    std::vector<Server> beside_;
    std::vector<Server> adders_;
    Ways ways_{design_};
    TaskProgress progress_{"Estimating an algorithm", schedule_.transfers.size()};
    Estimate total_;
    double flits_ = 0;
    bool met_another_ = false;
};

}  // namespace

Estimate estimate(const Schedule& schedule, const Design& design, const Mapping& mapping) {
    return Estimator(schedule, design, mapping).run();
}

}  // namespace cubenoc
