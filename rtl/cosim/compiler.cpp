#include "rtl/cosim/compiler.hpp"

#include <fmt/format.h>

#include <set>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "rtl/cosim/verilator_output.hpp"
#include "rtl/tools/cache.hpp"
#include "rtl/tools/process.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

using Words = std::vector<std::string>;

const Words kCompilerFlags{
    "-std=gnu++17", "-O2", "-fPIC", "-fvisibility=hidden", "-w", "-pipe", "-fcf-protection=none"};

Words compiler_words(const Words& more) {
    const std::string& include = verilator_include_folder();
    Words words = kCompilerFlags;
    words.insert(words.end(), {"-I" + include, "-I" + include + "/vltstd"});
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// A folder with the shim's sources and what `words` make of them.
std::filesystem::path runtime_part(const std::string& name, const Words& words) {
    return cached({"runtime-" + name, {toolchain_identity()}},
                  fmt::format("Compiling Verilator's runtime ({})", name),
                  [&](const std::filesystem::path& draft) {
                      unpack("shim", draft);
                      require_tool(kCompiler, compiler_words(words), draft / "shim");
                  }) /
           "shim";
}

std::filesystem::path precompiled_prelude() {
    return runtime_part("header", {"-x", "c++-header", "prelude.h", "-o", "prelude.h.gch"});
}

std::string runtime_object(const std::string& name, const char* optimisation) {
    return runtime_part(name, {optimisation, "-c", name + ".cc", "-o", "part.o"}) / "part.o";
}

std::string module_header(const std::filesystem::path& verilated,
                          std::span<const PinDeclaration> pins) {
    std::set<std::string> units;
    for (const auto& entry : std::filesystem::directory_iterator(verilated)) {
        if (entry.path().extension() == ".cpp") {
            units.insert(entry.path().filename());
        }
    }
    std::string text;
    for (const std::string& unit : units) {
        text += fmt::format("#include \"{}\"\n", unit);
    }
    text += "#define CUBENOC_PINS(top)";
    for (const PinDeclaration& pin : pins) {
        text += fmt::format(" &top.{},", pin.name);
    }
    return text + '\n';
}

}  // namespace

std::string toolchain_identity() {
    return fmt::format("{}\n{}\n{}\n{}", tool_version(kVerilator), tool_version(kCompiler),
                       shipped_hash("shim"), fmt::join(kCompilerFlags, " "));
}

Words prepare_runtime(Instruments instruments) {
    const std::filesystem::path shim = precompiled_prelude();
    Words words{"-include", shim / "prelude.h", shim / "module.cc", runtime_object("core", "-O1")};
    if (instruments.wave) {
        words.insert(words.end(), {"-DCUBENOC_WAVE", runtime_object("wave", "-O1")});
    }
    if (instruments.counts()) {
        words.insert(words.end(), {"-DCUBENOC_COVERAGE", runtime_object("coverage", "-O0")});
    }
    return words;
}

void compile_module(const std::filesystem::path& folder, std::span<const PinDeclaration> pins,
                    const Words& runtime, bool optimise) {
    const std::filesystem::path verilated = folder / kVerilatedFolder;
    write_file(verilated / "verilated_module.h", module_header(verilated, pins));
    Words words = runtime;
    words.insert(words.end(), {"-I", kVerilatedFolder, "-shared", "-pthread", "-Wl,-z,defs", "-s",
                               "-o", kModuleLibrary});
    if (!optimise) {
        words.emplace_back("-O0");
    }
    const ToolRun run = run_tool(kCompiler, compiler_words(words), folder);
    if (run.succeeded) {
        return;
    }
    constexpr std::size_t kShownBytes = 2000;
    if (const std::size_t at = run.output.find("undefined reference"); at != std::string::npos) {
        refuse("the RTL calls C code through DPI, which co-simulation cannot link: {}",
               run.output.substr(at, run.output.find('\n', at) - at));
    }
    throw std::runtime_error("compiling Verilator's output failed:\n" +
                             run.output.substr(0, kShownBytes));
}

}  // namespace cubenoc
