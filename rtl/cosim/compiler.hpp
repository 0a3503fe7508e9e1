// Compiles Verilator's output. Verilator's own makefiles would build its runtime again for each
// module, need Python, and refuse a folder with a space in its path.
#pragma once

#include "rtl/cosim/verilate.hpp"

namespace cubenoc {

inline constexpr const char* kModuleLibrary = "module.so";
/// Where Verilator writes, within a build's folder.
inline constexpr const char* kVerilatedFolder = "verilated";

/// All about the tools and the shim that a build depends on.
std::string toolchain_identity();

/// Makes the parts of the runtime that these instruments need, unless they are in the cache.
/// Returns what they add to the command that compiles and links a module.
std::vector<std::string> prepare_runtime(Instruments instruments);

/// Turns kVerilatedFolder into kModuleLibrary, both within `folder`. Throws InvalidInput if the
/// module calls a DPI function.
void compile_module(const std::filesystem::path& folder, std::span<const PinDeclaration> pins,
                    const std::vector<std::string>& runtime, bool optimise);

}  // namespace cubenoc
