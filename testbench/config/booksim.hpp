// BookSim 2's configuration files: their settings, and what each means in cubenoc's keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

struct Imported;

/// What cubenoc does about one of BookSim's settings.
struct BookSimOption {
    enum class Use {
        kTranslated,
        /// cubenoc behaves as BookSim does by default; another value is an approximation.
        kFixed,
        /// The same, but another value changes no figure that cubenoc gives, and is only named.
        kHarmless,
        /// The same, but another value is a different experiment, and is refused.
        kRequired,
        /// It does not change what is measured; if set, it is named.
        kIgnored,
    };

    std::string_view name;
    /// BookSim's default.
    std::string_view fallback;
    Use use = Use::kIgnored;
    /// What cubenoc does instead.
    std::string_view note;
};

const std::vector<BookSimOption>& booksim_options();

class BookSimSettings {
public:
    struct Entry {
        std::string value;
        std::string place;
        std::uint64_t order = 0;
        bool given = false;
        /// That of the file which set it.
        std::filesystem::path folder;
    };

    void load(std::string_view text, const std::string& name, std::uint64_t order);
    /// Refuses a name that BookSim does not have.
    void set(std::string_view name, std::string_view value, const std::string& place,
             std::uint64_t order);
    /// What was set, or BookSim's default.
    const Entry& at(std::string_view name) const { return entries_.find(name)->second; }

    /// Adds a warning for each setting that cubenoc approximates or lacks.
    Imported translate(std::vector<std::string>& warnings) const;

private:
    std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace cubenoc
