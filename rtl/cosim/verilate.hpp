// From SystemVerilog to a shared object in the build cache.
#pragma once

#include "rtl/cosim/pins.hpp"
#include "rtl/cosim/sources.hpp"

namespace cubenoc {

/// What is compiled in beside the logic. Each makes the build and the simulation slower.
struct Instruments {
    bool wave = false;
    /// Counts of the lines that run, and of each `cover property`.
    bool line_coverage = false;
    bool cover_properties = false;

    bool counts() const { return line_coverage || cover_properties; }
};

struct Recipe {
    /// For people, and for the cache folder's name: "router".
    std::string kind;
    std::string top;
    /// What the design sets. A user's module gets those that it declares.
    std::map<std::string, std::string> parameters;
    /// Those that a module must declare if the design sets them, each with what needs it.
    std::map<std::string, std::string> needed_by;
    std::vector<PinDeclaration> pins;
    /// Compiled before the library's own SystemVerilog.
    RtlSources sources;
    /// The texts of further files, by their names. Packages come before the user's files.
    std::map<std::string, std::string> generated;
    Instruments instruments;
};

/// What Verilator finds out about a recipe's module.
struct Elaboration {
    std::vector<PinDeclaration> pins;
    /// Those of the design and of the user that the module declares.
    std::map<std::string, std::string> parameters;
    /// The user's files that went into it, included ones too, as they were then.
    FileHashes inputs;
    /// The files of rtl/sv, and the generated ones, that no file or module of the user's replaces.
    std::vector<std::string> library_files;
};

struct Build {
    Elaboration module;
    std::filesystem::path library;
};

/// Finds the build in the cache, or makes it. Throws InvalidInput for a user's RTL that does not
/// compile or has the wrong pins, and MissingTool.
Build verilate(const Recipe& recipe);
/// The same without the C++ compiler, and so within a second or two.
Elaboration elaborate(const Recipe& recipe);

}  // namespace cubenoc
