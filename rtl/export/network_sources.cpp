#include "rtl/export/network_sources.hpp"

#include "io/files.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {

void SourceTree::add_unit(const std::string& name, std::string_view text) {
    texts[name] = text;
    units.push_back(name);
}

void SourceTree::write(const std::filesystem::path& folder) const {
    for (const std::string& name : include_folders) {
        std::filesystem::create_directories(folder / name);
    }
    for (const auto& [name, text] : texts) {
        std::filesystem::create_directories((folder / name).parent_path());
        write_file(folder / name, text);
    }
}

std::string SourceTree::file_list() const {
    std::string list;
    for (const std::string& name : include_folders) {
        list += "+incdir+" + name + '\n';
    }
    for (const std::string& name : units) {
        list += name + '\n';
    }
    return list;
}

SourceTree library_sources() {
    SourceTree tree;
    for (const ShippedFile& file : shipped_files("sv")) {
        tree.add_unit(std::string(file.name), file.text);
    }
    return tree;
}

}  // namespace cubenoc
