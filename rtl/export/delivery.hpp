// What makes an export fit another team's flow: its names, its reset and its timescale, and the
// files that tools beside a simulator read.
#pragma once

#include "rtl/export/network_sources.hpp"
#include "rtl/export/top_port.hpp"

namespace cubenoc {

/// Each mirrors its key: rtl.prefix, rtl.reset, rtl.timescale and clock.period_ns.
struct DeliveryOptions {
    std::string prefix = "cubenoc";
    bool asynchronous_reset = false;
    /// Empty for none.
    std::string timescale = "1ns/1ps";
    double period_ns = 1;

    /// `text` with this prefix in place of cubenoc's, in every name.
    std::string renamed(std::string text) const;
};

/// Neither of these changes a user's own files.
void make_reset_asynchronous(SourceTree& tree);
void add_timescale(SourceTree& tree, const std::string& timescale);

/// Of all files, and within all files.
void rename_all(SourceTree& tree, const DeliveryOptions& delivery);

/// Constraints in SDC, and a FuseSoC core file, for the top cubenoc_network.
std::string timing_constraints(std::span<const TopPort> ports, const DeliveryOptions& delivery);
std::string core_file(const SourceTree& tree, std::span<const std::string> network,
                      std::span<const std::string> testbench);

}  // namespace cubenoc
