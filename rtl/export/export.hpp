// Writes a network as SystemVerilog that needs nothing else: modules, top, testbench, file lists.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rtl/axi/bridges.hpp"
#include "rtl/export/delivery.hpp"
#include "rtl/export/network_testbench.hpp"

namespace cubenoc {

inline constexpr std::string_view kNetworkFileList = "network.f";
inline constexpr std::string_view kTestbenchFileList = "testbench.f";
inline constexpr std::string_view kReplayFileList = "replay.f";
inline constexpr std::string_view kReplayTop = "cubenoc_replay_tb";

struct ExportChoice {
    /// With bridges, their design and their layout.
    const Design& design;
    const HeaderLayout& layout;
    /// Null for the native pins.
    const Bridges* bridges = nullptr;
    DeliveryOptions delivery;
    TestbenchOptions testbench;
    /// Null unless there is a workload to replay.
    const Stimulus* workload = nullptr;
};

struct ExportedNetwork {
    /// Relative to the folder, as the file lists name them too.
    std::vector<std::string> files;
    std::vector<TopPort> ports;
    /// With bridges it has only `messages`, which are transactions or frames.
    NetworkTestbench testbench;
    std::string readme;
};

/// Writes into `draft`, from where the caller moves the files into `folder`. Bad input is refused
/// before any file is written.
ExportedNetwork export_network(const ExportChoice& choice, NetworkSources sources,
                               const std::filesystem::path& draft,
                               const std::filesystem::path& folder);

}  // namespace cubenoc
