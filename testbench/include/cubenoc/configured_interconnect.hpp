// The TLM-2.0 interconnect that a configuration describes, under the command line's monitors.
#pragma once

#include <cubenoc/interconnect.hpp>
#include <cubenoc/testbench.hpp>

namespace cubenoc {

/// From the hardware's keys, `clock.period_ns` and `tlm.*`. Unless it is set, `router.vnets`
/// becomes 2 in `config`. It makes an sc_time, so set the time resolution first. The
/// configuration's warnings become SystemC warnings. Throws InvalidInput.
InterconnectParameters load_interconnect(Config& config);

/// Routers run as RTL where `cosim.*` says so. A failed check is a SystemC error.
template <unsigned kBusWidth = 32>
class ConfiguredInterconnect : public Interconnect<kBusWidth> {
public:
    ConfiguredInterconnect(const sc_core::sc_module_name& name, Config config)
        : Interconnect<kBusWidth>(name, load_interconnect(config)),
          config_(config),
          monitors_(this->fabric(), config_) {
        SC_METHOD(report_failure);
        this->sensitive << this->network_finished();
        this->dont_initialize();
    }

    /// Of all flits so far, with the fields of `cubenoc run --json`.
    Result result() const { return monitors_.result(config_); }
    /// Its `unused_keys` and `warnings` are those that the command line would print.
    const Config& config() const { return config_; }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = ConfiguredInterconnect;

    void report_failure() {
        if (monitors_.failed()) {
            SC_REPORT_ERROR("cubenoc", result().text("error.message").value_or("").c_str());
        }
    }

    Config config_;
    Monitors monitors_;
};

}  // namespace cubenoc
