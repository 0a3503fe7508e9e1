// A trace of Tenstorrent's NoC profiler: what each processor of each tile asked of the two NoCs,
// and when. docs/tenstorrent.md says what becomes of each type of event.
#pragma once

#include <cubenoc/types.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc::noc_trace {

struct Tile {
    unsigned x = 0;
    unsigned y = 0;
};

enum class Action : std::uint8_t {
    /// Such as the start of a kernel. Only its time counts.
    none,
    read,
    write,
    wait_for_reads,
    wait_for_writes,
    wait_for_all,
};

struct Event {
    Action action = Action::none;
    /// From the trace's first event.
    Cycle cycle = 0;
    unsigned noc = 0;
    /// A barrier that names no NoC waits on both.
    bool both_nocs = false;
    /// The corners of the rectangle that it addresses, which is one tile unless it is a multicast.
    Tile first;
    Tile last;
    bool multicast = false;
    std::uint64_t bytes = 0;
    std::uint32_t line = 0;
};

struct Processor {
    Tile tile;
    /// In the order of their times. The ends of barriers are measurements, and are not among them.
    std::vector<Event> events;
};

struct Trace {
    std::string file;
    std::vector<Processor> processors;
    /// What the chip took. Nothing if the trace lacks the end of some barrier, or has no barrier.
    std::optional<Cycle> measured_cycles;
    /// The number of events of each type that cubenoc does not simulate.
    std::map<std::string, std::uint64_t> skipped;
};

/// Whether the text is a JSON list of objects, which no other file of a workload is.
bool is_trace(std::string_view text);

/// Throws InvalidInput, with the file and the line.
Trace read_trace(std::string_view text, const std::string& file);

}  // namespace cubenoc::noc_trace
