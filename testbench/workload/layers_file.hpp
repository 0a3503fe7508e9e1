// The file of a training step: a CSV table with a row for each layer, first layer first.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "traffic/collectives/training.hpp"
#include "traffic/formats/text.hpp"

namespace cubenoc {

inline constexpr std::size_t kMaxLayers = 1U << 16U;

/// Some layer has gradients. `file` is for messages.
std::vector<Layer> read_layers(std::string_view text, const std::string& file,
                               const WarningSink& warn = drop_warning);

}  // namespace cubenoc
