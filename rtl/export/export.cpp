#include "rtl/export/export.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/topology/faults.hpp"
#include "io/files.hpp"
#include "rtl/axi/axi_testbench.hpp"
#include "rtl/axi/axi_top.hpp"
#include "rtl/export/header_package.hpp"
#include "rtl/export/network_top.hpp"
#include "rtl/export/readme.hpp"
#include "rtl/export/ready_top.hpp"
#include "rtl/export/replay_testbench.hpp"
#include "rtl/own/router_recipe.hpp"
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

/// Whether the text has that whole name outside its comments.
bool uses_module(const std::string& text, const std::string& name) {
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += name.size()) {
        const std::size_t line = text.rfind('\n', at) + 1;
        if (!is_identifier("_" + text.substr(at + name.size(), 1)) &&
            text.substr(line, at - line).find("//") == std::string::npos) {
            return true;
        }
    }
    return false;
}

/// Unused, a module of the library would be a second top module.
void drop_unused_modules(SourceTree& tree) {
    std::vector<std::string> unused;
    for (const ShippedFile& file : shipped_files("sv")) {
        unused.emplace_back(file.name);
    }
    std::vector<std::string> used;
    for (const auto& file : tree.texts) {
        if (std::ranges::count(unused, file.first) == 0) {
            used.push_back(file.first);
        }
    }
    for (std::size_t next = 0; next < used.size(); ++next) {
        const std::string& text = tree.texts.at(used[next]);
        std::erase_if(unused, [&](const std::string& file) {
            const bool needed =
                tree.texts.contains(file) && uses_module(text, std::filesystem::path(file).stem());
            if (needed) {
                used.push_back(file);
            }
            return needed;
        });
    }
    for (const std::string& file : unused) {
        std::erase(tree.units, file);
        tree.texts.erase(file);
    }
}

/// Icarus 11 wakes unrelated `always_comb` blocks together, and they can then wake each other for
/// ever. For the library's blocks, `always @*` means the same.
void respell_for_icarus(SourceTree& tree) {
    for (auto& [name, text] : tree.texts) {
        if (!tree.originals.contains(name)) {
            replace_all(text, "always_comb", "always @*");
        }
    }
}

/// A README of the user's stays, and the export's then has the network's name.
std::string readme_name(const std::filesystem::path& folder) {
    const std::filesystem::path usual = folder / "README.md";
    return !std::filesystem::exists(usual) || read_file(usual).starts_with(kReadmeMark)
               ? "README.md"
               : "cubenoc_network.md";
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

class Export {
public:
    Export(const ExportChoice& choice, NetworkSources sources)
        : choice_(choice),
          design_(choice.design),
          layout_(choice.layout),
          sources_(std::move(sources)),
          shape_(router_shape(design_, layout_, {.pins = sources_.pins})),
          instances_(all_instance_ports(design_, {.whole_network = sources_.pins.whole_network},
                                        working_routers(design_.topology->graph()))) {}

    void add_network() {
        SourceTree& tree = sources_.tree;
        if (sources_.pins.format && !sources_.pins.direct()) {
            refuse(
                "the interfaces of an export read cubenoc's header, so a flit format of your own "
                "needs valid/ready routers without adapters");
        }
        if (sources_.own.size() < instances_.size()) {
            require_stock_modules(tree);
        }
        if (sources_.own.empty()) {
            tree.texts[kHeaderPackageFile] = header_package(*design_.topology, layout_);
            tree.units.insert(tree.units.begin() + 1, kHeaderPackageFile);
        }
        Top top = make_top();
        tree.add_unit("cubenoc_network.sv", top.text);
        exported_.ports = std::move(top.ports);
        drop_unused_modules(tree);
        respell_for_icarus(tree);
        network_ = tree.units;
        tree.texts[std::string(kNetworkFileList)] = tree.file_list();
    }

    void add_testbench() {
        const TestbenchOptions& options = choice_.testbench;
        if (const Bridges* const bridges = choice_.bridges) {
            add_list(kTestbenchFileList,
                     axi_testbench(*bridges, options.seed, options.reset_cycles));
            exported_.testbench.messages = test_transactions(*bridges);
        } else if (sources_.pins.direct()) {
            constexpr unsigned kStallPercent = 25;
            Stimulus stimulus(design_, layout_, sources_.pins, options.seed);
            record_random_messages(design_, options.seed, stimulus);
            add_replay(kTestbenchFileList,
                       {"cubenoc_network_tb", "testbench", stimulus, kStallPercent});
            exported_.testbench = {.messages = stimulus.packets(), .flits = stimulus.flits()};
        } else {
            exported_.testbench = network_testbench(design_, layout_, options);
            add_list(
                kTestbenchFileList,
                {{"cubenoc_exerciser.sv", std::string(shipped_text("export/cubenoc_exerciser.sv"))},
                 {"cubenoc_network_tb.sv", exported_.testbench.text}});
        }
        sources_.tree.texts["cubenoc_network.core"] =
            core_file(sources_.tree, network_, sources_.tree.units);
    }

    void add_replay(std::string_view list, const Replay& replay) {
        for (auto& [name, text] : replay.stimulus.files()) {
            sources_.tree.texts[replay.folder + '/' + name] = std::move(text);
        }
        const char* const checker =
            sources_.pins.direct() ? "sv/cubenoc_ready_checker.sv" : "sv/cubenoc_credit_checker.sv";
        add_list(list,
                 {{checker, std::string(shipped_text(checker))},
                  {"cubenoc_replay.sv", std::string(shipped_text("export/cubenoc_replay.sv"))},
                  {replay.top + ".sv",
                   replay_testbench(design_, shape_, sources_.pins, instances_, replay)}});
    }

    /// The files of the network come first in the result.
    ExportedNetwork deliver(const std::filesystem::path& draft,
                            const std::filesystem::path& folder) {
        SourceTree& tree = sources_.tree;
        const DeliveryOptions& delivery = choice_.delivery;
        const std::string readme = readme_name(folder);
        tree.texts[readme] =
            export_readme({design_, layout_, choice_.bridges, exported_.ports, delivery, sources_});
        exported_.readme = delivery.renamed(readme);
        tree.texts["cubenoc_network.sdc"] = timing_constraints(exported_.ports, delivery);
        if (delivery.asynchronous_reset) {
            make_reset_asynchronous(tree);
        }
        if (!delivery.timescale.empty()) {
            add_timescale(tree, delivery.timescale);
        }
        tree.units = network_;
        rename_all(tree, delivery);
        protect_originals(tree, folder);
        tree.write(draft);
        exported_.files = tree.units;
        for (const auto& file : tree.texts) {
            if (std::ranges::count(tree.units, file.first) == 0) {
                exported_.files.push_back(file.first);
            }
        }
        return std::move(exported_);
    }

private:
    Top make_top() {
        if (choice_.bridges != nullptr) {
            sources_.tree.add_unit(
                std::string(kNativeNetwork) + ".sv",
                network_top(design_, layout_, sources_.own, kNativeNetwork).text);
            return axi_top(*choice_.bridges);
        }
        return sources_.pins.direct() ? ready_top(design_, shape_, instances_, sources_.own)
                                      : network_top(design_, layout_, sources_.own);
    }

    /// A file list with the network and these further files.
    void add_list(std::string_view list,
                  const std::vector<std::pair<std::string, std::string>>& files) {
        SourceTree& tree = sources_.tree;
        tree.units = network_;
        for (const auto& [name, text] : files) {
            if (std::ranges::count(network_, name) == 0) {
                tree.add_unit(name, text);
            }
        }
        tree.texts[std::string(list)] = tree.file_list();
    }

    const ExportChoice& choice_;
    const Design& design_;
    const HeaderLayout& layout_;
    NetworkSources sources_;
    FlitShape shape_;
    std::vector<InstancePorts> instances_;
    /// The files of the network alone, in the order of compilation.
    std::vector<std::string> network_;
    ExportedNetwork exported_;
};

}  // namespace

ExportedNetwork export_network(const ExportChoice& choice, NetworkSources sources,
                               const std::filesystem::path& draft,
                               const std::filesystem::path& folder) {
    validate(choice.design);
    Export network(choice, std::move(sources));
    network.add_network();
    network.add_testbench();
    if (choice.workload != nullptr) {
        network.add_replay(kReplayFileList, {std::string(kReplayTop), "replay", *choice.workload});
    }
    return network.deliver(draft, folder);
}

}  // namespace cubenoc
