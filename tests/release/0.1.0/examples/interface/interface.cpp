// Names every declaration of the installed headers of 0.1.0 with its type, so that this program
// stops compiling or linking when one of them changes. Running it checks the order of the fields.
#include <cubenoc/algorithm.hpp>
#include <cubenoc/command_line.hpp>
#include <cubenoc/configured_interconnect.hpp>
#include <cubenoc/network.hpp>
#include <cubenoc/parts.hpp>
#include <cubenoc/pattern.hpp>
#include <cubenoc/player.hpp>

#include <algorithm>
#include <array>
#include <iostream>
#include <typeinfo>

namespace pinned {

using namespace cubenoc;
using std::function;
using std::optional;
using std::span;
using std::string;
using std::string_view;
using std::vector;
using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using Path = std::filesystem::path;

template <class... Expected, class... Actual>
void are(const Actual&... /*values*/) {
    static_assert((std::is_same_v<Expected, Actual> && ...));
}

template <class Expected, class... Actual>
void all(const Actual&... /*values*/) {
    static_assert((std::is_convertible_v<Actual, Expected> && ...));
    static_assert(((!std::is_arithmetic_v<Actual> || std::is_same_v<Actual, Expected>)&&...));
}

/// A struct opens with these fields, of these types and in this order.
template <class... Expected, class Struct, class... Actual>
void fields(const Struct& /*whole*/, const Actual&... values) {
    are<Expected...>(values...);
    [[maybe_unused]] const Struct by_position{values...};
    const std::array<const void*, sizeof...(values)> places{std::addressof(values)...};
    if (!std::ranges::is_sorted(places, std::less<>())) {
        std::cout << "the fields of " << typeid(Struct).name() << " have moved\n";
    }
}

template <auto... kValues>
constexpr bool count_from_zero() {
    int next = 0;
    return ((static_cast<int>(kValues) == next++) && ...);
}

static_assert(count_from_zero<Duplex::full, Duplex::half>());
static_assert(count_from_zero<ArbiterKind::round_robin, ArbiterKind::matrix>());
static_assert(count_from_zero<Ties::parity, Ties::random>());
static_assert(count_from_zero<Placement::linear, Placement::snake, Placement::random>());
static_assert(count_from_zero<Op::copy, Op::reduce, Op::send>());
static_assert(count_from_zero<Ordering::steps, Ordering::after>());
static_assert(count_from_zero<Sync::dataflow, Sync::barrier>());
static_assert(count_from_zero<Timing::cycle_accurate, Timing::loosely_timed>());
static_assert(count_from_zero<
              CollectiveKind::broadcast, CollectiveKind::scatter, CollectiveKind::gather,
              CollectiveKind::reduce, CollectiveKind::allgather, CollectiveKind::reducescatter,
              CollectiveKind::allreduce, CollectiveKind::alltoall, CollectiveKind::barrier>());
static_assert(std::is_base_of_v<std::runtime_error, InvalidInput> &&
              std::is_base_of_v<std::runtime_error, ProtocolError>);

void constants() {
    all<U64>(Cycle{}, PortMask{}, kNever, kMaxNetworkBufferFlits, kMaxChunkMoves, kMaxBytes,
             kMaxStartCycle, flits_for(1, 4), lone_latency(3, 1, 1, 1), bypass_latency(1), mix(1));
    all<U32>(VcMask{}, MessageSlot{}, TransferId{}, kMaxRouters, kMaxCores, kMaxDimensions,
             kMaxPorts, kMaxVcs, kMaxVnets, kMaxBufferFlits, kMaxLatencyCycles, kMaxFlitBytes,
             kMaxPacketFlits, kMaxRouteHops, kContractVersion, kMaxTransfers, kMaxSteps,
             kElementBytes, kSameChunk, kMaxWindow, Topology::kUnreachable);
    all<U32>(index(RouterId{}), index(CoreId{}), index(Rank{}), format_as(RouterId{}),
             format_as(CoreId{}), format_as(Rank{}));
    all<U8>(kAny);
}

void hardware_structs() {
    const NodeParameters n;
    fields<U32, U32, bool>(n, n.cores, n.ports, n.shared);
    const LinkParameters l;
    fields<U32, U32, U32, Duplex, U32, U32>(l, l.latency_cycles, l.lanes, l.flit_bytes, l.duplex,
                                            l.turnaround_cycles, l.burst_flits);
    const RouterParameters r;
    fields<U32, U32, U32, U32, ArbiterKind, U32, U32>(r, r.vcs, r.vnets, r.buffer_flits, r.stages,
                                                      r.arbiter, r.route_hops, r.route_classes);
    const Cube c;
    fields<vector<unsigned>, bool, bool>(c, c.radix, c.wraps, c.hypercube);
    const Edge e;
    fields<RouterId, U32, U32, bool>(e, e.peer, e.peer_edge, e.latency_cycles, e.connected);
    const GraphRouter v;
    fields<vector<Edge>, U32, string>(v, v.edges, v.hosts, v.name);
    const Graph g;
    fields<string, string, vector<GraphRouter>, optional<Cube>, vector<unsigned>>(
        g, g.kind, g.description, g.routers, g.cube, g.host_radix);
    const Shape s;
    fields<function<vector<unsigned>()>, function<unsigned()>, function<vector<unsigned>()>,
           function<unsigned()>>(s, s.k, s.n, s.strides, s.wrap_latency_cycles);
    const TopologyBuilder t;
    fields<function<Graph(const Shape&)>>(t, t.build);
    const PortId p;
    fields<RouterId, U32>(p, p.router, p.port);
}

void routing_structs() {
    const Route r;
    fields<PortMask, PortMask, U8, U8>(r, r.ports, r.adaptive_ports, r.vc_class, r.phase);
    const RoutingNeeds n;
    fields<U32, bool, bool, bool>(n, n.classes, n.adaptive, n.random_ties, n.intermediate);
    const RoutingOptions o;
    fields<U32, function<Ties()>>(o, o.vcs, o.ties);
    const RoutingBuilder b;
    fields<function<std::unique_ptr<Routing>(const Topology&, const RoutingOptions&)>>(b, b.build);
    const Design d;
    fields<std::shared_ptr<const Topology>, std::shared_ptr<const Routing>, RouterParameters, U32>(
        d, d.topology, d.routing, d.router, d.packet_flits);
}

void flit_structs() {
    const Hop o;
    fields<U8, U8, bool>(o, o.port, o.vc_class, o.any_lane);
    const Header h;
    fields<RouterId, RouterId, U16, U8, U8, U8, U8, U8, bool, bool, bool, CoreId, U32, U32,
           span<const Hop>>(h, h.destination, h.intermediate, h.ties, h.core, h.eject, h.vnet,
                            h.vc_class, h.phase, h.head, h.tail, h.last, h.source, h.message,
                            h.offset, h.route);
    const FlitPins f;
    fields<bool, U8, Header, vector<std::byte>>(f, f.valid, f.vc, f.header, f.payload);
    const CreditPins c;
    fields<bool, U8>(c, c.valid, c.vc);
    const PortPins p;
    fields<FlitPins, CreditPins>(p, p.flit, p.credit);
    const Message m;
    fields<U32, CoreId, CoreId, U64, const std::byte*, Cycle, U8, U16, RouterId, optional<U8>,
           optional<U8>, span<const Hop>>(m, m.id, m.source, m.destination, m.bytes, m.data,
                                          m.created, m.vnet, m.ties, m.intermediate,
                                          m.injection_port, m.ejection_port, m.route);
    const Arrival a{m, 0, h, {}, CoreId{}, 0, 0, 0};
    are<Message, MessageSlot, Header>(a.message, a.slot, a.header);
    are<span<const std::byte>, CoreId>(a.payload, a.core);
    all<Cycle>(a.cycle, a.injected, a.head_injected);
}

void fabric_structs() {
    const PortCounters p;
    fields<U64, U64, U32, U64, U64, U64, U64, bool>(
        p, p.flits_out, p.buffered_flit_cycles, p.peak_flits, p.vc_busy_stalls,
        p.vc_arbitration_stalls, p.credit_stalls, p.switch_stalls, p.stalls_known);
    const WaitingVc w;
    fields<PortId, U32, PortMask, VcMask, bool, CoreId, RouterId>(
        w, w.input, w.vc, w.outputs, w.output_vcs, w.needs_vc, w.source, w.destination);
    const FlitCounts f;
    fields<U64, U64, U64>(f, f.injected, f.delivered, f.switched);
    const Received r;
    fields<CoreId, CoreId, U32, vector<std::byte>, Cycle>(r, r.source, r.destination, r.id, r.data,
                                                          r.cycle);
    const CoreHooks h;
    fields<function<void(CoreId, const FlitPins&, Cycle)>, function<void(const Received&)>,
           SinkStall>(h, h.on_flit, h.on_message, h.stalls);
    const Region g;
    fields<U64, U64, CoreId>(g, g.base, g.bytes, g.core);
    const InterconnectParameters i;
    fields<Design, sc_core::sc_time, vector<Region>, Timing, U32, optional<bool>, U64>(
        i, i.design, i.period, i.map, i.timing, i.window, i.dmi, i.seed);
}

void schedule_structs() {
    const Collective c;
    fields<CollectiveKind, U64, U32, vector<Rank>, U32, U32>(c, c.kind, c.bytes, c.chunks,
                                                             c.members, c.root, c.servers);
    const Waypoint w;
    fields<RouterId, U8, U8>(w, w.router, w.lane, w.vc_class);
    const ChunkRun r;
    fields<U32, U32, U32>(r, r.chunk, r.count, r.dst_chunk);
    const Slice l;
    fields<U32, U32>(l, l.first, l.size);
    const RoutingDraws d;
    fields<optional<U16>, optional<RouterId>>(d, d.ties, d.intermediate);
    const Transfer t;
    fields<U32, Rank, Rank, U32, U32, Op, U8, U8, U8, U32, U32, U64, Cycle, Cycle, Slice, Slice,
           Slice>(t, t.step, t.src, t.dst, t.chunk, t.count, t.op, t.src_port, t.dst_port, t.vnet,
                  t.dst_chunk, t.collective, t.bytes, t.cycle, t.delay_cycles, t.after, t.path,
                  t.more_chunks);
    const Costs o;
    fields<U32, U32>(o, o.reduce_bytes_per_cycle, o.start_cycles);
    const MadeFor m;
    fields<string, string, vector<CoreId>, U32, U32>(m, m.topology, m.topology_hash, m.mapping,
                                                     m.flit_bytes, m.packet_flits);
    const Schedule s;
    fields<U32, vector<Collective>, vector<Transfer>, Ordering, bool, Sync, Costs,
           vector<RoutingDraws>, string, optional<U32>, optional<MadeFor>, string, vector<U32>,
           vector<TransferId>, vector<Waypoint>, vector<ChunkRun>>(
        s, s.ranks, s.collectives, s.transfers, s.ordering, s.conflict_free, s.sync, s.costs,
        s.draws, s.algorithm, s.bound_steps, s.made_for, s.file, s.lines, s.after_pool, s.path_pool,
        s.chunk_pool);
}

void traffic_structs() {
    const Request r;
    fields<Design, CollectiveKind, U64, U32, Mapping, Costs, U64, function<U32()>,
           function<double()>, function<void(U64, U64)>>(r, r.design, r.kind, r.bytes, r.root,
                                                         r.mapping, r.costs, r.seed, r.servers,
                                                         r.effort, r.progress);
    const Generated g;
    fields<Schedule, vector<string>, string, optional<bool>, optional<double>>(
        g, g.schedule, g.notes, g.bound_steps_by, g.optimal, g.formula_cycles);
    const Algorithm a;
    fields<vector<CollectiveKind>, function<Generated(const Request&)>, Placement, Sync, bool,
           function<double(const Request&)>>(a, a.collectives, a.build, a.placement, a.sync,
                                             a.automatic, a.least_cycles);
    const Destinations::Target t;
    fields<CoreId, double>(t, t.core, t.share);
    const PatternOptions o;
    fields<U64, function<vector<CoreId>()>, function<double()>>(o, o.seed, o.hotspots,
                                                                o.hotspot_share);
    const Pattern p;
    fields<function<Destinations(const Topology&, const PatternOptions&)>>(p, p.build);
    const PlayerOptions y;
    fields<U64, bool, function<bool(Cycle)>>(y, y.seed, y.data, y.gate);
    const TransferTimes w;
    fields<Cycle, Cycle, Cycle>(w, w.start, w.sent, w.done);
}

// The rest is compiled and linked, but never run.

struct OwnObserver : Observer {
    void on_sent(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) override {}
    void on_injected(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) override {}
    void on_flit(const Arrival& /*arrival*/) override {}
    void on_delivered(const Message& /*message*/, MessageSlot /*slot*/, Cycle /*now*/) override {}
    Cycle on_cycle(Cycle now) override { return now; }
};

struct OwnRouting : Routing {
    RoutingNeeds needs() const override { return {}; }
    Route route(PortId /*input*/, const Header& /*header*/) const override { return {}; }
};

void topologies(Graph& graph, const Cube& cube, RouterId router, CoreId core, PortId port) {
    all<Graph>(torus({4}), torus({4}, 2), mesh({4}), hypercube(2), kring(8, {1}), fat_tree(4),
               bcube(4, 2));
    connect(graph, router, router);
    connect(graph, router, router, 2);
    validate(NodeParameters{});
    validate(LinkParameters{});
    validate(RouterParameters{});
    const Topology t(graph, NodeParameters{}, LinkParameters{});
    all<U32>(coordinate(cube, router, 0), cube_edge(cube, 0, true), t.routers(), t.cores(),
             t.cores(router), t.link_ports(router), t.ports(router), t.latency_cycles(port),
             t.channels(), t.channel(port));
    are<Graph, NodeParameters, LinkParameters>(t.graph(), t.node(), t.link());
    are<CoreId, RouterId, vector<Edge>, PortMask>(t.first_core(router), t.router_of(core),
                                                  t.edges(router), t.edge_ports(0));
    all<PortId>(t.core_port(core), t.core_port(core, 1), t.port_of(0));
    are<optional<PortId>, vector<U32>>(t.peer(port), t.distances(router));
    all<string>(t.name(router), t.name(port));
    all<Design>(make_design(Topology(graph)), make_design(t, "dor", {}, Ties::random));
    const RoutingNeeds needs = OwnRouting().needs();
    all<U32>(vcs_needed(needs), class_vcs(needs, 4, 0), adaptive_vcs(needs, 4));
}

void fabrics(const Design& design, const Message& message, const PortPins& pins, PortId port) {
    Fabric f(design);
    OwnObserver observer;
    f.attach(observer);
    f.detach(observer);
    f.stall_sinks(function<bool(CoreId, unsigned, Cycle)>());
    f.on_wake(function<void()>());
    f.send(message);
    f.skip_to(Cycle{1});
    f.run();
    f.stop();
    f.reset();
    all<U64>(f.now(), f.step(), f.messages_in_flight(), f.credits_out());
    are<Design, bool, FlitCounts, PortCounters, vector<WaitingVc>, double>(
        f.design(), f.idle(), f.flits(), f.counters(port), f.waiting_vcs(), f.mobility());
    write_payload(message, 0, span<std::byte>());
    all<U64>(flit_digest(pins.flit.header, pins.flit.payload, Cycle{}));
    all<bool>(Hop{} == Hop(), Header{} == Header(), pins.flit == FlitPins{},
              pins.credit == CreditPins{}, port == PortId{});
    Random random(1, 2);
    are<U64, U32, double>(random.next(), random.below(2), Random(1).unit());
    vector<int> items;
    random.shuffle(items);
}

void modules(const Design& design, const Message& message, const PortPins& pins) {
    Network network("network", design, sc_core::sc_time());
    are<Fabric, sc_core::sc_time, sc_core::sc_event>(network.fabric(), network.period(),
                                                     network.finished());
    network.reset();
    network.wake();
    network.run();
    Router router("router", design, RouterId{});
    Link link("link", LinkParameters{});
    NetworkInterface first("first", design, CoreId{});
    const NetworkInterface second("second", design, CoreId{}, 1);
    FatNode node("node", design, RouterId{});
    first.send(message);
    node.send(message);
    all<CoreHooks>(first.hooks, node.hooks);
    const Part& part = router;
    are<sc_core::sc_in<bool>, sc_core::sc_in<bool>, sc_core::sc_vector<Port>>(
        part.clk_i, part.rst_ni, part.ports);
    Port p("port");
    are<sc_core::sc_in<FlitPins>, sc_core::sc_in<CreditPins>, sc_core::sc_out<FlitPins>,
        sc_core::sc_out<CreditPins>>(p.flit_i, p.credit_i, p.flit_o, p.credit_o);
    const Wires open("open", p);
    const Wires w("wires", router.ports[0], link.ports[0]);
    are<sc_core::sc_signal<FlitPins>, sc_core::sc_signal<FlitPins>>(w.flit_out, w.flit_in);
    are<sc_core::sc_signal<CreditPins>, sc_core::sc_signal<CreditPins>>(w.credit_out, w.credit_in);
    std::cout << pins.flit << pins.credit;
    sc_trace(nullptr, pins.flit, string());
    sc_trace(nullptr, pins.credit, string());
}

void schedules(Schedule& s, const Transfer& t, const Collective& c, const Request& request) {
    all<U32>(add(s, t), add(s, t, after(s, t), path(s, t), more_chunks(s, t)), step_count(s),
             member_count(c, 1), chunk_count(c, 1), request.ranks());
    all<U64>(chunk_bytes(c, 1, 0), chunk_bytes(c, 1, 0, 2));
    are<span<const TransferId>, span<const Waypoint>, span<const ChunkRun>>(after(s, t), path(s, t),
                                                                            more_chunks(s, t));
    are<vector<string>, string, CollectiveKind, bool, Mapping>(collective_names(), name(c.kind),
                                                               collective_kind(string_view()),
                                                               is_message(t), linear_mapping(1));
    check(s);
    check(s, request.topology(), Mapping());
    are<Schedule, string>(read_schedule(string_view(), string(), U64{}), schedule_json(s));
    Registry<Algorithm>::add(string(), Algorithm{});
    const Registration<Pattern> registration(string(), Pattern{});
    are<vector<string>, Algorithm>(Registry<Algorithm>::names(), Registry<Algorithm>::get(""));
}

void players(const Schedule& schedule, Fabric& fabric, Random& random) {
    const Plan plan(schedule, fabric.design(), Mapping());
    are<Schedule, Mapping, Design, MadeFor, U64, bool, span<const Hop>, U32>(
        plan.schedule(), plan.mapping(), plan.design(), plan.made_for(), plan.bytes(0),
        plan.source_routed(), plan.route(0), plan.vcs_needed());
    all<vector<TransferId>>(plan.dependencies(0), plan.order());
    const Player plain(Plan(schedule, fabric.design()), fabric);
    Player p(plan, fabric, PlayerOptions{});
    p.restart();
    p.restart(span<const Cycle>());
    are<bool, U32, Cycle, vector<TransferTimes>, vector<Cycle>, bool, string>(
        p.finished(), p.transfers_done(), p.cycles(), p.times(), p.step_done(), p.verified(),
        p.wrong_data());
    const Destinations d(1, 0.5, function<vector<Destinations::Target>(CoreId)>());
    all<Destinations>(Destinations::uniform(1), Destinations::fixed(1, function<U32(U32)>()));
    are<U32, double, span<const Destinations::Target>, CoreId>(
        d.cores(), d.uniform_share(), d.targets(CoreId{}), d.draw(CoreId{}, random));
}

void configurations(Config& c, string_view key) {
    c = Config(Config());
    c.load(Path());
    c.load_text(key, Path());
    c.set(key);
    c.set(key, key);
    all<bool>(c.is_set(key), c.is(key, key), c.is_list(key), c.boolean(key));
    are<U64, int, double, Path>(c.integer(key), c.integer<int>(key), c.real(key), c.path(key));
    are<vector<U32>, vector<CoreId>, vector<Path>>(c.integers(key), c.integers<CoreId>(key),
                                                   c.paths(key));
    all<string>(c.text(key), c.read_input(Path()), c.to_toml());
    all<vector<string>>(c.texts(key), c.warnings(), c.unused_keys());
    c.resolve(key, key);
    c.warn(string());
    c.refuse(key, key);
}

void testbenches(Config& config, Fabric& fabric, string_view field) {
    are<Design, InterconnectParameters, int>(load_design(config), load_interconnect(config),
                                             run_command_line(0, nullptr));
    const Monitors plain(fabric);
    const Monitors monitors(fabric, config);
    const ConfiguredInterconnect<64> configured("configured", config);
    all<Result>(simulate(config), monitors.result(), monitors.result(config), configured.result());
    const Result r{string()};
    are<string, string, optional<double>, optional<string>, bool, Config>(
        r.json(), r.status(), r.number(field), r.text(field), monitors.failed(),
        configured.config());
    Interconnect<> i("interconnect", InterconnectParameters{});
    InterconnectBase& base = i;
    are<U32, Fabric, sc_core::sc_event>(base.cores(), base.fabric(), base.network_finished());
    are<sc_core::sc_vector<Interconnect<32>::TargetSocket>,
        sc_core::sc_vector<Interconnect<32>::InitiatorSocket>>(i.target_sockets,
                                                               i.initiator_sockets);
}

}  // namespace pinned

int sc_main(int /*argc*/, char** /*argv*/) {
    pinned::constants();
    pinned::hardware_structs();
    pinned::routing_structs();
    pinned::flit_structs();
    pinned::fabric_structs();
    pinned::schedule_structs();
    pinned::traffic_structs();
    std::cout << "every declaration was found\n";
    return 0;
}
