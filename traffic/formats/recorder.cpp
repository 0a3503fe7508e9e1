#include "traffic/formats/recorder.hpp"

#include "hw/routing/vnets.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/schedule/placement.hpp"

#include <algorithm>
#include <bit>

namespace cubenoc {
namespace {

std::vector<std::string> recorded_columns(const Design& design, bool streams) {
    std::vector<std::string> names{"cycle", "src", "dst", "bytes"};
    const auto with = [&](bool needed, std::initializer_list<std::string> more) {
        if (needed) {
            names.insert(names.end(), more);
        }
    };
    with(design.router.vnets > 1, {"vnet"});
    with(streams, {"stream", "packet_flits"});
    with(design.topology->node().ports > 1, {"src_port", "dst_port"});
    with(joint_needs(design).random_ties, {"ties"});
    with(joint_needs(design).intermediate, {"intermediate"});
    with(design.router.route_hops > 0, {"step", "path", "lanes", "classes"});
    return names;
}

}  // namespace

Recorder::Recorder(Design design, CsvWriter::Sink sink, std::size_t streams)
    : design_(std::move(design)),
      needs_(joint_needs(design_)),
      streams_(streams),
      writer_(std::move(sink), recorded_columns(design_, streams > 0)),
      queues_(std::size_t{design_.topology->endpoints()} * design_.topology->node().ports *
              design_.router.vnets * std::max<std::size_t>(streams, 1)) {}

Recorder::Queue* Recorder::queue_of(const Message& message) {
    if (share_port(*design_.topology, message.source, message.destination)) {
        return nullptr;
    }
    const std::size_t port = std::size_t{index(message.source)} * design_.topology->node().ports +
                             message.injection_port.value_or(0);
    const std::size_t queue = port * design_.router.vnets + message.vnet;
    return &queues_[streams_ == 0 ? queue : queue * streams_ + message.stream];
}

// A message keeps its time of creation, and so its latency, as far as it only waited for its port.
// Time for which it was held back beside an idle port must not let it leave sooner in a replay.
Cycle Recorder::replay_cycle(const Message& message, Cycle now) {
    Queue* queue = queue_of(message);
    if (queue == nullptr) {
        return now;
    }
    if (queue->waiting++ == 0 && now > queue->idle_from) {
        queue->busy_since = now;
    }
    return std::clamp(message.created, queue->busy_since, now);
}

void Recorder::on_sent(const Message& message, MessageSlot /*slot*/, Cycle now) {
    ++in_flight_;
    // In a trace, no bytes to oneself are no message; one byte takes the same single flit.
    const std::uint64_t least_bytes = message.source == message.destination ? 1 : 0;
    write_row(message, replay_cycle(message, now), std::max(message.bytes, least_bytes));
}

void Recorder::end_at(Cycle cycle) {
    if (!last_delivery_ || *last_delivery_ < cycle) {
        write_row({}, cycle, 0);
    }
}

void Recorder::write_row(const Message& message, Cycle cycle, std::uint64_t bytes) {
    writer_.cell(cycle).cell(index(message.source)).cell(index(message.destination)).cell(bytes);
    if (design_.router.vnets > 1) {
        writer_.cell(unsigned{message.vnet});
    }
    if (streams_ > 0) {
        writer_.cell(message.stream).cell(message.packet_flits);
    }
    if (design_.topology->node().ports > 1) {
        writer_.cell(unsigned{message.injection_port.value_or(0)})
            .cell(message.ejection_port ? std::to_string(*message.ejection_port) : "");
    }
    if (needs_.random_ties) {
        writer_.cell(message.ties);
    }
    if (needs_.intermediate) {
        writer_.cell(index(message.intermediate));
    }
    if (design_.router.route_hops > 0) {
        write_route(message);
    }
    writer_.end_row();
}

// The steps tell a replay's deadlock check which routes are never under way together.
void Recorder::write_route(const Message& message) {
    const Topology& topology = *design_.topology;
    RouterId router = topology.router_of(message.source);
    std::vector<std::uint32_t> routers{index(router)};
    std::vector<std::string> lanes;
    std::vector<unsigned> classes;
    for (const Hop& hop : message.route) {
        const RouterId next = topology.peer({router, hop.port})->router;
        const PortMask lower = (PortMask{1} << hop.port) - 1;
        lanes.push_back(hop.any_lane ? "*"
                                     : std::to_string(std::popcount(
                                           links_between(topology, router, next) & lower)));
        classes.push_back(hop.vc_class);
        routers.push_back(index(router = next));
    }
    writer_.cell(step_)
        .cell(message.route.empty() ? "" : fmt::to_string(fmt::join(routers, " ")))
        .cell(fmt::to_string(fmt::join(lanes, " ")))
        .cell(fmt::to_string(fmt::join(classes, " ")));
}

void Recorder::on_injected(const Message& message, MessageSlot /*slot*/, Cycle now) {
    if (Queue* queue = queue_of(message)) {
        --queue->waiting;
        queue->idle_from = now + 1;
    }
}

void Recorder::on_delivered(const Message& /*message*/, MessageSlot /*slot*/, Cycle now) {
    last_delivery_ = now;
    step_ += --in_flight_ == 0 ? 1 : 0;
}

}  // namespace cubenoc
