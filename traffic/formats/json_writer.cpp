#include "traffic/formats/readers.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace cubenoc {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson collective_fields(const Collective& collective, std::uint32_t ranks) {
    OrderedJson fields{{"collective", name(collective.kind)},
                       {"bytes", collective.bytes},
                       {"chunks", chunk_count(collective, ranks)}};
    if (!collective.members.empty()) {
        fields["members"] = collective.members;
    }
    if (collective.root != 0) {
        fields["root"] = collective.root;
    }
    if (collective.servers != 0) {
        fields["servers"] = collective.servers;
    }
    if (!collective.sizes.empty()) {
        fields["sizes"] = collective.sizes;
    }
    return fields;
}

OrderedJson tree_fields(const RankTree& tree) {
    OrderedJson fields{{"members", tree.members}};
    if (tree.root) {
        fields["root"] = *tree.root;
    }
    if (tree.port != 0) {
        fields["port"] = tree.port;
    }
    for (const PortId link : tree.links) {
        fields["links"].push_back({index(link.router), link.port});
    }
    return fields;
}

OrderedJson head_fields(const Schedule& schedule) {
    OrderedJson head{{"format", kScheduleFormat}, {"kind", "schedule"}, {"collective", nullptr}};
    if (schedule.collectives.size() == 1) {
        head.update(collective_fields(schedule.collectives.front(), schedule.ranks));
    } else {
        for (const Collective& collective : schedule.collectives) {
            head["collectives"].push_back(collective_fields(collective, schedule.ranks));
        }
    }
    if (!schedule.algorithm.empty()) {
        head["algorithm"] = schedule.algorithm;
    }
    head["ranks"] = schedule.ranks;
    head["steps"] = step_count(schedule);
    head["bound_steps"] = schedule.bound_steps ? OrderedJson(*schedule.bound_steps) : OrderedJson();
    head["conflict_free"] = schedule.conflict_free;
    head["ordering"] = schedule.ordering == Ordering::steps ? "steps" : "after";
    head["sync"] = schedule.sync == Sync::barrier ? "barrier" : "dataflow";
    if (schedule.costs.reduce_bytes_per_cycle != 0) {
        head["reduce_bytes_per_cycle"] = schedule.costs.reduce_bytes_per_cycle;
    }
    if (schedule.costs.start_cycles != 0) {
        head["start_cycles"] = schedule.costs.start_cycles;
    }
    if (const auto& made_for = schedule.made_for) {
        head["made_for"] = {{"topology", made_for->topology},
                            {"topology_hash", made_for->topology_hash},
                            {"mapping", made_for->mapping},
                            {"flit_bytes", made_for->flit_bytes},
                            {"packet_flits", made_for->packet_flits}};
    }
    for (const RankTree& tree : schedule.trees) {
        head["trees"].push_back(tree_fields(tree));
    }
    return head;
}

/// Appends the fields of transfers, leaving out those that have their defaults.
class TransferWriter {
public:
    TransferWriter(const Schedule& schedule, std::string& text)
        : schedule_(schedule), out_(std::back_inserter(text)) {}

    void write(TransferId id) {
        const Transfer& transfer = schedule_.transfers[id];
        fmt::format_to(out_, R"({{"step": {}, "src": {}, "dst": )", transfer.step, transfer.src);
        if (transfer.more_dsts.size == 0) {
            fmt::format_to(out_, "{}", transfer.dst);
        } else {
            fmt::format_to(out_, "[{}]", fmt::join(destinations(schedule_, transfer), ", "));
        }
        if (transfer.op == Op::send) {
            fmt::format_to(out_, R"(, "bytes": {}, "op": "send")", transfer.bytes);
        } else {
            write_chunks(transfer);
        }
        write_path(path(schedule_, transfer));
        if (transfer.after.size > 0) {
            fmt::format_to(out_, R"(, "after": [{}])", fmt::join(after(schedule_, transfer), ", "));
        }
        field("tree", transfer.tree, kNoTree);
        field("cycle", transfer.cycle, 0);
        field("delay_cycles", transfer.delay_cycles, 0);
        field("src_port", transfer.src_port, kAny);
        field("dst_port", transfer.dst_port, kAny);
        field("vnet", transfer.vnet, 0);
        field("stream", transfer.stream, 0);
        field("packet_flits", transfer.packet_flits, 0);
        const RoutingDraws draws = schedule_.draws.empty() ? RoutingDraws{} : schedule_.draws[id];
        if (draws.ties) {
            fmt::format_to(out_, R"(, "ties": {})", *draws.ties);
        }
        if (draws.intermediate) {
            fmt::format_to(out_, R"(, "intermediate": {})", *draws.intermediate);
        }
        *out_ = '}';
    }

private:
    void field(std::string_view key, std::uint64_t value, std::uint64_t usual) {
        if (value != usual) {
            fmt::format_to(out_, R"(, "{}": {})", key, value);
        }
    }

    void write_chunks(const Transfer& transfer) {
        fmt::format_to(out_, R"(, "chunk": {}, "count": {}, "op": "{}")", transfer.chunk,
                       transfer.count, op_name(transfer));
        field("dst_chunk", transfer.dst_chunk, kSameChunk);
        field("collective", transfer.collective, 0);
        std::vector<std::string> runs;
        for (const ChunkRun& run : more_chunks(schedule_, transfer)) {
            runs.push_back(run.dst_chunk == kSameChunk
                               ? fmt::format("[{}, {}]", run.chunk, run.count)
                               : fmt::format("[{}, {}, {}]", run.chunk, run.count, run.dst_chunk));
        }
        if (!runs.empty()) {
            fmt::format_to(out_, R"(, "more_chunks": [{}])", fmt::join(runs, ", "));
        }
    }

    void write_path(std::span<const Waypoint> way) {
        if (way.empty()) {
            return;
        }
        std::vector<std::uint32_t> routers;
        for (const Waypoint& point : way) {
            routers.push_back(index(point.router));
        }
        fmt::format_to(out_, R"(, "path": [{}])", fmt::join(routers, ", "));
        write_hops("lanes", way.first(way.size() - 1), &Waypoint::lane);
        write_hops("classes", way.first(way.size() - 1), &Waypoint::vc_class);
    }

    void write_hops(std::string_view key, std::span<const Waypoint> hops,
                    std::uint8_t Waypoint::*member) {
        if (std::ranges::all_of(hops, [&](const Waypoint& hop) { return hop.*member == kAny; })) {
            return;
        }
        std::vector<std::string> entries;
        for (const Waypoint& hop : hops) {
            entries.push_back(hop.*member == kAny ? "null" : std::to_string(hop.*member));
        }
        fmt::format_to(out_, R"(, "{}": [{}])", key, fmt::join(entries, ", "));
    }

    const Schedule& schedule_;
    std::back_insert_iterator<std::string> out_;
};

}  // namespace

std::string_view op_name(const Transfer& transfer) {
    switch (transfer.op) {
        case Op::copy:
            return "copy";
        case Op::reduce:
            return "reduce";
        case Op::combine:
            return "combine";
        case Op::send:
            break;
    }
    return is_message(transfer) ? "send" : "compute";
}

std::string destination_words(const Transfer& transfer) {
    if (transfer.op == Op::combine && transfer.src == transfer.dst) {
        return fmt::format("tree {}", transfer.tree);
    }
    return transfer.more_dsts.size > 0 ? fmt::format("{} ranks", transfer.more_dsts.size + 1)
                                       : fmt::to_string(transfer.dst);
}

std::string schedule_json(const Schedule& schedule) {
    std::string text = "{\n";
    const OrderedJson head = head_fields(schedule);
    for (const auto& item : head.items()) {
        text +=
            fmt::format(" \"{}\": {},\n", item.key(),
                        item.value().dump(-1, ' ', false, OrderedJson::error_handler_t::replace));
    }
    text += " \"transfers\": [";
    TransferWriter writer(schedule, text);
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        text += id == 0 ? "\n  " : ",\n  ";
        writer.write(id);
    }
    return text += "\n ]\n}\n";
}

}  // namespace cubenoc
