// A Verilated router as a SystemC module, for a testbench that wires the parts itself.
// docs/cosimulation.md explains the checks, and what a router of your own must look like.
#pragma once

#include <cubenoc/parts.hpp>

#include <filesystem>
#include <optional>

namespace cubenoc {

/// The defaults give the stock RTL, in lockstep with the model. Each member but `seed` means what
/// the key `cosim.NAME` does.
struct RtlOptions {
    /// Your own router: Verilog or SystemVerilog files and .f file lists, in order of compilation.
    std::vector<std::filesystem::path> sources;
    /// The router's module. If empty, a file list's --top-module counts, or else cubenoc_router.
    std::string top;
    std::vector<std::filesystem::path> include_dirs;
    /// Each is `NAME` or `NAME=TEXT`.
    std::vector<std::string> defines;
    /// Of the top module. Each is `NAME=VALUE`.
    std::vector<std::string> parameters;
    /// Compare every output with the model's in each cycle. If unset, only the stock RTL is
    /// compared.
    std::optional<bool> lockstep;
    /// Draws the registers' power-up values, and $urandom.
    std::uint64_t seed = 1;

    friend bool operator==(const RtlOptions&, const RtlOptions&) = default;
};

/// Stands in for a Router, with the same ports and the same count of cycles.
///
/// A failed assertion, a lockstep mismatch and a rule that your own router breaks each throw
/// ProtocolError, which SystemC reports. `final` blocks run at `sc_stop`, and report in the same
/// way.
class RtlRouter : public Part {
public:
    /// Runs Verilator, unless the build cache has this shape of router. Throws InvalidInput for bad
    /// options, and for sources that do not compile or that lack a router's pins.
    RtlRouter(const sc_core::sc_module_name& name, const Design& design, RouterId router,
              const RtlOptions& options = {});
    ~RtlRouter() override;

private:
    struct Rtl;

    RtlRouter(const sc_core::sc_module_name& name, std::unique_ptr<Rtl> rtl);
    void end_of_simulation() override;

    std::unique_ptr<Rtl> rtl_;
};

}  // namespace cubenoc
