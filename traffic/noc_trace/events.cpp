#include "traffic/noc_trace/events.hpp"

#include <cubenoc/schedule.hpp>

#include <algorithm>

#include "traffic/formats/json_stream.hpp"

namespace cubenoc::noc_trace {
namespace {

constexpr std::uint64_t kMaxTimestamp = (std::uint64_t{1} << 53U) - 1;
/// Tenstorrent's estimator takes this off a trace's span, for the profiler's own work.
constexpr Cycle kProfilerCycles = 20;
/// Of a write that carries its value in the request, and of a semaphore's increment.
constexpr std::uint64_t kWordBytes = 4;

/// How an event's type uses the destination and the size that the processor has set before.
enum class State : std::uint8_t { none, sets, uses };

struct EventType {
    std::string_view name;
    Action action;
    State state = State::none;
};

constexpr auto kEventTypes = std::to_array<EventType>({
    {"read", Action::read},
    {"read_set_state", Action::read, State::sets},
    {"read_dram_sharded_set_state", Action::read, State::sets},
    {"read_with_state", Action::read, State::uses},
    {"read_with_state_and_trid", Action::read, State::uses},
    {"read_dram_sharded_with_state", Action::read, State::uses},
    {"read_set_trid", Action::none},
    {"read_barrier_start", Action::wait_for_reads},
    {"write", Action::write},
    {"write_inline", Action::write},
    {"write_multicast", Action::write},
    {"write_with_trid", Action::write},
    {"write_set_state", Action::write, State::sets},
    {"write_with_trid_set_state", Action::write, State::sets},
    {"write_with_state", Action::write, State::uses},
    {"write_with_trid_with_state", Action::write, State::uses},
    {"write_barrier_start", Action::wait_for_writes},
    {"write_flush", Action::none},
    {"semaphore_inc", Action::write},
    {"semaphore_set", Action::none},
    {"atomic_barrier", Action::wait_for_writes},
    {"full_barrier", Action::wait_for_all},
});

/// A plain write is spelt WRITE_.
std::string type_of(const JsonFields& fields) {
    const std::string type = plain_name(fields.text("type"));
    return type.substr(0, type.find_last_not_of('_') + 1);
}

/// The profiler writes -1 for what an event lacks.
bool has(const JsonFields& fields, std::string_view key) {
    return fields.find(key) != nullptr && *fields.find(key) != -1;
}

std::uint64_t number(const JsonFields& fields, std::string_view key, std::uint64_t most) {
    fields.require(key);
    return fields.to_number<std::uint64_t>(key, *fields.find(key), most);
}

Tile tile_at(const JsonFields& fields, std::string_view x, std::string_view y) {
    return {static_cast<unsigned>(number(fields, x, kMaxRouters - 1)),
            static_cast<unsigned>(number(fields, y, kMaxRouters - 1))};
}

class TraceReader {
public:
    TraceReader(std::string_view text, const std::string& file)
        : stream_(text, file), trace_{.file = file} {}

    Trace read() && {
        const JsonStream::Item rest = stream_.parse(std::bind_front(&TraceReader::keep, this));
        if (!rest.is_array() || !rest.empty()) {
            refuse("{}: a NoC trace is a JSON list of objects, and holds nothing else",
                   trace_.file);
        }
        for (Processor& processor : trace_.processors) {
            std::ranges::stable_sort(processor.events, {}, &Event::cycle);
            for (Event& event : processor.events) {
                event.cycle -= first_;
            }
        }
        if (last_ > first_ && last_ - first_ > kMaxStartCycle) {
            refuse("{}: its timestamps span {} cycles; the limit is {}", trace_.file,
                   last_ - first_, kMaxStartCycle);
        }
        if (barriers_ > 0 && timed_ends_ >= barriers_ && last_end_ > first_ + kProfilerCycles) {
            trace_.measured_cycles = std::max(last_, last_end_) - first_ - kProfilerCycles;
        }
        return std::move(trace_);
    }

private:
    /// A processor, and the last event that has set its state, by action and NoC.
    struct Known {
        std::size_t number = 0;
        std::map<std::pair<Action, unsigned>, Event> state;
    };

    bool keep(int depth, JsonStream::Event event, const JsonStream::Item& item) {
        if (depth == 1 && event == JsonStream::Event::object_start) {
            line_ = stream_.line();
        }
        if (depth != 1 || event != JsonStream::Event::object_end) {
            return true;
        }
        read_event({item, trace_.file, [this](std::string_view /*key*/) { return line_; }});
        return false;
    }

    void read_event(const JsonFields& fields) {
        const std::string type = type_of(fields);
        if (type.ends_with("_barrier_end")) {
            return note_barrier_end(fields);
        }
        if (fields.find("sx") == nullptr) {
            fields.refuse("sx",
                          "a JSON list is read as a Tenstorrent NoC trace, but this event has no "
                          "field 'sx'. A schedule is one JSON object");
        }
        require_one_device(fields);
        Known& processor = processor_of(fields);
        Event event{.cycle = number(fields, "timestamp", kMaxTimestamp), .line = line_};
        first_ = std::min(first_, event.cycle);
        last_ = std::max(last_, event.cycle);
        barriers_ += type.ends_with("_barrier_start") ? 1 : 0;
        if (const auto* const known = std::ranges::find(kEventTypes, type, &EventType::name);
            known != kEventTypes.end()) {
            read_action(fields, *known, processor, event);
        } else if (!type.empty()) {
            ++trace_.skipped[excerpt(fields.text("type"))];
        }
        trace_.processors[processor.number].events.push_back(event);
    }

    void note_barrier_end(const JsonFields& fields) {
        const JsonStream::Item* const stamp = fields.find("timestamp");
        if (stamp != nullptr && stamp->is_number_unsigned() && *stamp != 0) {
            ++timed_ends_;
            last_end_ = std::max(last_end_, stamp->get<Cycle>());
        }
    }

    void require_one_device(const JsonFields& fields) {
        const JsonStream::Item* const device = fields.find("src_device_id");
        if (device == nullptr) {
            return;
        }
        if (std::exchange(device_, *device).value_or(*device) != *device) {
            fields.refuse("src_device_id",
                          "src_device_id differs from that of earlier events; a trace must be "
                          "that of one chip");
        }
        if (has(fields, "dst_device_id") && *fields.find("dst_device_id") != *device) {
            fields.refuse(
                "dst_device_id",
                "dst_device_id differs from src_device_id; a trace must be that of one chip");
        }
    }

    Known& processor_of(const JsonFields& fields) {
        const Tile tile = tile_at(fields, "sx", "sy");
        const auto [found, fresh] = known_.try_emplace(
            {tile.x, tile.y, plain_name(fields.text("proc"))}, Known{trace_.processors.size()});
        if (fresh) {
            trace_.processors.push_back({tile});
        }
        return found->second;
    }

    static void read_action(const JsonFields& fields, const EventType& type, Known& processor,
                            Event& event) {
        event.action = type.action;
        if (type.action == Action::none) {
            return;
        }
        event.noc = fields.choice("noc", {"noc_0", "noc_1"}, 0U);
        if (type.action != Action::read && type.action != Action::write) {
            event.both_nocs = fields.find("noc") == nullptr;
            return;
        }
        fields.require("noc");
        const auto state = processor.state.find({type.action, event.noc});
        const bool set = type.state == State::uses && state != processor.state.end();
        read_target(fields, set ? &state->second : nullptr, event);
        if (type.state == State::sets) {
            processor.state[{type.action, event.noc}] = event;
            event.action = Action::none;
        }
    }

    /// `state`, if there is one, supplies what the event lacks.
    static void read_target(const JsonFields& fields, const Event* state, Event& event) {
        event.multicast = has(fields, "mcast_start_x") && event.action == Action::write;
        if (event.multicast) {
            event.first = tile_at(fields, "mcast_start_x", "mcast_start_y");
            event.last = tile_at(fields, "mcast_end_x", "mcast_end_y");
        } else {
            event.first = event.last =
                state != nullptr && !has(fields, "dx") ? state->first : tile_at(fields, "dx", "dy");
        }
        event.bytes = has(fields, "num_bytes") ? number(fields, "num_bytes", kMaxBytes / 2) : 0;
        if (event.bytes == 0) {
            event.bytes = state != nullptr ? state->bytes : kWordBytes;
        }
    }

    JsonStream stream_;
    Trace trace_;
    /// By tile and name.
    std::map<std::tuple<unsigned, unsigned, std::string>, Known> known_;
    std::optional<JsonStream::Item> device_;
    std::uint32_t line_ = 0;
    /// The timestamps of all events but the ends of barriers.
    Cycle first_ = kNever;
    Cycle last_ = 0;
    std::uint64_t barriers_ = 0;
    std::uint64_t timed_ends_ = 0;
    Cycle last_end_ = 0;
};

}  // namespace

bool is_trace(std::string_view text) {
    constexpr std::string_view kBlanks = "\xef\xbb\xbf \t\r\n";
    const std::size_t first = text.find_first_not_of(kBlanks);
    if (first == std::string_view::npos || text[first] != '[') {
        return false;
    }
    const std::size_t second = text.find_first_not_of(kBlanks, first + 1);
    return second != std::string_view::npos && (text[second] == '{' || text[second] == ']');
}

Trace read_trace(std::string_view text, const std::string& file) {
    return TraceReader(text, file).read();
}

}  // namespace cubenoc::noc_trace
