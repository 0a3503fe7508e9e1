#include "testbench/workload/layers_file.hpp"

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc {
namespace {

Layer layer_of(const CsvRow& row) {
    constexpr Cycle kMaxLayerCycles = kMaxStartCycle / kMaxLayers / 2;
    const std::string name = typed::lower(row.text("layer"));
    if (name == "total" || name == "totals") {
        row.refuse("a row of totals would count every layer twice; remove it");
    }
    const Layer layer{.forward_cycles = row.number_or("forward_cycles", kMaxLayerCycles, 0),
                      .backward_cycles = row.number("backward_cycles", kMaxLayerCycles),
                      .gradient_bytes = row.size("gradient_bytes", kMaxBytes)};
    if (layer.gradient_bytes % kElementBytes != 0) {
        row.refuse(
            fmt::format("gradient_bytes is {}; it must be a multiple of 4", layer.gradient_bytes));
    }
    return layer;
}

}  // namespace

std::vector<Layer> read_layers(std::string_view text, const std::string& file,
                               const WarningSink& warn) {
    const CsvColumns columns{.required = {"backward_cycles", "gradient_bytes"},
                             .optional = {"layer", "forward_cycles"},
                             .of_names = {"layer"}};
    std::vector<Layer> layers;
    std::uint64_t bytes = 0;
    const auto read_row = [&](const CsvRow& row) {
        if (layers.size() == kMaxLayers) {
            row.refuse(fmt::format("the limit is {} layers", kMaxLayers));
        }
        bytes += layers.emplace_back(layer_of(row)).gradient_bytes;
        if (bytes > kMaxBytes) {
            row.refuse("the gradients up to here are more than the limit of 1 TiB");
        }
    };
    read_csv(text, file, columns, read_row, warn);
    if (bytes == 0) {
        refuse("{}: no layer has gradients, so there is nothing to synchronise", file);
    }
    return layers;
}

}  // namespace cubenoc
