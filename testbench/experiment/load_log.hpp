// What the routers' counters do not keep: each output's flits over time, for link_load.csv, and the
// flits that each port has injected.
#pragma once

#include <filesystem>

#include <cubenoc/fabric.hpp>
#include "testbench/monitors/latency.hpp"

namespace cubenoc {

struct InjectedFlits {
    std::uint64_t in_run = 0;
    std::uint64_t in_measurement = 0;
};

class LoadLog final : public Observer {
public:
    /// The fabric must outlive it.
    LoadLog(const Fabric& fabric, Window measured);

    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

    /// By channel.
    const std::vector<InjectedFlits>& injected() const { return injected_; }
    /// The last window ends in that cycle, and takes what was sent later too.
    void write(const std::filesystem::path& folder, Cycle end) const;

private:
    using Counts = std::vector<std::uint64_t>;
    Counts flits_out() const;

    const Fabric& fabric_;
    const Topology& topology_;
    Window measured_;
    std::vector<InjectedFlits> injected_;
    /// The run's length is not known beforehand, so at this many, two windows become one.
    std::size_t most_windows_;
    Cycle window_cycles_ = 1;
    /// Each channel's flits at the end of each window.
    std::vector<Counts> at_ends_;
};

}  // namespace cubenoc
