// The syntax of a BookSim file: `name = value;` statements and `//` comments.
#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/config/booksim.hpp"
#include "testbench/config/state.hpp"

namespace cubenoc {
namespace {

class BookSimScanner {
public:
    BookSimScanner(std::string_view text, const std::string& name)
        : rest_(typed::without_byte_order_mark(text)), name_(name) {}

    bool done() {
        skip_blanks();
        return rest_.empty();
    }

    std::string place() const { return fmt::format("{}:{}", name_, word_line_); }

    /// A name or a value. Spaces may stand inside a value's brackets.
    std::string word(std::string_view what) {
        skip_blanks();
        word_line_ = line_;
        std::string found;
        for (int depth = 0; !rest_.empty() && !ends_word(depth); rest_.remove_prefix(1)) {
            depth += rest_[0] == '{' || rest_[0] == '(' ? 1 : 0;
            depth -= rest_[0] == '}' || rest_[0] == ')' ? 1 : 0;
            found += typed::trim(rest_.substr(0, 1));
        }
        if (found.empty()) {
            fail(what);
        }
        return found;
    }

    void expect(char sign, std::string_view after) {
        if (done() || rest_[0] != sign) {
            fail(fmt::format("'{}' after '{}'", sign, typed::shown(after)));
        }
        rest_.remove_prefix(1);
    }

private:
    bool ends_word(int depth) const {
        return rest_.starts_with("//") ||
               std::string_view(depth > 0 ? ";=\n" : ";=\n \t\r").find(rest_[0]) !=
                   std::string::npos;
    }

    void skip_blanks() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//")) {
                rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
            } else if (typed::trim(rest_.substr(0, 1)).empty()) {
                line_ += rest_[0] == '\n' ? 1 : 0;
                rest_.remove_prefix(1);
            } else {
                return;
            }
        }
    }

    [[noreturn]] void fail(std::string_view expected) const {
        refuse(
            "{}: expected {}. The file is read as BookSim's, with lines such as `k = 8; // "
            "comment`; a TOML file's name ends in .toml",
            place(), expected);
    }

    std::string_view rest_;
    const std::string& name_;
    std::size_t line_ = 1;
    std::size_t word_line_ = 1;
};

}  // namespace

void BookSimSettings::load(std::string_view text, const std::string& name, std::uint64_t order) {
    for (const BookSimOption& option : booksim_options()) {
        entries_.try_emplace(std::string(option.name),
                             Entry{std::string(option.fallback), name, order});
    }
    BookSimScanner scanner(text, name);
    do {
        const std::string setting = scanner.word("a setting");
        const std::string place = scanner.place();
        scanner.expect('=', setting);
        const std::string value = scanner.word("a value");
        scanner.expect(';', value);
        set(setting, value, place, order);
        entries_.at(typed::lower(setting)).folder = std::filesystem::path(name).parent_path();
    } while (!scanner.done());
}

void BookSimSettings::set(std::string_view name, std::string_view value, const std::string& place,
                          std::uint64_t order) {
    const auto found = entries_.find(typed::lower(name));
    if (found == entries_.end()) {
        std::vector<std::string> names;
        for (const auto& entry : entries_) {
            names.push_back(entry.first);
        }
        throw InvalidInput(
            at_place(place, fmt::format("BookSim has no setting '{}'{}", typed::shown(name),
                                        typed::suggestion(name, names))));
    }
    value = typed::unquote(value);
    found->second = {found->first == "network_file" ? std::string(value) : typed::lower(value),
                     place, order, true};
}

}  // namespace cubenoc
