// The transfers are listed as a wavefront: segment s crosses level l in step s + l. A port then
// prefers the data that has been under way longest.
#include "traffic/trees/pipeline.hpp"

#include <map>

#include "hw/design/rates.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/trees/ports.hpp"

namespace cubenoc::trees {
namespace {

/// A message is under way for its latency and, with its waits at the ports, about so many times
/// the time in which it is sent.
constexpr double kSendingsOfARoundTrip = 4;

/// Limits the messages that are under way together. Without that, data that is ready early fills
/// the buffers towards a busy peer, and blocks the port for the other peers.
class Window {
public:
    explicit Window(std::size_t messages) : messages_(messages) {}

    /// What the next message must wait for.
    std::span<const TransferId> awaited() const {
        return sent_.size() < messages_ ? std::span<const TransferId>()
                                        : std::span(&sent_[sent_.size() - messages_], 1);
    }
    void note(TransferId transfer) { sent_.push_back(transfer); }

private:
    std::size_t messages_;
    std::vector<TransferId> sent_;
};

class Pipeline {
public:
    Pipeline(const Request& request, const Packing& packing, std::uint32_t segments)
        : request_(request),
          packing_(packing),
          segments_(segments),
          chunks_(static_cast<std::uint32_t>(packing.trees.size()) / passes(request) * segments) {
        std::uint32_t first_step = 0;
        for (std::uint32_t number = 0; number < packing.trees.size(); ++number) {
            first_step =
                add_edges(packing.trees[number], number / passes(request) * segments, first_step);
        }
        const Topology& topology = request.topology();
        const double room = packing.load_cycles / core_port_rate(topology).cycles_per_flit();
        name_ports(edges_, topology.node().ports, static_cast<std::size_t>(std::lround(room)));
        if (packing.most_peers > topology.node().ports) {
            open_windows();
        }
    }

    Generated generate() {
        Generated generated = Builder(request_, chunks_).finish();
        generated.schedule.transfers.reserve(edges_.size() * segments_);
        std::vector<std::vector<std::uint32_t>> by_level(passes(request_) *
                                                         std::size_t{packing_.depth});
        for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
            by_level[edges_[edge].step].push_back(edge);
        }
        const auto levels = static_cast<std::uint32_t>(by_level.size());
        for (std::uint32_t step = 0; step + 1 < levels + segments_; ++step) {
            for (std::uint32_t segment = step < levels ? 0 : step + 1 - levels;
                 segment < segments_ && segment <= step; ++segment) {
                for (const std::uint32_t edge : by_level[step - segment]) {
                    send(generated.schedule, edge, segment);
                }
            }
        }
        return generated;
    }

private:
    /// Sums that must go furthest start first. Returns the first step of the next tree, which for
    /// an outward tree is the end of the inward tree before it.
    std::uint32_t add_edges(const SpanningTree& tree, std::uint32_t chunk,
                            std::uint32_t first_step) {
        const std::vector<std::uint32_t> depths = tree.depths();
        const std::uint32_t height = std::ranges::max(depths);
        const bool inward = tree.flow() == Flow::inward;
        for (std::uint32_t rank = 0; rank < depths.size(); ++rank) {
            if (rank != tree.root()) {
                const Rank parent{connections_.emplace_back(&tree.connection(rank))->parent};
                edges_.push_back(
                    {.step = inward ? height - depths[rank] : first_step + depths[rank] - 1,
                     .src = inward ? Rank{rank} : parent,
                     .dst = inward ? parent : Rank{rank},
                     .chunk = chunk,
                     .op = inward ? Op::reduce : Op::copy});
            }
        }
        return inward ? height : 0;
    }

    /// Each edge has a window that just covers its share of the rate. With shares the trees are so
    /// many that the edges between two ports have one window together.
    void open_windows() {
        std::map<std::pair<std::uint32_t, unsigned>, std::vector<std::uint32_t>> groups;
        for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
            const std::uint32_t key = has_shares(request_.kind) ? connections_[edge]->pair : edge;
            groups[{key, edges_[edge].src_port}].push_back(edge);
        }
        const double flits = std::max(1.0, buffer_flits(request_) / chunks_);
        window_of_.resize(edges_.size());
        for (const auto& [key, edges] : groups) {
            const Connection& connection = *connections_[edges.front()];
            const double round_trip = connection.latency_cycles +
                                      kSendingsOfARoundTrip * flits * connection.cycles_per_flit;
            const double period = flits * packing_.load_cycles / static_cast<double>(edges.size());
            for (const std::uint32_t edge : edges) {
                window_of_[edge] = static_cast<std::uint32_t>(windows_.size());
            }
            windows_.emplace_back(static_cast<std::size_t>(std::ceil(round_trip / period)));
        }
    }

    void send(Schedule& schedule, std::uint32_t edge, std::uint32_t segment) {
        Transfer transfer = edges_[edge];
        transfer.step += segment;
        transfer.chunk += segment;
        if (windows_.empty()) {
            add(schedule, transfer);
        } else {
            Window& window = windows_[window_of_[edge]];
            window.note(add(schedule, transfer, window.awaited()));
        }
    }

    const Request& request_;
    const Packing& packing_;
    std::uint32_t segments_;
    std::uint32_t chunks_;
    /// For each edge of each tree: the transfer of its first segment, its connection and its
    /// window.
    std::vector<Transfer> edges_;
    std::vector<const Connection*> connections_;
    std::vector<std::uint32_t> window_of_;
    /// Empty where no port serves several peers.
    std::vector<Window> windows_;
};

}  // namespace

Generated pipeline(const Request& request, const Packing& packing, std::uint32_t segments) {
    return Pipeline(request, packing, segments).generate();
}

}  // namespace cubenoc::trees
