#include "testbench/workload/layers_file.hpp"

#include "hw/base/require.hpp"
#include "testbench/config/value.hpp"
#include "traffic/formats/csv.hpp"
#include "traffic/formats/typed.hpp"

namespace cubenoc {
namespace {

/// A plain number, or a size with its unit as in traffic.bytes.
std::uint64_t gradient_size(const CsvRow& row) {
    const Key column{.name = "gradient_bytes", .type = KeyType::kSize, .high = kMaxBytes};
    const std::string text = typed::lower(row.text(column.name));
    if (text.find_first_of("bkmg") == std::string::npos) {
        return row.number(column.name, kMaxBytes);
    }
    try {
        return std::get<std::int64_t>(
            parse_items(column, {std::string(row.text(column.name))}, false, {}).items.front());
    } catch (const InvalidInput& refusal) {
        row.refuse(refusal.what());
    }
}

Layer layer_of(const CsvRow& row) {
    constexpr Cycle kMaxLayerCycles = kMaxStartCycle / kMaxLayers / 2;
    const std::string name = typed::lower(row.text("layer"));
    if (name == "total" || name == "totals") {
        row.refuse("a row of totals would count every layer twice; remove it");
    }
    const Layer layer{.forward_cycles = row.number_or("forward_cycles", kMaxLayerCycles, 0),
                      .backward_cycles = row.number("backward_cycles", kMaxLayerCycles),
                      .gradient_bytes = gradient_size(row)};
    if (layer.gradient_bytes % kElementBytes != 0) {
        row.refuse(
            fmt::format("gradient_bytes is {}; it must be a multiple of 4", layer.gradient_bytes));
    }
    return layer;
}

}  // namespace

std::vector<Layer> read_layers(std::string_view text, const std::string& file) {
    const CsvColumns columns{.required = {"backward_cycles", "gradient_bytes"},
                             .optional = {"layer", "forward_cycles"}};
    std::vector<Layer> layers;
    std::uint64_t bytes = 0;
    read_csv(text, file, columns, [&](const CsvRow& row) {
        if (layers.size() == kMaxLayers) {
            row.refuse(fmt::format("the limit is {} layers", kMaxLayers));
        }
        bytes += layers.emplace_back(layer_of(row)).gradient_bytes;
        if (bytes > kMaxBytes) {
            row.refuse("the gradients up to here are more than the limit of 1 TiB");
        }
    });
    if (bytes == 0) {
        refuse("{}: no layer has gradients, so there is nothing to synchronise", file);
    }
    return layers;
}

}  // namespace cubenoc
