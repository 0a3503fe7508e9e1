#include "rtl/cosim/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files.hpp"

namespace cubenoc {
namespace {

bool is_plain_name(std::string name) {
    std::erase_if(name, [](char c) { return c == '.' || c == '-'; });
    return is_identifier("_" + name);
}

}  // namespace

Stage::Stage(const RtlSources& sources) {
    for (const std::filesystem::path& folder : sources.folders) {
        options_.push_back("-I" + link_to(folder, ""));
    }
    for (const std::string& extension : sources.extensions) {
        options_.push_back("+libext+" + extension);
    }
    for (const std::filesystem::path& file : sources.files) {
        const std::string folder = link_to(file.parent_path(), "");
        const std::string name = file.filename().string();
        // Verilator takes some other extensions for C++ or for libraries.
        if (is_plain_name(name) && (name.ends_with(".sv") || name.ends_with(".v"))) {
            files_.push_back(fmt::format("{}/{}", folder, name));
        } else {
            files_.push_back(link_to(file, name.ends_with(".vlt") ? ".vlt" : ".sv"));
            options_.push_back("-I" + folder);
        }
    }
}

std::string Stage::link_to(const std::filesystem::path& target, std::string_view ending) {
    const auto known =
        std::ranges::find_if(links_, [&](const auto& link) { return link.second == target; });
    if (known != links_.end()) {
        return known->first;
    }
    // The closing underscore keeps one name from being the beginning of another.
    std::string name = fmt::format("staged_{}_{}", links_.size(), ending);
    links_.emplace(name, target);
    return name;
}

void Stage::make_links(const std::filesystem::path& folder) const {
    for (const auto& [name, target] : links_) {
        std::filesystem::create_symlink(target, folder / name);
    }
}

void Stage::remove_links(const std::filesystem::path& folder) const {
    for (const auto& link : links_) {
        std::filesystem::remove(folder / link.first);
    }
}

std::filesystem::path Stage::original(std::string_view name) const {
    const std::size_t slash = name.find('/');
    const auto link = links_.find(std::string(name.substr(0, slash)));
    if (link == links_.end()) {
        return slash == 0 ? name : "";
    }
    return slash == std::string_view::npos ? link->second : link->second / name.substr(slash + 1);
}

std::string Stage::with_originals(std::string text) const {
    for (const auto& [name, target] : links_) {
        for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos;
             at += target.native().size()) {
            text.replace(at, name.size(), target.native());
        }
    }
    return text;
}

FileHashes Stage::hashes(const std::vector<std::string>& names) const {
    FileHashes hashes;
    for (const std::string& name : names) {
        const std::filesystem::path file = original(name);
        std::error_code error;
        hashes[file] =
            std::filesystem::is_regular_file(file, error) ? content_hash(read_file(file)) : "gone";
    }
    return hashes;
}

std::string Stage::fingerprint(const std::vector<std::string>& names,
                               const FileHashes& hashes) const {
    std::string all;
    std::error_code error;
    for (const std::string& name : names) {
        all += name + hashes.at(original(name));
        const std::string below = name.substr(name.find('/') + 1);
        for (const auto& link : links_) {
            all += std::filesystem::exists(link.second / below, error) ? '1' : '0';
        }
    }
    return content_hash(all);
}

}  // namespace cubenoc
