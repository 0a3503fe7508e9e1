#include "testbench/workload/sizes_file.hpp"

#include <algorithm>
#include <unordered_map>

#include "hw/base/require.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc {
namespace {

std::uint32_t member_in(const CsvRow& row, std::string_view column, std::uint32_t ranks) {
    if (const std::uint64_t rank = whole_number(row.text(column)).value_or(0); rank >= ranks) {
        row.refuse(
            fmt::format("{} is {}; it must be a rank from 0 to {}. Ranks count from 0, and "
                        "where there are several groups, within each group",
                        column, rank, ranks - 1));
    }
    return static_cast<std::uint32_t>(row.number(column, ranks - 1));
}

PairBytes pair_of(const CsvRow& row, std::uint32_t ranks) {
    const PairBytes pair{member_in(row, "src", ranks), member_in(row, "dst", ranks),
                         row.size("bytes", kMaxBytes)};
    if (pair.bytes % kElementBytes != 0) {
        row.refuse(fmt::format("bytes is {}; it must be a multiple of 4, the size of an element",
                               pair.bytes));
    }
    return pair;
}

}  // namespace

std::vector<PairBytes> read_sizes(std::string_view text, const std::string& file,
                                  std::uint32_t ranks, const WarningSink& warn) {
    std::vector<PairBytes> pairs;
    std::unordered_map<std::uint64_t, std::uint32_t> line_of_pair;
    std::vector<std::uint64_t> sent(ranks);
    const auto read_row = [&](const CsvRow& row) {
        const PairBytes& pair = pairs.emplace_back(pair_of(row, ranks));
        const auto [earlier, added] =
            line_of_pair.try_emplace(std::uint64_t{pair.src} * ranks + pair.dst, row.line());
        if (!added) {
            row.refuse(fmt::format(
                "line {} also gives the bytes from rank {} to rank {}; give each pair one row",
                earlier->second, pair.src, pair.dst));
        }
        sent[pair.src] += pair.bytes;
        if (sent[pair.src] > kMaxBytes) {
            row.refuse(fmt::format("rank {} sends more than the limit of 1 TiB", pair.src));
        }
    };
    read_csv(text, file, {.required = {"src", "dst", "bytes"}}, read_row, warn);
    const auto travels = [](const PairBytes& pair) {
        return pair.src != pair.dst && pair.bytes > 0;
    };
    if (std::ranges::none_of(pairs, travels)) {
        refuse(
            "{}: no row below the header has bytes for another rank, so there is nothing to send",
            file);
    }
    return pairs;
}

}  // namespace cubenoc
