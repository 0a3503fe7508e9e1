// The ranks of each process group, from a user's file or from PyTorch's metadata in a trace.
#pragma once

#include <cubenoc/schedule.hpp>

#include <map>

namespace cubenoc::chakra {

/// By `pg_name`.
using ProcessGroups = std::map<std::string, std::vector<Rank>>;

/// A JSON object with a list of ranks for each name. Throws InvalidInput.
ProcessGroups read_process_groups(std::string_view text, const std::string& file);

/// What PyTorch records when it sets up its groups. Empty for any other text.
ProcessGroups pytorch_process_groups(std::string_view input_values);

}  // namespace cubenoc::chakra
