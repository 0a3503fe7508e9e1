// The SystemVerilog of which a network is made: the library, and perhaps a user's own router.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "rtl/export/parameters.hpp"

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

/// The files of rtl/sv.
SourceTree library_sources();

/// A user's module, as it stands in for cubenoc_router.
struct OwnModule {
    SvModule module;
    /// Of address_i and table_i, those that it has.
    std::vector<std::string> straps;
    /// Its pins that a router does not have.
    std::vector<std::string> other_inputs;
    std::vector<std::string> other_outputs;
};

using OwnModules = std::map<RouterId, std::shared_ptr<const OwnModule>>;

struct NetworkSources {
    SourceTree tree = library_sources();
    /// The other routers are cubenoc_router.
    OwnModules own;
};

}  // namespace cubenoc
