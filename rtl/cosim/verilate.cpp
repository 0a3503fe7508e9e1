#include "rtl/cosim/verilate.hpp"

#include <fmt/ranges.h>

#include <set>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "rtl/cosim/compiler.hpp"
#include "rtl/cosim/stage.hpp"
#include "rtl/cosim/verilator_output.hpp"
#include "rtl/tools/cache.hpp"
#include "rtl/tools/process.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kDefinesFile = "defines.svh";
constexpr const char* kPinsHeader = "Vtop.h";
constexpr const char* kFilesRecord = "Vtop__verFiles.dat";
// An entry keeps these two lists of names, one a line.
constexpr const char* kUndeclaredFile = "undeclared_parameters.txt";
constexpr const char* kLibraryFile = "library_files.txt";

void write_names(const std::filesystem::path& file, const Names& names) {
    write_file(file, fmt::format("{}", fmt::join(names, "\n")));
}

/// So large a file is taken for a gate netlist, over which the C++ optimiser would need many
/// minutes.
bool is_netlist(const std::filesystem::path& file) {
    constexpr std::uintmax_t kLeastNetlistBytes = 1U << 18U;
    return std::filesystem::file_size(file) >= kLeastNetlistBytes;
}

/// Thrown out of a build whose key was made from other files than Verilator went on to read.
struct OtherFilesRead {
    Names names;
};

enum class Product : std::uint8_t { elaboration, shared_object };

class Verilation {
public:
    Verilation(const Recipe& recipe, Product product)
        : recipe_(recipe), product_(product), stage_(recipe.sources) {
        parameters_ = recipe.sources.parameters;
        parameters_.insert(recipe.parameters.begin(), recipe.parameters.end());
        identity_ = fmt::format(
            "{}\n{}\n{}{}\n{}",
            product == Product::shared_object ? toolchain_identity() : tool_version(kVerilator),
            shipped_hash("sv"), defines_text(recipe.sources), fmt::join(arguments(), "\n"),
            recipe.generated);
        list_ = cache_entry({"inputs", {stage_.with_originals(identity_)}});
    }

    /// Which files a build reads is known only afterwards. So the cache keeps the list of the last
    /// build, and the key is made from those files as they are now.
    Build find_or_make() {
        Names read = stage_.files();
        std::ranges::sort(read);
        if (std::error_code error; std::filesystem::is_regular_file(list_, error)) {
            read = lines_of(read_file(list_));
        }
        for (unsigned attempt = 0; attempt < 4; ++attempt) {
            try {
                return find_or_make(read);
            } catch (const OtherFilesRead& other) {
                read = other.names;
            }
        }
        refuse("the sources of {} keep changing while they are compiled", recipe_.top);
    }

private:
    Build find_or_make(const Names& read) {
        const FileHashes hashes = stage_.hashes(read);
        const std::string fingerprint = stage_.fingerprint(read, hashes);
        const bool compiles = product_ == Product::shared_object;
        const CacheKey key{compiles ? recipe_.kind : "elaboration", {identity_, fingerprint}};
        if (const auto entry = find_cached(key)) {
            return build_in(*entry, hashes);
        }
        const Names runtime = compiles ? prepare_runtime(recipe_.instruments) : Names();
        const auto make = [&](const std::filesystem::path& draft) {
            const Names now_read = run_verilator(draft);
            if (stage_.fingerprint(now_read, stage_.hashes(now_read)) != fingerprint) {
                write_names(draft / list_.filename(), now_read);
                std::filesystem::rename(draft / list_.filename(), list_);
                throw OtherFilesRead{now_read};
            }
            std::filesystem::copy(draft / kVerilatedFolder / kPinsHeader, draft);
            const std::vector<PinDeclaration> pins = checked_pins(draft);
            if (compiles) {
                compile_module(draft, pins, runtime,
                               !std::ranges::any_of(recipe_.sources.files, is_netlist));
            }
            std::filesystem::remove_all(draft / kVerilatedFolder);
            std::filesystem::remove_all(draft / "sv");
        };
        return build_in(
            cached(key, fmt::format("Building the {} {}", recipe_.kind, recipe_.top), make),
            hashes);
    }

    Build build_in(const std::filesystem::path& entry, const FileHashes& hashes) const {
        Build build{{.pins = checked_pins(entry),
                     .parameters = parameters_,
                     .inputs = hashes,
                     .library_files = lines_of(read_file(entry / kLibraryFile))},
                    entry / kModuleLibrary};
        for (const std::string& name : lines_of(read_file(entry / kUndeclaredFile))) {
            require_optional(name);
            build.module.parameters.erase(name);
        }
        return build;
    }

    Names library_names() const {
        Names names;
        for (const ShippedFile& file : shipped_files("sv")) {
            names.emplace_back(file.name);
        }
        for (const auto& file : recipe_.generated) {
            names.push_back(file.first);
        }
        return names;
    }

    /// The library's packages, the user's files, and the library's modules, of which Verilator
    /// drops those that it has met. A user's copy of a library file takes that file's place.
    Names source_order() const {
        Names order = stage_.files();
        std::ptrdiff_t packages = 0;
        for (const std::string& file : library_names()) {
            const std::filesystem::path name = std::filesystem::path(file).filename();
            const auto replaces = [&](const auto& own) { return own.filename() == name; };
            if (name.extension() == ".svh" ||
                std::ranges::any_of(recipe_.sources.files, replaces)) {
                continue;
            }
            if (file.ends_with("_pkg.sv")) {
                order.insert(order.begin() + packages++, file);
            } else {
                order.push_back(file);
            }
        }
        return order;
    }

    Names arguments(const Names& undeclared = {}) const {
        Names words{"--cc",
                    "--prefix",
                    "Vtop",
                    "--Mdir",
                    kVerilatedFolder,
                    "--top-module",
                    recipe_.top,
                    "--assert",
                    "--no-timing",
                    "--timescale",
                    "1ps/1ps",
                    "--timescale-override",
                    "/1ps",
                    "-O3",
                    "--output-split",
                    "0",
                    "--relative-includes",
                    "-Wno-fatal",
                    "-Wno-lint",
                    "-Wno-style",
                    "-Werror-USERERROR",
                    "-Werror-USERFATAL"};
        // Where ready and valid pass through one always_comb block, Verilator 5.006 can split that
        // block and then miss a change of its inputs. Only the library is known to be safe.
        if (!recipe_.sources.files.empty()) {
            words.emplace_back("-fno-split");
        }
        if (recipe_.instruments.wave) {
            words.insert(words.end(), {"--trace", "--trace-structs", "--trace-max-width", "65536"});
        }
        if (recipe_.instruments.line_coverage) {
            words.emplace_back("--coverage-line");
        }
        if (recipe_.instruments.cover_properties) {
            words.emplace_back("--coverage-user");
        }
        for (const auto& [name, value] : parameters_) {
            if (std::ranges::count(undeclared, name) == 0) {
                words.push_back(fmt::format("-G{}={}", name, value));
            }
        }
        words.insert(words.end(), recipe_.sources.options.begin(), recipe_.sources.options.end());
        words.insert(words.end(), stage_.options().begin(), stage_.options().end());
        words.insert(words.end(), {"-Isv", kDefinesFile});
        const Names files = source_order();
        words.insert(words.end(), files.begin(), files.end());
        return words;
    }

    /// Returns the staged names of the user's files that it read.
    Names run_verilator(const std::filesystem::path& draft) const {
        unpack("sv", draft);
        for (const auto& [name, text] : recipe_.generated) {
            write_file(draft / name, text);
        }
        write_file(draft / kDefinesFile, defines_text(recipe_.sources));
        stage_.make_links(draft);
        ToolRun run = run_tool(kVerilator, arguments(), draft);
        const Names undeclared = undeclared_parameters(run.output);
        if (!undeclared.empty()) {
            std::ranges::for_each(undeclared, [&](const auto& name) { require_optional(name); });
            run = run_tool(kVerilator, arguments(undeclared), draft);
        }
        if (!run.succeeded) {
            report_failure(run);
        }
        Names read = files_read(draft);
        stage_.remove_links(draft);
        const Names compiled = source_order();
        Names library = library_names();
        std::erase_if(library, [&](const std::string& file) {
            return std::ranges::count(compiled, file) == 0 || is_duplicate(run.output, file);
        });
        write_names(draft / kLibraryFile, library);
        write_names(draft / kUndeclaredFile, undeclared);
        return read;
    }

    [[noreturn]] void report_failure(const ToolRun& run) const {
        if (run.output.find("--top-module") != std::string::npos &&
            run.output.find("was not found in design") != std::string::npos) {
            refuse("the sources have no module {}", recipe_.top);
        }
        const std::string message = fmt::format("Verilator cannot compile {}:{}", recipe_.top,
                                                stage_.with_originals(first_errors(run.output)));
        if (recipe_.sources.files.empty()) {
            throw std::runtime_error(message);
        }
        throw InvalidInput(message);
    }

    /// A module may lack the design's parameters, but not those that the user set, or those
    /// without which it would ignore a feature.
    void require_optional(const std::string& parameter) const {
        if (recipe_.sources.parameters.contains(parameter)) {
            refuse("the module {} has no parameter {}", recipe_.top, parameter);
        }
        if (const auto feature = recipe_.needed_by.find(parameter);
            feature != recipe_.needed_by.end()) {
            refuse(
                "the module {} has no parameter {}, which it needs for {}. Add the feature as "
                "docs/router-contract.md describes. A netlist of the stock router needs no "
                "parameter under cosim.lockstep=true",
                recipe_.top, parameter, feature->second);
        }
    }

    /// A misread record would leave sources out of the key, and so hide all later edits to them.
    Names files_read(const std::filesystem::path& draft) const {
        const std::filesystem::path record = draft / kVerilatedFolder / kFilesRecord;
        const Names listed =
            std::filesystem::exists(record) ? sources_read(read_file(record)) : Names();
        for (const std::string& name : source_order()) {
            if (std::ranges::count(listed, name) == 0) {
                unexpected_output(kVerilator, fmt::format("{} does not list {}", kFilesRecord,
                                                          stage_.with_originals(name)));
            }
        }
        std::set<std::string> names;
        for (const std::string& name : listed) {
            if (!std::filesystem::exists(draft / name)) {
                unexpected_output(
                    kVerilator, fmt::format("{} lists '{}', which is no file", kFilesRecord, name));
            }
            if (!stage_.original(name).empty()) {
                names.insert(name);
            }
        }
        return {names.begin(), names.end()};
    }

    std::vector<PinDeclaration> checked_pins(const std::filesystem::path& folder) const {
        std::vector<PinDeclaration> pins = declared_pins(read_file(folder / kPinsHeader));
        require_pins(recipe_.top, pins, recipe_.pins);
        return pins;
    }

    const Recipe& recipe_;
    Product product_;
    Stage stage_;
    std::map<std::string, std::string> parameters_;
    std::string identity_;
    /// In the cache: the files that the last such build read.
    std::filesystem::path list_;
};

}  // namespace

Elaboration elaborate(const Recipe& recipe) {
    return Verilation(recipe, Product::elaboration).find_or_make().module;
}

Build verilate(const Recipe& recipe) {
    return Verilation(recipe, Product::shared_object).find_or_make();
}

}  // namespace cubenoc
