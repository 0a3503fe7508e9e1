// Runs that write their tables, for the tests of what explains a run.
#pragma once

#include <fmt/format.h>

#include <numeric>

#include "tests/testbench/experiment/runs.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc::test {

inline const std::string kMesh = "topology.kind=mesh topology.k=4x4 ";
inline const std::string kLine = "topology.kind=mesh topology.k=8 topology.n=1 ";

inline double sum_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end());
}

class Explained : public testing::Test {
protected:
    using Cells = std::map<std::string, std::string>;

    /// The path of a trace whose rows are "src,dst,bytes", or go on with ",after,delay_cycles".
    /// Their ids count from 0.
    std::string trace(const std::vector<std::string>& rows) {
        std::string text = "id,cycle,src,dst,bytes,after,delay_cycles\n";
        for (std::size_t id = 0; const std::string& row : rows) {
            text += fmt::format("{},0,{}{}\n", id++, row,
                                std::ranges::count(row, ',') == 2 ? ",,0" : "");
        }
        return folder_.write(fmt::format("trace{}.csv", traces_++), text).string() + " ";
    }

    Json stored(const std::string& settings, RunOptions options = {}) const {
        options.out = folder_.path();
        return run(settings, options);
    }
    std::string text_of(const std::string& table) const { return folder_.read(table); }
    std::vector<double> numbers(const std::string& table, const std::string& name) const {
        return column(text_of(table), name);
    }
    std::vector<Cells> rows_of(const std::string& table) const {
        const std::string text = text_of(table);
        std::vector<std::string> header;
        std::istringstream names(text.substr(0, text.find('\n')));
        for (std::string name; std::getline(names, name, ',');) {
            header.push_back(name);
        }
        std::vector<Cells> rows;
        read_csv(text, table, {.required = header}, [&](const CsvRow& row) {
            Cells& cells = rows.emplace_back();
            for (const std::string& name : header) {
                cells[name] = row.text(name);
            }
        });
        return rows;
    }

private:
    Scratch folder_;
    unsigned traces_ = 0;
};

}  // namespace cubenoc::test
