// Finds what a file list names, and follows the lists within it.
#include <algorithm>

#include "hw/base/require.hpp"
#include "rtl/cosim/list_items.hpp"
#include "rtl/cosim/sources.hpp"

namespace cubenoc {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kMaxFileLists = 1000;
constexpr unsigned kMaxListNesting = 16;

bool is_present(const fs::path& path) {
    std::error_code error;
    return fs::exists(path, error);
}

/// A list's items, with their paths taken from one folder.
class Reading {
public:
    Reading(std::vector<ListItem> items, const fs::path& base, std::vector<fs::path> folders)
        : items_(std::move(items)) {
        for (const ListItem& item : items_) {
            if (item.kind == ListItem::Kind::folder) {
                folders.push_back(base / item.text);
            }
        }
        for (ListItem& item : items_) {
            if (item.is_path()) {
                item.text = locate(item, base, folders);
                missing_ += is_present(item.text) ? 0 : 1;
            }
        }
    }

    const std::vector<ListItem>& items() const { return items_; }
    unsigned missing() const { return missing_; }

private:
    /// Like Verilator, it looks for a source in the folders for includes and modules too.
    static fs::path locate(const ListItem& item, const fs::path& base,
                           const std::vector<fs::path>& folders) {
        if (item.kind == ListItem::Kind::file && !is_present(base / item.text)) {
            for (const fs::path& folder : folders) {
                if (is_present(folder / item.text)) {
                    return folder / item.text;
                }
            }
        }
        return base / item.text;
    }

    std::vector<ListItem> items_;
    unsigned missing_ = 0;
};

class ListReader {
public:
    ListReader(RtlSources& sources, const FileReader& read) : sources_(sources), read_(read) {}

    /// Simulators take the paths in a list from the current folder, unless -F names the list. A
    /// list whose paths are all found beside it is read from there.
    void add(std::string_view text, const fs::path& name, bool local, unsigned depth) {
        const std::vector<ListItem> items = list_items(text, name);
        const Reading beside(items, name.parent_path(), sources_.folders);
        const Reading current(items, fs::current_path(), sources_.folders);
        const bool from_current = !local && current.missing() < beside.missing();
        if (!local && current.missing() == 0 && beside.missing() == 0) {
            warn_if_ambiguous(name, beside, current);
        }
        for (const ListItem& item : (from_current ? current : beside).items()) {
            add_item(item, fmt::format("{}:{}", name.string(), item.line), depth);
        }
        if (from_current) {
            add_folder(sources_, fs::current_path());
        }
    }

private:
    void warn_if_ambiguous(const fs::path& name, const Reading& beside, const Reading& current) {
        const auto [taken, other] = std::ranges::mismatch(
            beside.items(), current.items(), [](const ListItem& a, const ListItem& b) {
                return !a.is_path() || fs::equivalent(a.text, b.text);
            });
        if (taken != beside.items().end()) {
            sources_.warnings.push_back(fmt::format(
                "{}:{}: the list's paths exist both beside it and in the current folder. cubenoc "
                "takes {}, where Verilator's -f would take {}. Name the list with -F in another "
                "list to confirm this, or make the path absolute",
                name.string(), taken->line, taken->text, other->text));
        }
    }

    void add_item(const ListItem& item, const std::string& place, unsigned depth) {
        const bool local = item.kind == ListItem::Kind::local_list;
        std::string nested;
        try {
            if (!local && item.kind != ListItem::Kind::list) {
                add_setting(item, place);
                return;
            }
            if (depth == kMaxListNesting || ++lists_ > kMaxFileLists) {
                refuse("file lists may nest {} deep and number {}; does {} include itself?",
                       kMaxListNesting, kMaxFileLists, item.text);
            }
            nested = read_(item.text);
        } catch (const InvalidInput& error) {
            refuse("{}: {}", place, error.what());
        }
        add(nested, item.text, local, depth + 1);
    }

    void add_setting(const ListItem& item, const std::string& place) {
        using enum ListItem::Kind;
        switch (item.kind) {
            case file:
                return add_file(sources_, item.text);
            case folder:
                return add_folder(sources_, item.text);
            case define:
                return add_define(sources_, item.text);
            case undefine:
                sources_.defines.erase(item.text);
                return;
            case parameter:
                return add_parameter(sources_, item.text);
            case extension:
                if (!item.text.starts_with('.') || !is_identifier("_" + item.text.substr(1))) {
                    refuse("'{}' is not an extension such as .sv", item.text);
                }
                return sources_.extensions.push_back(item.text);
            case top:
                if (!is_identifier(item.text)) {
                    refuse("'{}' is not the name of a module", item.text);
                }
                sources_.top = item.text;
                return;
            case option:
                return sources_.options.push_back(item.text);
            default:
                return sources_.warnings.push_back(place + ": " + item.text);
        }
    }

    RtlSources& sources_;
    const FileReader& read_;
    unsigned lists_ = 0;
};

}  // namespace

void add_file_list(RtlSources& sources, std::string_view text, const fs::path& name,
                   const FileReader& read) {
    ListReader(sources, read).add(text, name, false, 0);
}

}  // namespace cubenoc
