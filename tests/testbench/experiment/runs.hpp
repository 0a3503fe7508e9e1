// Running experiments from tests, and reading their tables.
#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>
#include <sstream>

#include "testbench/config/json.hpp"
#include "testbench/experiment/experiment.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {

/// `settings` are `key=value` texts, separated by spaces.
inline Config config_of(const std::string& settings) {
    Config config;
    std::istringstream words(settings);
    for (std::string word; words >> word;) {
        config.set(word);
    }
    return config;
}

/// Puts each of `settings` into a table, and ends with a space.
inline std::string in_table(const std::string& table, const std::string& settings) {
    std::string all;
    std::istringstream words(settings);
    for (std::string word; words >> word;) {
        all.append(table).append(".").append(word).append(" ");
    }
    return all;
}

inline std::string workload(const std::string& name, const std::string& settings) {
    return in_table("workload." + name, settings);
}

inline Json run(const std::string& settings, RunOptions options = {}) {
    options.plain = true;
    return run_experiment(config_of(settings), options);
}

inline double number(const Json& result, std::string_view field) {
    const Json* found = find_field(result, field);
    if (found == nullptr || !found->is_number()) {
        throw std::logic_error(std::string(field) + " is no number in " + result.dump());
    }
    return found->get<double>();
}

inline std::string message_of(const Json& result) { return result.at("error").at("message"); }

/// One column of a table. Commas between quotes are part of their cell.
inline std::vector<double> column(const std::string& table, const std::string& name) {
    std::istringstream lines(table);
    std::vector<double> values;
    std::ptrdiff_t position = -1;
    for (std::string line; std::getline(lines, line);) {
        std::vector<std::string> cells(1);
        bool quoted = false;
        for (const char letter : line) {
            quoted = quoted != (letter == '"');
            if (letter == ',' && !quoted) {
                cells.emplace_back();
            } else {
                cells.back() += letter;
            }
        }
        if (position < 0) {
            position = std::ranges::find(cells, name) - cells.begin();
        } else {
            values.push_back(std::stod(cells.at(position)));
        }
    }
    return values;
}

}  // namespace cubenoc::test
