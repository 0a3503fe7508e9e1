// The file of an all-to-all with listed sizes: a CSV table with a row for each pair of ranks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "traffic/collectives/sizes.hpp"
#include "traffic/formats/text.hpp"

namespace cubenoc {

/// `ranks` is the size of the smallest group. Some pair of different ranks has bytes. `file` is for
/// messages.
std::vector<PairBytes> read_sizes(std::string_view text, const std::string& file,
                                  std::uint32_t ranks, const WarningSink& warn = drop_warning);

}  // namespace cubenoc
