#include "rtl/export/network_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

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

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
    for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos;
         at += new_part.size()) {
        text.replace(at, old_part.size(), new_part);
    }
}

SourceTree library_sources() {
    SourceTree tree;
    for (const ShippedFile& file : shipped_files("sv")) {
        tree.add_unit(std::string(file.name), file.text);
    }
    return tree;
}

std::string connection(std::string_view pin, std::string_view signal) {
    return fmt::format(",\n      .{}({})", pin, signal);
}

std::string strap_connections(const OwnModule& module, const HeaderLayout& layout,
                              const RouterStraps& straps) {
    std::string pins;
    if (std::ranges::count(module.straps, "address_i") != 0) {
        pins += connection("address_i", sv_literal(layout.field<&Header::destination>().bits,
                                                   {&straps.address, 1}));
    }
    if (std::ranges::count(module.straps, "table_i") != 0) {
        pins += connection("table_i", sv_literal(straps.table_bits, straps.table));
    }
    for (const auto& [pin, signal] : module.other_pins) {
        pins += connection(pin, signal);
    }
    return pins;
}

}  // namespace cubenoc
