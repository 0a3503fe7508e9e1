// What failed in a run, where and when, and how to look closer.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <map>

#include "io/files.hpp"
#include "rtl/cosim/cosimulation.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/report/pages.hpp"
#include "testbench/report/rerun.hpp"

namespace cubenoc::report {
namespace {

std::string what_failed(const std::string& status) {
    static const std::map<std::string, std::string> kMeanings{
        {"mismatch", "The RTL and the model differ on a pin."},
        {"protocol_error", "A module broke a rule of its ports."},
        {"assertion", "An assertion in the RTL failed."},
        {"deadlock", "Flits are stuck in the network."},
        {"lost_flit", "A flit or a credit never arrived."},
        {"wrong_data", "Data arrived that is not what was sent, or not the collective's result."},
        {"timeout", "The run was not complete by run.max_cycles."}};
    const auto found = kMeanings.find(status);
    return found == kMeanings.end() ? "" : found->second;
}

/// The number behind the first "WORD " of a message that has one.
std::optional<std::uint64_t> number_after(std::string_view message, std::string_view word) {
    for (std::size_t at = message.find(word); at != std::string_view::npos;
         at = message.find(word, at + 1)) {
        std::uint64_t number = 0;
        if (std::from_chars(message.begin() + at + word.size(), message.end(), number).ec ==
            std::errc{}) {
            return number;
        }
    }
    return std::nullopt;
}

/// The checkers of the RTL begin their messages with "cycle N, PLACE: ".
std::string failure_place(const Json& result) {
    for (const char* field : {"cosim.mismatch.instance", "deadlock.root"}) {
        if (std::string place = text_at(result, field); !place.empty()) {
            return place;
        }
    }
    const std::string message = text_at(result, "error.message");
    const std::size_t comma = message.find(", ");
    const std::size_t colon = message.find(": ");
    return message.starts_with("cycle ") && comma < colon && colon < message.find('\n')
               ? message.substr(comma + 2, colon - comma - 2)
               : "";
}

std::uint64_t failure_cycle(const Json& result) {
    const std::string message = text_at(result, "error.message");
    const Json* const last = find_field(result, "cycles");
    return number_after(message.substr(0, message.find('\n')), "cycle ")
        .value_or(last != nullptr && last->is_number_unsigned() ? last->get<std::uint64_t>() : 0);
}

/// The router that the message names, or else the first of a deadlock's circle.
std::uint64_t suspect_router(const Json& result) {
    return number_after(text_at(result, "error.message"), "router ")
        .value_or(number_after(text_at(result, "deadlock.cycle.0"), "-> ").value_or(0));
}

Html failure_facts(const Json& result) {
    std::vector<Row> rows{{text_at(result, "status") == "deadlock" ? "Found in cycle" : "Cycle",
                           std::to_string(failure_cycle(result))},
                          {"Place", failure_place(result)},
                          {"Signal", text_at(result, "cosim.mismatch.signal")},
                          {"In the RTL", text_at(result, "cosim.mismatch.actual")},
                          {"In the model", text_at(result, "cosim.mismatch.expected")},
                          {"Stuck VCs", number_at(result, "deadlock.waiting_vcs") > 0
                                            ? text_at(result, "deadlock.waiting_vcs")
                                            : ""},
                          {"Flits delivered", text_at(result, "flits.delivered")}};
    std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
    return table({"Failure", text_at(result, "status")}, rows);
}

Html deadlock_tables(const Json& result) {
    const std::span<const Json> circle = list_at(result, "deadlock.cycle");
    std::vector<Row> waits;
    for (std::size_t at = 0; at < circle.size(); ++at) {
        waits.push_back({shown(circle[at]), shown(circle[(at + 1) % circle.size()])});
    }
    std::vector<Row> others;
    for (const Json& channel : list_at(result, "deadlock.waiting")) {
        if (std::ranges::count(circle, channel) == 0) {
            others.push_back({shown(channel)});
        }
    }
    return (waits.empty() ? Html()
                          : paragraph("These channels wait for each other in a circle.") +
                                table({"The packet in", "waits for"}, waits)) +
           folded(waits.empty() ? "The VCs that are stuck"
                                : "The VCs that are stuck behind the circle",
                  table({"VC"}, others));
}

std::string waveforms_note(const std::filesystem::path& folder, const Json& result) {
    constexpr std::size_t kNamedWaveforms = 5;
    std::vector<std::string> names;
    std::ranges::copy(files_like(folder, {"*.vcd"}), std::back_inserter(names));
    const std::string suspect = fmt::format("router_{}.vcd", suspect_router(result));
    std::stable_partition(names.begin(), names.end(), [&suspect](const std::string& name) {
        return name == suspect || !name.starts_with("router_");
    });
    const std::size_t more = names.size() - std::min(names.size(), kNamedWaveforms);
    names.resize(names.size() - more);
    return (names.empty() ? "This folder has no waveforms."
                          : fmt::format("Waveforms in this folder: {}{}.", fmt::join(names, ", "),
                                        more > 0 ? fmt::format(" and {} more", more) : "")) +
           (std::filesystem::exists(folder / "rtl.log") ? " rtl.log has all that the RTL printed."
                                                        : "");
}

/// A waveform of a whole long run would fill a disk, but it must reach back to where a hang began.
/// --wave shows only so many routers.
CommandWords wave_words(const Json& result) {
    constexpr std::uint64_t kCyclesShown = 20000;
    CommandWords words;
    if (const std::uint64_t cycle = failure_cycle(result); cycle > kCyclesShown) {
        words.push_back(fmt::format("cosim.wave_first_cycle={}", cycle - kCyclesShown));
    }
    const double routers = number_at(result, "cosim.routers")
                               .value_or(number_at(result, "network.routers").value_or(0));
    if (routers > kMaxWaveRouters) {
        words.push_back(fmt::format("cosim.wave_routers={}", suspect_router(result)));
    }
    // Another failure gets another folder, so that the overwrite rule does not refuse its command.
    const std::string name = content_hash(rerun_command(result)).substr(0, 6);
    words.insert(words.end(), {"--wave", "--out", "failure-" + name});
    return words;
}

}  // namespace

Html failure_card(const std::filesystem::path& folder, const Json& result) {
    const std::string what = what_failed(text_at(result, "status"));
    if (what.empty()) {
        return {};
    }
    return card("What failed", what,
                failure_facts(result) + deadlock_tables(result) +
                    paragraph(waveforms_note(folder, result) +
                              " This command repeats the failure, and writes waveforms of the "
                              "cycles that lead up to it. " +
                              inputs_note(result)) +
                    command_block(rerun_command(folder, result, wave_words(result))));
}

}  // namespace cubenoc::report
