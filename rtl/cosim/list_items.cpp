#include "rtl/cosim/list_items.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

using Kind = ListItem::Kind;
using Patterns = std::vector<const char*>;

// Options are spelled here with one dash. Verilator takes two as well.

/// Options whose value is the next word.
const std::map<std::string, Kind> kOperandOptions{
    {"-f", Kind::list},        {"-F", Kind::local_list},   {"-v", Kind::file},
    {"-y", Kind::folder},      {"-I", Kind::folder},       {"-incdir", Kind::folder},
    {"-define", Kind::define}, {"-top-module", Kind::top}, {"-top", Kind::top}};
/// Options whose value is the rest of the word.
const std::map<std::string, Kind> kPrefixOptions{{"-I", Kind::folder},
                                                 {"-D", Kind::define},
                                                 {"-U", Kind::undefine},
                                                 {"-G", Kind::parameter},
                                                 {"-pvalue+", Kind::parameter}};
/// Options with several values, each after a plus.
const std::map<std::string, Kind> kPlusOptions{
    {"+incdir+", Kind::folder}, {"+define+", Kind::define}, {"+libext+", Kind::extension}};

/// Verilator gets these, with their operand.
const Patterns kPassedOptions{"-x-assign", "-x-initial", "-unroll-count", "-unroll-stmts"};
/// These choose warnings, a dialect of which SystemVerilog is a superset, or how a simulator
/// builds.
const Patterns kIgnoredFlags{"-W*",
                             "-sv",
                             "-sverilog",
                             "+v2k",
                             "+1800-*ext+*",
                             "+1364-*ext+*",
                             "+systemverilogext+*",
                             "+librescan",
                             "+notimingchecks",
                             "-full64",
                             "-64bit",
                             "-cc",
                             "-sc",
                             "-exe",
                             "-main",
                             "-build",
                             "-binary",
                             "-lint-only",
                             "-assert",
                             "-no-timing",
                             "-O[0-3]",
                             "-trace",
                             "-trace-fst",
                             "-trace-vcd",
                             "-trace-structs",
                             "-trace-params",
                             "-trace-underscore",
                             "-coverage",
                             "-coverage-line",
                             "-coverage-toggle",
                             "-coverage-user",
                             "-quiet*",
                             "-stats",
                             "-relative-includes",
                             "-autoflush",
                             "-MMD",
                             "-MP"};
const Patterns kIgnoredWithOperand{"-Mdir",        "-prefix",        "-o",
                                   "-j",           "-build-jobs",    "-threads",
                                   "-error-limit", "-output-split*", "-trace-depth",
                                   "-trace-max-*", "-language",      "-default-language"};
/// A simulator's own testbench, whose place cubenoc takes.
const Patterns kHarnessFiles{"*.cpp", "*.cc", "*.cxx", "*.c"};

bool matches(const Patterns& patterns, const std::string& word) {
    return std::ranges::any_of(
        patterns, [&](const char* pattern) { return fnmatch(pattern, word.c_str(), 0) == 0; });
}

/// Cuts a list into words, and counts its lines.
class ListWords {
public:
    explicit ListWords(std::string_view text) : rest_(typed::without_byte_order_mark(text)) {}

    unsigned line() const { return line_; }

    /// Empty at the end. Double quotes keep spaces in a word; in a define or parameter they stay.
    std::string next() {
        skip_blanks();
        const bool keeps_quotes = rest_.starts_with("+define+") || rest_.starts_with("-D") ||
                                  rest_.starts_with("-G") || rest_.starts_with("-pvalue+");
        std::string word;
        bool quoted = false;
        while (!rest_.empty() && rest_.front() != '\n' && (quoted || !at_blank())) {
            const char c = rest_.front();
            quoted = quoted != (c == '"');
            if (c != '"' || keeps_quotes) {
                word += c;
            }
            rest_.remove_prefix(1);
        }
        if (quoted) {
            refuse("a double quote is not closed");
        }
        if (word.empty() && !rest_.empty()) {
            refuse("a name is empty");
        }
        return word;
    }

private:
    bool at_blank() const {
        return std::isspace(static_cast<unsigned char>(rest_.front())) != 0 ||
               rest_.starts_with("\\\n") || rest_.starts_with("\\\r\n");
    }

    void skip(std::size_t bytes) {
        const std::string_view skipped = rest_.substr(0, bytes);
        line_ += std::ranges::count(skipped, '\n');
        rest_.remove_prefix(skipped.size());
    }

    void skip_blanks() {
        while (!rest_.empty()) {
            if (at_blank()) {
                skip(1);
            } else if (rest_.starts_with("//") || rest_.starts_with('#')) {
                skip(rest_.find_first_of("\r\n"));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == std::string_view::npos) {
                    refuse("a comment is not closed");
                }
                skip(end + 2);
            } else {
                return;
            }
        }
    }

    std::string_view rest_;
    unsigned line_ = 1;
};

/// Replaces $NAME, ${NAME} and $(NAME).
std::string with_variables(std::string_view word) {
    std::string text;
    for (std::size_t sign = 0; (sign = word.find('$')) != std::string_view::npos;) {
        text += word.substr(0, sign);
        word.remove_prefix(sign + 1);
        const std::size_t bracket = word.starts_with('{') || word.starts_with('(') ? 1 : 0;
        std::size_t end = bracket;
        while (end < word.size() &&
               (std::isalnum(static_cast<unsigned char>(word[end])) != 0 || word[end] == '_')) {
            ++end;
        }
        const std::string name(word.substr(bracket, end - bracket));
        const char* value = std::getenv(name.c_str());
        if (value == nullptr) {
            refuse("the environment variable '{}' is not set", name);
        }
        text += value;
        word.remove_prefix(std::min(end + bracket, word.size()));
    }
    return text.append(word);
}

/// The items of `+option+a+b`. A plus within double quotes is text.
std::vector<std::string> plus_items(std::string_view word) {
    std::vector<std::string> items(1);
    bool quoted = false;
    for (const char c : word.substr(word.find('+', 1) + 1)) {
        quoted = quoted != (c == '"');
        if (c == '+' && !quoted) {
            items.emplace_back();
        } else {
            items.back() += c;
        }
    }
    std::erase(items, "");
    return items;
}

class ListParser {
public:
    explicit ListParser(std::string_view text) : words_(text) {}

    unsigned line() const { return words_.line(); }

    std::vector<ListItem> parse() {
        for (std::string word; !(word = words_.next()).empty();) {
            if (word.starts_with('-') || word.starts_with('+')) {
                add_option(word);
            } else if (!matches(kHarnessFiles, word)) {
                add(Kind::file, word);
            }
        }
        return std::move(items_);
    }

private:
    void add(Kind kind, std::string text) {
        ListItem& item = items_.emplace_back(ListItem{kind, std::move(text), line()});
        if (item.is_path()) {
            std::ranges::replace(item.text, '\\', '/');
            item.text = with_variables(item.text);
        }
    }

    std::string operand(const std::string& option, bool path = false) {
        std::string word = words_.next();
        if (word.empty()) {
            refuse("{} needs a {} after it", option, path ? "path" : "value");
        }
        return word;
    }

    void add_option(const std::string& word) {
        const std::string option = word.substr(word.starts_with("--") ? 1 : 0);
        if (const auto known = kOperandOptions.find(option); known != kOperandOptions.end()) {
            add(known->second, operand(word, ListItem{known->second}.is_path()));
        } else if (option.starts_with("-timescale") || option.starts_with("+timescale+")) {
            add_timescale(option);
        } else if (matches(kPassedOptions, option)) {
            pass_on(option, operand(word));
        } else if (option == "-timing") {
            add(Kind::warning,
                word +
                    " has no effect, since co-simulation has one clock and ignores delays. "
                    "Leave it out if the router needs no delay");
        } else if (matches(kIgnoredWithOperand, option)) {
            operand(word);
        } else if (!matches(kIgnoredFlags, option) && !add_joined(word)) {
            refuse(
                "'{}' is not an option that cubenoc can follow; leave it out. Sources are named by "
                "paths, +incdir+, +define+, +libext+, -I, -D, -U, -G, -pvalue+, -y, -v, -f and -F",
                word);
        }
    }

    /// Returns whether the word is an option with its values joined to it.
    bool add_joined(const std::string& word) {
        const auto begins = [&](const auto& option) { return word.starts_with(option.first); };
        if (const auto plus = std::ranges::find_if(kPlusOptions, begins);
            plus != kPlusOptions.end()) {
            for (const std::string& item : plus_items(word)) {
                add(plus->second, item);
            }
            return true;
        }
        const auto prefix = std::ranges::find_if(kPrefixOptions, begins);
        if (prefix != kPrefixOptions.end()) {
            add(prefix->second, word.substr(prefix->first.size()));
        }
        return prefix != kPrefixOptions.end();
    }

    /// The unit is that of $time. The precision stays that of the waveforms.
    void add_timescale(const std::string& option) {
        const std::size_t sign = option.find_first_of("=+", 1);
        const std::string name = '-' + option.substr(1, sign - 1);
        const std::string scale =
            sign == std::string::npos ? operand(option) : option.substr(sign + 1);
        const std::string unit = scale.substr(0, scale.find('/'));
        const bool overrides = name == "-timescale-override";
        if (overrides && unit.empty()) {
            return;
        }
        const Patterns units{"1[munp]s", "10[munp]s", "100[munp]s", "1s", "10s", "100s"};
        if ((!overrides && name != "-timescale") || !matches(units, unit)) {
            refuse(
                "'{} {}' is not a timescale such as -timescale 1ns/1ps, with a unit of 1ps or more",
                name, scale);
        }
        add(Kind::option, '-' + name);
        add(Kind::option, unit + "/1ps");
    }

    void pass_on(const std::string& option, const std::string& value) {
        if (!is_identifier("_" + value)) {
            refuse("'{}' is not a value for -{}", value, option);
        }
        add(Kind::option, '-' + option);
        add(Kind::option, value);
    }

    ListWords words_;
    std::vector<ListItem> items_;
};

}  // namespace

std::vector<ListItem> list_items(std::string_view text, const std::string& name) {
    ListParser parser(text);
    try {
        return parser.parse();
    } catch (const InvalidInput& error) {
        refuse("{}:{}: {}", name, parser.line(), error.what());
    }
}

}  // namespace cubenoc
