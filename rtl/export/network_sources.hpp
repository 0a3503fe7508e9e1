// The SystemVerilog of which a network is made: the library, and perhaps a user's own router.
#pragma once

#include <filesystem>
#include <map>

#include "rtl/export/parameters.hpp"
#include "rtl/own/router_choice.hpp"

namespace cubenoc {

/// Files that need nothing beside them. Their names are relative paths that any tool can take.
struct SourceTree {
    std::map<std::string, std::string> texts;
    /// In the order of compilation. The other files are included.
    std::vector<std::string> units;
    std::vector<std::string> include_folders;
    /// For each of the user's files, where it was copied from.
    std::map<std::string, std::filesystem::path> originals;

    void add_unit(const std::string& name, std::string_view text);
    void write(const std::filesystem::path& folder) const;
    /// As a simulator's `-f` reads it.
    std::string file_list() const;
};

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part);

/// The files of rtl/sv.
SourceTree library_sources();

/// A user's module or its shell, as it stands in for one cubenoc_router.
struct OwnModule {
    SvModule module;
    /// Of address_i and table_i, those that it has.
    std::vector<std::string> straps;
    /// Its pins that a router does not have, each with what it is joined to.
    std::map<std::string, std::string> other_pins;
};

/// A whole network stands at its first router.
using OwnModules = std::map<RouterId, OwnModule>;

struct NetworkSources {
    SourceTree tree = library_sources();
    /// The other routers are cubenoc_router.
    OwnModules own;
    PinChoice pins;
};

/// One pin of an instance, to follow others.
std::string connection(std::string_view pin, std::string_view signal);
/// Those of the module's straps and other pins.
std::string strap_connections(const OwnModule& module, const HeaderLayout& layout,
                              const RouterStraps& straps);

}  // namespace cubenoc
