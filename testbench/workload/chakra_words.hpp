// What summaries and messages say about a Chakra set.
#pragma once

#include "traffic/chakra/file_set.hpp"
#include "traffic/chakra/translation.hpp"

namespace cubenoc {

/// "the Chakra set w on 8 ranks, with 68 collectives, 8 sends and 500 compute nodes".
std::string chakra_description(const chakra::FileSet& files, const chakra::Program& program);

/// Sentences on the set's collectives, sends and compute.
std::vector<std::string> chakra_notes(const chakra::Program& program, const chakra::Rates& rates,
                                      const chakra::Translation& translation);

/// Sentences on what the run leaves out or has to assume.
std::vector<std::string> chakra_warnings(const chakra::Program& program);

/// For a set of one rank that should have `ranks`: what the file holds, and how to go on.
std::string lone_rank_words(const chakra::FileSet& files, const chakra::Program& program,
                            std::uint32_t ranks);

/// "w.3.et", "w.3.et to w.7.et".
std::string file_range_words(const chakra::FileSet& files, std::uint32_t first, std::uint32_t last);

/// "512 B", "1.5 MiB".
std::string rough_size_words(double bytes);

}  // namespace cubenoc
