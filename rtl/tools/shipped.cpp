#include "rtl/tools/shipped.hpp"

#include <algorithm>
#include <stdexcept>

#include "io/files.hpp"

namespace cubenoc {

std::string_view shipped_text(std::string_view name) {
    for (const ShippedFile& file : shipped_files()) {
        if (file.name == name) {
            return file.text;
        }
    }
    throw std::logic_error("the library holds no file " + std::string(name));
}

std::vector<ShippedFile> shipped_files(std::string_view folder) {
    const std::string prefix = std::string(folder) + '/';
    std::vector<ShippedFile> files = shipped_files();
    std::erase_if(files, [&](const ShippedFile& file) { return !file.name.starts_with(prefix); });
    std::stable_partition(files.begin(), files.end(),
                          [](const ShippedFile& file) { return file.name.ends_with("_pkg.sv"); });
    return files;
}

std::vector<std::string> unpack(std::string_view folder, const std::filesystem::path& root) {
    std::vector<std::string> names;
    for (const ShippedFile& file : shipped_files(folder)) {
        const std::filesystem::path path = root / file.name;
        std::filesystem::create_directories(path.parent_path());
        write_file(path, file.text);
        names.emplace_back(file.name);
    }
    return names;
}

std::string shipped_hash(std::string_view folder) {
    std::string all;
    for (const ShippedFile& file : shipped_files(folder)) {
        all.append(file.name).append(content_hash(file.text));
    }
    return content_hash(all);
}

}  // namespace cubenoc
