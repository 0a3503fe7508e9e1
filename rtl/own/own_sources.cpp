#include "rtl/own/own_sources.hpp"

#include <algorithm>
#include <cctype>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "rtl/cosim/verilator_output.hpp"
#include "rtl/own/shell.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnFolder = "sv/own";
constexpr const char* kOwnDefines = "sv/cubenoc_own_defines.sv";

OwnModule own_module(const Recipe& recipe, const Elaboration& found) {
    OwnModule own{{recipe.top, {}}};
    for (const auto& [name, value] : found.parameters) {
        own.module.parameters.push_back({name, value});
    }
    for (const PinDeclaration& pin : found.pins) {
        if (find_pin(recipe.pins, pin.name) == nullptr) {
            own.other_pins[pin.name] = pin.input ? "'0" : "";
        } else if (pin.name == "address_i" || pin.name == "table_i") {
            own.straps.push_back(pin.name);
        }
    }
    return own;
}

/// The copies keep their places relative to each other, so that every `include finds its file.
class OwnCopies {
public:
    OwnCopies(const RtlSources& sources, const OwnFindings& findings)
        : sources_(sources), folders_(sources.folders) {
        for (const auto& input : findings.inputs) {
            const fs::path file = input.first.lexically_normal();
            // Verilator would take a byte order mark for code.
            texts_[file] = typed::without_byte_order_mark(read_file(input.first));
            folders_.push_back(file.parent_path());
        }
        root_ = folders_.back();
        for (const fs::path& folder : folders_) {
            while (*folder.lexically_relative(root_).begin() == "..") {
                root_ = root_.parent_path();
            }
        }
    }

    void add_to(SourceTree& tree) const {
        if (!sources_.defines.empty()) {
            tree.add_unit(kOwnDefines, defines_text(sources_));
        }
        for (const fs::path& file : sources_.files) {
            // A .vlt file holds settings for Verilator, and no SystemVerilog.
            if (file.extension() != ".vlt") {
                tree.units.push_back(name_of(file));
            }
        }
        for (const auto& [file, text] : texts_) {
            const std::string name = name_of(file);
            if (!tree.originals.emplace(name, file).second) {
                refuse("{} and {} would both be copied to {}; rename one of them",
                       tree.originals.at(name).string(), file.string(), name);
            }
            tree.texts[name] = text;
            if (was_found_by_module_name(file)) {
                tree.units.push_back(name);
            }
        }
        for (const fs::path& folder : folders_) {
            if (std::ranges::count(tree.include_folders, name_of(folder)) == 0) {
                tree.include_folders.push_back(name_of(folder));
            }
        }
    }

private:
    std::string name_of(const fs::path& path) const {
        std::string name = (kOwnFolder / path.lexically_relative(root_)).lexically_normal();
        const auto is_special = [](unsigned char c) {
            return std::isalnum(c) == 0 && c != '.' && c != '-' && c != '/';
        };
        std::ranges::replace_if(name, is_special, '_');
        return name.substr(0, name.find_last_not_of('/') + 1);
    }

    /// Verilator lists the files that it read, but does not say why it read them.
    bool was_found_by_module_name(const fs::path& file) const {
        if (std::ranges::count(sources_.files, file) != 0 ||
            !has_module_extension(sources_, file)) {
            return false;
        }
        const auto includes_it = [name = file.filename().string()](const std::string& line) {
            const std::size_t at = line.find("`include");
            return at < line.find("//") && (line.find('"' + name + '"', at) != std::string::npos ||
                                            line.find('/' + name + '"', at) != std::string::npos);
        };
        return std::ranges::none_of(texts_, [&](const auto& other) {
            return std::ranges::any_of(lines_of(other.second), includes_it);
        });
    }

    const RtlSources& sources_;
    /// Those that are searched, and then those of the files themselves.
    std::vector<fs::path> folders_;
    std::map<fs::path, std::string> texts_;
    fs::path root_;
};

}  // namespace

NetworkSources own_network_sources(const Design& design, const HeaderLayout& layout,
                                   const RouterChoice& choice, std::span<const RouterId> routers,
                                   OwnUse use, OwnFindings& findings) {
    const FlitShape shape = router_shape(design, layout, choice);
    const bool shelled = use == OwnUse::in_network && choice.pins.needs_shell();
    NetworkSources sources{.tree = {}, .pins = choice.pins};
    std::map<SvModule, std::pair<Recipe, Elaboration>> builds;
    std::vector<std::string> library;
    std::map<std::string, std::string> generated;
    for (const InstancePorts& ports : all_instance_ports(design, choice.pins, routers)) {
        const auto [build, is_new] = builds.try_emplace(build_key(design, shape, choice, ports));
        auto& [recipe, found] = build->second;
        if (is_new) {
            recipe = router_recipe(design, shape, choice, ports);
            found = elaborate(recipe);
            findings.add(recipe, found);
            library = found.library_files;
            if (shelled) {
                recipe = shell_recipe(fmt::format("cubenoc_shell_{}", builds.size() - 1), recipe,
                                      found, design, shape, choice.pins, ports);
                found = {.pins = recipe.pins};
            }
            generated.insert(recipe.generated.begin(), recipe.generated.end());
        }
        OwnModule& own = sources.own[ports.ports.front().router] = own_module(recipe, found);
        if (shelled) {
            for (const auto& [pin, value] :
                 tied_values(found.pins, *design.topology, choice.pins, ports)) {
                own.other_pins[pin] = fmt::format("{}'d{}", find_pin(found.pins, pin)->bits, value);
            }
        }
    }
    // The order is that of co-simulation: the library's packages, the user's files, its modules.
    const auto add_library = [&](bool packages) {
        for (const std::string& name : library) {
            if (name.ends_with("_pkg.sv") == packages) {
                sources.tree.add_unit(
                    name, generated.contains(name) ? generated.at(name) : shipped_text(name));
            }
        }
    };
    add_library(true);
    OwnCopies(sources_for(design, choice), findings).add_to(sources.tree);
    add_library(false);
    for (const auto& [name, text] : generated) {
        if (!name.ends_with("_pkg.sv")) {
            sources.tree.add_unit(name, text);
        }
    }
    return sources;
}

}  // namespace cubenoc
