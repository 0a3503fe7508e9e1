#include "rtl/export/export.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/topology/faults.hpp"
#include "rtl/export/network_top.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

/// A network has one module of each name, so a replacement would change the stock routers too.
void require_stock_modules(const SourceTree& tree) {
    for (const ShippedFile& file : shipped_files("sv")) {
        if (!tree.texts.contains(std::string(file.name))) {
            refuse(
                "cosim.sources replace {}, which the stock routers of this export need as it is; "
                "rename your module, or set cosim.rtl=routers",
                std::filesystem::path(file.name).stem().string());
        }
    }
}

/// Unused, each would be a second top module.
void drop_unused_modules(SourceTree& tree, std::string_view top) {
    for (const auto& [used, module] : {std::pair("cubenoc_fat_node", "cubenoc_fat_node"),
                                       {"cubenoc_die_link", "cubenoc_die_link"},
                                       {"cubenoc_die_link", "cubenoc_link_queue"},
                                       {"cubenoc_link", "cubenoc_link"},
                                       {"cubenoc_link", "cubenoc_duplex_arbiter"}}) {
        if (top.find(used) == std::string_view::npos) {
            const std::string file = fmt::format("sv/{}.sv", module);
            std::erase(tree.units, file);
            tree.texts.erase(file);
        }
    }
}

/// Icarus 11 wakes unrelated `always_comb` blocks together, and they can then wake each other for
/// ever. For the library's blocks, `always @*` means the same.
void respell_for_icarus(SourceTree& tree) {
    constexpr std::string_view kKeyword = "always_comb";
    for (auto& [name, text] : tree.texts) {
        if (tree.originals.contains(name)) {
            continue;
        }
        for (std::size_t at = 0; (at = text.find(kKeyword, at)) != std::string::npos;) {
            text.replace(at, kKeyword.size(), "always @*");
        }
    }
}

void protect_originals(const SourceTree& tree, const std::filesystem::path& folder) {
    for (const auto& written : tree.texts) {
        for (const auto& own : tree.originals) {
            if (std::error_code missing;
                std::filesystem::equivalent(folder / written.first, own.second, missing) &&
                written.first != own.first) {
                refuse("{} is an input, and the export would replace it. Choose another --out",
                       own.second.string());
            }
        }
    }
}

}  // namespace

ExportedNetwork export_network(const Design& design, const HeaderLayout& layout,
                               NetworkSources sources, const TestbenchOptions& testbench,
                               const std::filesystem::path& draft,
                               const std::filesystem::path& folder) {
    validate(design);
    SourceTree& tree = sources.tree;
    if (sources.own.size() < working_routers(design.topology->graph()).size()) {
        require_stock_modules(tree);
    }
    const std::string top = network_top(design, layout, sources.own);
    drop_unused_modules(tree, top);
    respell_for_icarus(tree);
    tree.add_unit("cubenoc_network.sv", top);
    tree.texts[std::string(kNetworkFileList)] = tree.file_list();

    ExportedNetwork exported{.testbench = network_testbench(design, layout, testbench)};
    tree.add_unit("cubenoc_exerciser.sv", shipped_text("export/cubenoc_exerciser.sv"));
    tree.add_unit("cubenoc_network_tb.sv", exported.testbench.text);
    tree.texts[std::string(kTestbenchFileList)] = tree.file_list();

    protect_originals(tree, folder);
    tree.write(draft);
    exported.files = tree.units;
    for (const auto& own : tree.originals) {
        if (std::ranges::count(tree.units, own.first) == 0) {
            exported.files.push_back(own.first);
        }
    }
    exported.files.emplace_back(kTestbenchFileList);
    exported.files.emplace_back(kNetworkFileList);
    return exported;
}

}  // namespace cubenoc
