#include "traffic/formats/json_stream.hpp"
#include "traffic/formats/readers.hpp"
#include "traffic/formats/transfer_names.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/dependencies.hpp"

#include <array>
#include <map>

namespace cubenoc {
namespace {

using JsonItem = JsonFields::Item;

constexpr auto kTransferFields = std::to_array<std::string_view>(
    {"step",      "src",         "dst",        "chunk",        "count",        "op",
     "path",      "id",          "after",      "cycle",        "delay_cycles", "bytes",
     "dst_chunk", "more_chunks", "collective", "src_port",     "dst_port",     "lanes",
     "classes",   "vnet",        "ties",       "intermediate", "stream",       "packet_flits",
     "tree",      "comment"});
constexpr auto kTreeFields =
    std::to_array<std::string_view>({"members", "root", "port", "links", "comment"});
constexpr auto kCollectiveFields = std::to_array<std::string_view>(
    {"collective", "bytes", "chunks", "members", "root", "servers", "sizes", "comment"});
/// At the top of a file, beside those of a collective.
constexpr auto kHeadFields = std::to_array<std::string_view>(
    {"format", "kind", "collectives", "algorithm", "ranks", "steps", "bound_steps", "conflict_free",
     "ordering", "sync", "reduce_bytes_per_cycle", "start_cycles", "made_for", "trees",
     "transfers"});
/// What `cubenoc schedule` adds for people, and what editors add.
constexpr auto kRemarkFields =
    std::to_array<std::string_view>({"version", "status", "bound_steps_by", "optimal",
                                     "bound_cycles", "bound_by", "notes", "$schema"});
constexpr auto kMadeForFields = std::to_array<std::string_view>(
    {"topology", "topology_hash", "mapping", "flit_bytes", "packet_flits"});

Collective json_collective(const JsonFields& fields, std::uint64_t bytes) {
    fields.require("collective");
    Collective collective{.bytes = bytes};
    const std::string kind = fields.text("collective");
    try {
        collective.kind = collective_kind(excerpt(kind));
    } catch (const InvalidInput& error) {
        fields.refuse("collective", error.what());
    }
    fields.read_list("sizes", collective.sizes, kMaxBytes);
    if (!collective.sizes.empty()) {
        collective.bytes = mean_input_bytes(collective.sizes);
    } else if (fields.find("sizes") != nullptr) {
        fields.refuse("sizes", "sizes is empty; it needs the bytes of each chunk");
    }
    fields.read("bytes", collective.bytes, kMaxBytes);
    fields.read("chunks", collective.chunks, kMaxChunkMoves);
    fields.read_list("members", collective.members, kMaxCores - 1);
    fields.read("root", collective.root, kMaxCores - 1);
    fields.read("servers", collective.servers, kMaxCores - 1);
    return collective;
}

MadeFor json_made_for(const JsonFields& fields) {
    fields.allow_only(kMadeForFields);
    MadeFor made_for{fields.text("topology"), fields.text("topology_hash")};
    fields.read_list("mapping", made_for.mapping, kMaxCores - 1);
    fields.read("flit_bytes", made_for.flit_bytes, kMaxFlitBytes);
    fields.read("packet_flits", made_for.packet_flits, kMaxPacketFlits);
    return made_for;
}

RankTree json_tree(const JsonFields& fields) {
    fields.allow_only(kTreeFields);
    fields.require("members");
    RankTree tree;
    fields.read_list("members", tree.members, kMaxCores - 1);
    if (fields.find("root") != nullptr) {
        fields.read("root", tree.root.emplace(), kMaxCores - 1);
    }
    fields.read("port", tree.port, kMaxPorts - 1);
    for (const JsonItem& link : fields.list("links")) {
        if (!link.is_array() || link.size() != 2) {
            fields.refuse_value("links", link, "[router, port]");
        }
        tree.links.push_back({fields.to_number<RouterId>("links", link[0], kMaxRouters - 1),
                              fields.to_number<unsigned>("links", link[1], kMaxPorts - 1)});
    }
    return tree;
}

std::vector<Rank> json_destinations(const JsonFields& fields) {
    std::vector<Rank> ranks;
    if (fields.find("dst")->is_array()) {
        fields.read_list("dst", ranks, kMaxCores - 1);
    } else {
        fields.read("dst", ranks.emplace_back(), kMaxCores - 1);
    }
    if (ranks.empty()) {
        fields.refuse("dst", "dst is empty; it needs at least one rank");
    }
    return ranks;
}

Transfer json_transfer(const JsonFields& fields) {
    fields.require("src");
    fields.require("dst");
    Transfer transfer;
    const bool plain = fields.find("bytes") != nullptr && fields.find("chunk") == nullptr;
    transfer.op =
        fields.choice("op", {"copy", "reduce", "send", "combine"}, plain ? Op::send : Op::copy);
    fields.read("step", transfer.step, kMaxSteps - 1);
    fields.read("src", transfer.src, kMaxCores - 1);
    fields.read("tree", transfer.tree, kNoTree - 1);
    fields.read("chunk", transfer.chunk, kSameChunk - 1);
    fields.read("count", transfer.count, kMaxChunkMoves);
    fields.read("dst_chunk", transfer.dst_chunk, kSameChunk - 1);
    fields.read("collective", transfer.collective, kMaxChunkMoves);
    fields.read("src_port", transfer.src_port, kMaxPorts - 1);
    fields.read("dst_port", transfer.dst_port, kMaxPorts - 1);
    fields.read("vnet", transfer.vnet, kMaxVnets - 1);
    fields.read("stream", transfer.stream, kMaxStreams - 1);
    fields.read("packet_flits", transfer.packet_flits, kMaxPacketFlits);
    fields.read("bytes", transfer.bytes, kMaxBytes);
    fields.read("cycle", transfer.cycle, kMaxStartCycle);
    fields.read("delay_cycles", transfer.delay_cycles, kMaxStartCycle);
    return transfer;
}

std::vector<Waypoint> json_path(const JsonFields& fields) {
    std::vector<Waypoint> way;
    for (const JsonItem& router : fields.list("path")) {
        way.push_back({fields.to_number<RouterId>("path", router, kMaxRouters - 1)});
    }
    const auto read_hops = [&](std::string_view key, std::uint8_t Waypoint::*member) {
        const std::span<const JsonItem> hops = fields.list(key);
        if (!hops.empty() && hops.size() + 1 != way.size()) {
            fields.refuse_value(key, *fields.find(key), "one entry for each link of the path");
        }
        for (std::size_t hop = 0; hop < hops.size(); ++hop) {
            if (!hops[hop].is_null()) {
                way[hop].*member = fields.to_number<std::uint8_t>(key, hops[hop], kMaxPorts - 1);
            }
        }
    };
    read_hops("lanes", &Waypoint::lane);
    read_hops("classes", &Waypoint::vc_class);
    return way;
}

std::vector<ChunkRun> json_more_chunks(const JsonFields& fields) {
    constexpr std::string_view kKey = "more_chunks";
    std::vector<ChunkRun> runs;
    for (const JsonItem& run : fields.list(kKey)) {
        if (!run.is_array() || run.size() < 2 || run.size() > 3) {
            fields.refuse_value(kKey, run, "[chunk, count] or [chunk, count, dst_chunk]");
        }
        const auto at = [&](std::size_t position) {
            return fields.to_number<std::uint32_t>(kKey, run[position], kSameChunk - 1);
        };
        runs.push_back({at(0), at(1), run.size() == 3 ? at(2) : kSameChunk});
    }
    return runs;
}

std::string id_text(const JsonFields& fields, std::string_view key, const JsonItem& id) {
    return id.is_string() ? id.get<std::string>()
                          : std::to_string(fields.to_number<std::uint64_t>(key, id, kMaxBytes));
}

/// Where the file has left the number of chunks open, it is as many as the transfers name.
void infer_chunks(Schedule& schedule) {
    std::vector<std::uint64_t> named(schedule.collectives.size(), 1);
    for (const Transfer& transfer : schedule.transfers) {
        if (transfer.op != Op::send && transfer.collective < named.size()) {
            std::uint64_t& most = named[transfer.collective];
            most = std::max(most, std::uint64_t{transfer.chunk} + transfer.count);
        }
    }
    for (std::size_t number = 0; number < named.size(); ++number) {
        Collective& collective = schedule.collectives[number];
        if (collective.chunks == 0 && (collective.kind == CollectiveKind::broadcast ||
                                       collective.kind == CollectiveKind::reduce ||
                                       collective.kind == CollectiveKind::allreduce)) {
            collective.chunks = std::min(named[number], kMaxChunkMoves);
        }
    }
}

/// Takes each transfer out of the document as soon as it is parsed, so that a large file never
/// exists as a tree.
class ScheduleParser {
public:
    ScheduleParser(std::string_view text, const std::string& file, std::uint64_t bytes)
        : stream_(text, file), bytes_(bytes), schedule_{.file = file} {}

    Schedule parse() && {
        const JsonItem document = stream_.parse(std::bind_front(&ScheduleParser::keep, this));
        if (!document.is_object()) {
            refuse("{}:1: a schedule is one JSON object", schedule_.file);
        }
        const JsonFields head(document, schedule_.file, [&](std::string_view key) {
            const auto found = key_lines_.find(key);
            return found == key_lines_.end() ? 1 : found->second;
        });
        check_head_fields(head);
        read_head(head);
        read_collectives(head);
        names_.resolve(schedule_, true);
        read_ordering(head);
        if (!schedule_.draws.empty()) {
            schedule_.draws.resize(schedule_.transfers.size());
        }
        return std::move(schedule_);
    }

private:
    using Event = JsonStream::Event;

    std::uint32_t line() { return stream_.line(); }

    bool keep(int depth, Event event, const JsonItem& item) {
        if (depth == 1 && event == Event::key) {
            section_ = item.get<std::string>();
            if (!key_lines_.emplace(section_, line()).second) {
                refuse("{}:{}: the field '{}' appears twice", schedule_.file, line(),
                       excerpt(section_));
            }
        } else if (depth == 1 && event == Event::value && section_ == "format") {
            check_format(item);
        } else if (depth == 2 && event == Event::object_start) {
            object_line_ = line();
            object_keys_ = 0;
        } else if (depth == 3 && event == Event::key) {
            ++object_keys_;
        } else if (depth == 2 && event == Event::object_end) {
            read_entry(item);
        }
        return depth < 2 || event != Event::object_end;
    }

    /// At once, since a newer file's transfers may have fields that are unknown here.
    void check_format(const JsonItem& format) {
        if (format != kScheduleFormat) {
            refuse("{}:{}: format is {}; this version of cubenoc reads format {}{}", schedule_.file,
                   line(), excerpt(format.dump()), kScheduleFormat,
                   format.is_string() ? ", as a number without quotes" : "");
        }
    }

    void read_entry(const JsonItem& object) {
        if (section_ != "transfers" && section_ != "collectives" && section_ != "trees") {
            return;
        }
        const JsonFields fields(object, schedule_.file,
                                [&](std::string_view /*key*/) { return object_line_; });
        if (object.size() != object_keys_) {
            fields.refuse("", "a field appears twice, or holds an object");
        }
        if (section_ == "transfers") {
            read_transfer(fields);
        } else if (section_ == "trees") {
            schedule_.trees.push_back(json_tree(fields));
        } else {
            fields.allow_only(kCollectiveFields);
            schedule_.collectives.push_back(json_collective(fields, bytes_));
        }
    }

    void read_transfer(const JsonFields& fields) {
        fields.allow_only(kTransferFields);
        std::vector<TransferId> earlier;
        for (const JsonItem& id : fields.list("after")) {
            earlier.push_back(names_.mention(id_text(fields, "after", id)));
        }
        const Transfer transfer = json_transfer(fields);
        add_multicast(schedule_, transfer, json_destinations(fields), earlier, json_path(fields),
                      json_more_chunks(fields));
        check_plain_fields(fields);
        schedule_.lines.push_back(object_line_);
        if (const JsonItem* id = fields.find("id")) {
            names_.define(schedule_, id_text(fields, "id", *id));
        }
        const bool has_step = fields.find("step") != nullptr;
        if (std::exchange(has_steps_, has_step) != has_step && schedule_.transfers.size() > 1) {
            fields.refuse("step", "some transfers have a step and others have none");
        }
        if (fields.find("ties") != nullptr) {
            fields.read("ties", last_draws(schedule_).ties.emplace(), 0xffff);
        }
        if (fields.find("intermediate") != nullptr) {
            fields.read("intermediate", last_draws(schedule_).intermediate.emplace(),
                        kMaxRouters - 1);
        }
    }

    void warn(std::uint32_t line, std::string_view key, std::string_view why) {
        schedule_.warnings.push_back(fmt::format("{}:{}: the field '{}' is ignored, because {}",
                                                 schedule_.file, line, excerpt(key), why));
    }

    /// A plain message that names chunks was probably meant to move them. One warning is enough.
    void check_plain_fields(const JsonFields& fields) {
        if (schedule_.transfers.back().op != Op::send || !schedule_.warnings.empty()) {
            return;
        }
        for (const std::string_view key : {"chunk", "count", "dst_chunk", "more_chunks"}) {
            if (fields.find(key) != nullptr) {
                return warn(object_line_, key,
                            "this transfer is a plain message, whose size is its bytes; remove the "
                            "field, or give a chunk and the op copy or reduce in place of bytes");
            }
        }
    }

    /// Other tools may add fields, so an unknown one is no error. But it may be a slip.
    void check_head_fields(const JsonFields& head) {
        std::vector<std::string> known(kHeadFields.begin(), kHeadFields.end());
        known.insert(known.end(), kCollectiveFields.begin(), kCollectiveFields.end());
        for (const auto& [key, key_line] : key_lines_) {
            const bool is_known = std::ranges::count(known, plain_name(key)) > 0;
            if (is_known && plain_name(key) != key) {
                head.refuse(key, fmt::format("write the field '{}' as '{}'", excerpt(key),
                                             plain_name(key)));
            }
            if (key == "comment" || std::ranges::count(kRemarkFields, key) > 0) {
                continue;
            }
            if (!is_known) {
                const std::string nearest = typed::suggestion(key, known);
                warn(key_line, key,
                     "a schedule has no such field" +
                         (nearest.empty() ? "; remove it, or move it into comment" : nearest));
            } else if (std::ranges::count(kCollectiveFields, key) > 0 &&
                       head.find(key) != nullptr && head.find("collective") == nullptr) {
                warn(key_line, key,
                     "it describes a collective, and there is no field 'collective' beside it; "
                     "move it into the collective or the transfers that it is meant for");
            }
        }
    }

    void read_head(const JsonFields& head) {
        if (head.find("kind") != nullptr && plain_name(head.text("kind")) != "schedule") {
            head.refuse_value("kind", *head.find("kind"), "\"schedule\"");
        }
        head.require("ranks");
        head.require("transfers");
        for (const std::string_view key : {"transfers", "collectives", "trees"}) {
            if (!head.list(key).empty()) {
                head.refuse_value(key, head.list(key).front(), "a list of objects");
            }
        }
        head.read("ranks", schedule_.ranks, kMaxCores);
        schedule_.conflict_free = head.flag("conflict_free");
        schedule_.algorithm = head.text("algorithm");
        if (head.find("bound_steps") != nullptr) {
            head.read("bound_steps", schedule_.bound_steps.emplace(), kNoIndex);
        }
        schedule_.sync = head.choice("sync", {"dataflow", "barrier"},
                                     schedule_.conflict_free ? Sync::barrier : Sync::dataflow);
        head.read("reduce_bytes_per_cycle", schedule_.costs.reduce_bytes_per_cycle, kNoIndex);
        head.read("start_cycles", schedule_.costs.start_cycles, kNoIndex);
        if (const JsonItem* made_for = head.find("made_for")) {
            if (!made_for->is_object()) {
                head.refuse_value("made_for", *made_for, "an object");
            }
            schedule_.made_for = json_made_for({*made_for, schedule_.file, [&](std::string_view) {
                                                    return key_lines_.at("made_for");
                                                }});
        }
    }

    void read_collectives(const JsonFields& head) {
        if (head.find("collective") != nullptr) {
            if (!schedule_.collectives.empty()) {
                head.refuse("collective", "give collective or collectives, not both");
            }
            schedule_.collectives.push_back(json_collective(head, bytes_));
        }
        infer_chunks(schedule_);
    }

    void read_ordering(const JsonFields& head) {
        schedule_.ordering = head.choice("ordering", {"steps", "after"},
                                         has_steps_ ? Ordering::steps : Ordering::after);
        if (!has_steps_) {
            number_steps_by_depth(schedule_);
        }
        std::uint32_t steps = kMaxSteps;
        head.read("steps", steps, kMaxSteps);
        for (TransferId id = 0; id < schedule_.transfers.size(); ++id) {
            if (schedule_.transfers[id].step >= steps) {
                refuse_transfer(schedule_, id,
                                "the file says that it has {} steps, and they count from 0", steps);
            }
        }
    }

    JsonStream stream_;
    std::uint64_t bytes_;
    Schedule schedule_;
    TransferNames names_;
    bool has_steps_ = true;
    /// The top-level field that is being parsed, and the line of each so far.
    std::string section_;
    std::map<std::string, std::uint32_t, std::less<>> key_lines_;
    std::uint32_t object_line_ = 0;
    std::size_t object_keys_ = 0;
};

}  // namespace

Schedule read_schedule_json(std::string_view text, const std::string& file, std::uint64_t bytes) {
    return ScheduleParser(text, file, bytes).parse();
}

}  // namespace cubenoc
