#include "rtl/cosim/verilator_output.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <iterator>
#include <sstream>

#include "rtl/tools/process.hpp"

namespace cubenoc {

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

const std::string& verilator_include_folder() {
    static const std::string folder = [] {
        const std::string output = require_tool(kVerilator, {"--getenv", "VERILATOR_ROOT"});
        std::string include = output.substr(0, output.find('\n')) + "/include";
        if (std::error_code error; !std::filesystem::exists(include + "/verilated.h", error)) {
            unexpected_output(kVerilator, fmt::format("its folder {} has no verilated.h", include));
        }
        return include;
    }();
    return folder;
}

std::string first_errors(const std::string& output) {
    constexpr unsigned kShownLines = 20;
    std::string shown;
    unsigned count = 0;
    bool in_error = false;
    for (const std::string& line : lines_of(output)) {
        if (line.starts_with('%')) {
            in_error = line.starts_with("%Error") && !line.starts_with("%Error: Exiting") &&
                       !line.starts_with("%Error: Command Failed");
        }
        if (in_error && line.find("verilator.org") == std::string::npos && count++ < kShownLines) {
            shown += '\n' + line;
        }
    }
    return shown.empty() ? '\n' + output : shown;
}

std::vector<std::string> undeclared_parameters(const std::string& output) {
    constexpr std::string_view kMark = "were not found in the design:";
    std::vector<std::string> names;
    if (const std::size_t at = output.find(kMark); at != std::string::npos) {
        std::istringstream words(lines_of(output.substr(at + kMark.size())).front());
        names.assign(std::istream_iterator<std::string>(words), {});
    }
    return names;
}

bool is_duplicate(const std::string& output, const std::string& file) {
    return output.find(fmt::format("%Warning-MODDUP: {}:", file)) != std::string::npos;
}

std::vector<std::string> sources_read(const std::string& record) {
    std::vector<std::string> names;
    // A source's line reads `S SIZE ... "name"`. Later versions put a quoted hash before the name.
    for (const std::string& line : lines_of(record)) {
        if (!line.starts_with("S ") || !line.ends_with('"')) {
            continue;
        }
        const std::size_t first = line.rfind('"', line.size() - 2) + 1;
        const std::filesystem::path name = line.substr(first, line.size() - first - 1);
        if (!name.filename().string().starts_with("verilator_bin") &&
            name.parent_path() != verilator_include_folder()) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<PinDeclaration> declared_pins(const std::string& header) {
    std::vector<PinDeclaration> pins;
    // A pin's line reads `VL_IN8(&clk_i,0,0);` or `VL_OUTW(&data_o,95,0,3);`.
    for (const std::string& line : lines_of(header)) {
        std::array<char, 16> kind{};
        std::array<char, 256> name{};
        int high = 0;
        int low = 0;
        if (std::sscanf(line.c_str(), " VL_%15[A-Z0-9](&%255[^,],%d,%d", kind.data(), name.data(),
                        &high, &low) == 4) {
            pins.push_back({.name = name.data(),
                            .input = std::string_view(kind.data()).starts_with("IN"),
                            .bits = static_cast<unsigned>(std::abs(high - low)) + 1});
        }
    }
    if (pins.empty() && header.find("clk") != std::string::npos) {
        unexpected_output(kVerilator, "its header declares the pins in an unknown form");
    }
    return pins;
}

std::vector<std::pair<std::string, std::uint64_t>> cover_properties(const std::string& counts) {
    std::vector<std::pair<std::string, std::uint64_t>> properties;
    // A point's line reads `C 'FIELDS' COUNT`. A field is byte 1, its key, byte 2 and its value.
    for (const std::string& line : lines_of(counts)) {
        const std::size_t end = line.rfind('\'');
        const auto field = [&](const std::string& key) {
            const std::size_t at = line.find('\1' + key + '\2');
            const std::size_t first = at == std::string::npos ? end : at + key.size() + 2;
            return line.substr(first, std::min(line.find('\1', first), end) - first);
        };
        if (line.starts_with("C '") && field("page").starts_with("v_user")) {
            properties.emplace_back(
                fmt::format("{}:{} {}", std::filesystem::path(field("f")).filename().string(),
                            field("l"), field("o")),
                std::stoull(line.substr(end + 1)));
        }
    }
    return properties;
}

}  // namespace cubenoc
