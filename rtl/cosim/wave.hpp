// Waveforms of routers' pins, field by field, whether the model or RTL is behind them.
#pragma once

#include <cubenoc/routing.hpp>

#include <map>

#include "io/files.hpp"

namespace cubenoc {

/// The cycles that a waveform holds, both ends included. Cycle c begins at c periods.
struct WaveWindow {
    Cycle first = 0;
    Cycle last = kNever;
    std::uint64_t period_ps = 1000;

    bool holds(Cycle cycle) const { return first <= cycle && cycle <= last; }
    std::uint64_t rise_ps(Cycle cycle) const { return cycle * period_ps; }
    std::uint64_t fall_ps(Cycle cycle) const { return rise_ps(cycle) + period_ps / 2; }
};

/// One VCD file for some routers. Fields are x while their bundle is not valid.
class PinWave {
public:
    PinWave(const std::filesystem::path& file, const Design& design,
            std::span<const RouterId> routers, WaveWindow window);

    /// What was on a router's pins in a cycle. Cycles that go back in time are left out.
    void record(RouterId router, Cycle cycle, std::span<const PortPins> in,
                std::span<const PortPins> out);
    /// Gives the file its name. Later cycles are left out.
    void close();

private:
    void declare(const std::string& name, unsigned bits);
    void declare_bundles(const char* direction, unsigned payload_bits);
    void begin_cycle(Cycle cycle);
    void end_cycle();
    void record_bundles(std::size_t& signal, const PortPins& pins);
    void change(std::size_t signal, const std::string& bits);

    AtomicFile file_;
    WaveWindow window_;
    std::string text_;
    /// By signal: the value that it was last given.
    std::vector<std::string> values_;
    std::map<RouterId, std::size_t> first_signal_;
    Cycle cycle_ = kNever;
    bool closed_ = false;
};

}  // namespace cubenoc
