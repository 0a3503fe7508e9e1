// A build from the cache, loaded into this process, and its instances.
#pragma once

#include <cubenoc/types.hpp>

#include <functional>
#include <memory>
#include <optional>

#include "rtl/cosim/verilate.hpp"
#include "rtl/cosim/wave.hpp"
#include "rtl/shim/abi.h"

namespace cubenoc {

/// An assertion in the RTL failed, or the RTL called $stop, $fatal or $finish.
class AssertionFailure : public ProtocolError {
public:
    using ProtocolError::ProtocolError;
};

/// What the RTL can tell about the run that it is part of.
struct RtlRun {
    /// Draws the registers' power-up values, and $urandom.
    std::uint64_t seed = 1;
    /// Its period also sets $time, with or without a waveform.
    WaveWindow window;
    unsigned reset_cycles = 4;
    /// Gets what an instance prints in a cycle. Without it, the text goes to standard error.
    std::function<void(const std::string& instance, Cycle, std::string_view text)> print;
};

/// How often each `cover property` held, by its file, line and name.
using CoverCounts = std::map<std::string, std::uint64_t>;

/// Its instances can take their edges on different threads at once, unless the RTL prints, draws
/// random numbers or writes files. Everything else is for one thread at a time.
class Module {
public:
    explicit Module(const Recipe& recipe, const RtlRun& run = {});
    ~Module();
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    const Build& build() const { return build_; }
    /// The counts of all its living instances, as verilator_coverage reads them.
    void write_coverage(const std::filesystem::path& file) const;
    /// Adds those of its cover properties, for which it must have been built.
    void add_cover_counts(CoverCounts& counts) const;

private:
    friend class Instance;

    Build build_;
    RtlRun run_;
    const CubenocShim* shim_;
    void* context_;
};

/// Every module has the pins clk_i and rst_ni. All inputs start at 0.
class Instance {
public:
    /// `scope` is its name within the RTL, as in "router_5"; `name` is for people.
    Instance(std::shared_ptr<Module> module, const std::string& scope, std::string name);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    const std::string& name() const { return name_; }
    /// The cycle that began with its last edge.
    Cycle now() const { return now_; }
    /// The message of the AssertionFailure that it has thrown since its reset; else empty.
    const std::string& failure() const { return failure_; }
    /// Empty if the module has no such pin.
    Pin pin(std::string_view name) const;

    /// Clocks the module with its reset low.
    void reset();
    /// Lets the outputs follow the inputs, while the clock stays as it is.
    void follow();
    /// The same, as the clock falls.
    void settle();
    /// The edge with which cycle `now` begins. The inputs must have settled.
    void rise(Cycle now);
    /// Runs the `final` blocks, unless they have run since the last edge or the instance has
    /// failed. Returns the message with which they failed; else an empty one.
    const std::string& finish();

    /// For a module that was built for it. Failures to write are std::runtime_error.
    void open_wave(const std::filesystem::path& file);
    void close_wave();

private:
    void evaluate(std::uint64_t time_ps);
    /// Passes on what the RTL has printed, and returns `failure`.
    std::optional<std::string> after_call(const char* failure) const;
    void dump_cycle();
    void check_wave(const char* failure) const;

    std::shared_ptr<Module> module_;
    const CubenocShim& shim_;
    const WaveWindow& window_;
    std::string name_;
    void* instance_;
    Pin clock_;
    Cycle now_ = 0;
    /// There has been no edge since the reset, so no time has passed.
    bool fresh_ = true;
    std::string failure_;
    std::optional<std::string> final_failure_;

    void* wave_ = nullptr;
    Cycle next_wave_cycle_ = 0;
    std::filesystem::path wave_file_;
};

}  // namespace cubenoc
