// Writes a network as SystemVerilog that needs nothing else: modules, top, testbench, file lists.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rtl/export/network_sources.hpp"
#include "rtl/export/network_testbench.hpp"

namespace cubenoc {

inline constexpr std::string_view kNetworkFileList = "network.f";
inline constexpr std::string_view kTestbenchFileList = "testbench.f";
inline constexpr std::string_view kReplayFileList = "replay.f";
inline constexpr std::string_view kReplayTop = "cubenoc_replay_tb";

struct ExportedNetwork {
    /// Relative to the folder, as the file lists name them too.
    std::vector<std::string> files;
    NetworkTestbench testbench;
};

/// Writes into `draft`, from where the caller moves the files into `folder`. Bad input is refused
/// before any file is written. `workload` is null unless there is one to replay.
ExportedNetwork export_network(const Design& design, const HeaderLayout& layout,
                               NetworkSources sources, const TestbenchOptions& testbench,
                               const Stimulus* workload, const std::filesystem::path& draft,
                               const std::filesystem::path& folder);

}  // namespace cubenoc
