#include "rtl/synth/reports.hpp"

#include <nlohmann/json.hpp>

#include <charconv>
#include <optional>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "rtl/tools/process.hpp"

namespace cubenoc {
namespace {

constexpr std::uint64_t kNandTransistors = 4;

std::string report_text(const Tool& tool, const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) {
        unexpected_output(tool, "it wrote no " + file.filename().string());
    }
    return read_file(file);
}

/// Nothing unless all of the text is a number.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// For the reports that have no JSON form: the last word, after a space or `=`, of the one line
/// that has `label`.
template <class Number>
Number labelled_number(const Tool& tool, const std::filesystem::path& file,
                       std::string_view label) {
    const std::string text = report_text(tool, file);
    const std::size_t start = text.find(label);
    if (start != std::string::npos && start == text.rfind(label)) {
        std::string line = text.substr(start, text.find('\n', start) - start);
        line.erase(line.find_last_not_of("): ") + 1);
        if (const auto number = number_in<Number>(line.substr(line.find_last_of(" =") + 1))) {
            return *number;
        }
    }
    unexpected_output(tool, fmt::format("{} does not have one line with '{}' and a number",
                                        file.filename().string(), label));
}

void count_cells(const nlohmann::json& design, GateNetlist& gates) {
    for (const auto& cell : design.at("num_cells_by_type").items()) {
        const std::string& type = cell.key();
        const auto count = cell.value().get<std::uint64_t>();
        if (type == "$_DFF_P_" || type == "$_DFF_N_") {
            gates.flip_flops += count;
        } else if (type != "$_NAND_" && type != "$_NOR_" && type != "$_NOT_") {
            refuse(
                "the router has {} cells of the type {}, whose area is unknown; synthesis counts "
                "gates and flip-flops, and no latch or black box",
                count, type);
        }
    }
    const auto transistors = design.at("estimated_num_transistors").get<std::string>();
    const auto number = number_in<std::uint64_t>(transistors);
    if (!number) {
        unexpected_output(kYosys, fmt::format("it counts '{}' transistors", transistors));
    }
    gates.gate_equivalents = *number / kNandTransistors;
}

}  // namespace

GateNetlist read_gate_reports(const std::filesystem::path& folder) {
    GateNetlist gates{.file = folder / "netlist.v"};
    try {
        count_cells(nlohmann::json::parse(report_text(kYosys, folder / "area.json")).at("design"),
                    gates);
        if (std::filesystem::exists(folder / "memories.json")) {
            gates.memory_bits = nlohmann::json::parse(read_file(folder / "memories.json"))
                                    .at("design")
                                    .at("num_memory_bits");
        }
    } catch (const nlohmann::json::exception& error) {
        unexpected_output(kYosys, fmt::format("in the report of `stat -json`, {}", error.what()));
    }
    gates.logic_depth =
        labelled_number<unsigned>(kYosys, folder / "depth.txt", "Longest topological path");
    return gates;
}

CellNetlist read_cell_reports(const std::filesystem::path& folder) {
    return {
        .area_um2 = labelled_number<double>(kYosys, folder / "area.txt", "Chip area for module"),
        .period_ns = -labelled_number<double>(kOpenSta, folder / "slack.txt", "worst slack"),
        .file = folder / "netlist.v",
        .critical_path = folder / "critical_path.txt"};
}

}  // namespace cubenoc
