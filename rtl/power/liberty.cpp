#include "rtl/power/liberty.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

class LibertyParser {
public:
    LibertyParser(std::string_view text, const std::string& file) : text_(text), file_(file) {}

    LibertyGroup parse() {
        LibertyGroup top;
        while (peek() != kEnd) {
            add_statement(top, 0);
        }
        if (top.groups.size() != 1 || top.groups.front().kind != "library") {
            refuse("{}: a Liberty file holds one group `library (NAME) {{ ... }}`", file_);
        }
        return std::move(top.groups.front());
    }

private:
    static constexpr int kEnd = -1;
    static constexpr unsigned kMaxDepth = 32;

    [[noreturn]] void fail(std::string_view expected) {
        refuse("{}:{}: {} should come here, but {}", file_, line_, expected,
               peek() == kEnd
                   ? "the file ends"
                   : "there is `" + typed::shown(text_.substr(0, text_.find('\n'))) + '`');
    }

    std::string_view take(std::size_t count) {
        const std::string_view taken = text_.substr(0, count);
        line_ += std::ranges::count(taken, '\n');
        text_.remove_prefix(taken.size());
        return taken;
    }

    /// Passes over spaces and comments. A backslash only continues a line.
    int peek() {
        for (take(text_.find_first_not_of(" \t\r\n\\"));
             text_.starts_with("/*") || text_.starts_with("//");
             take(text_.find_first_not_of(" \t\r\n\\"))) {
            const std::string_view end = text_[1] == '*' ? "*/" : "\n";
            take(std::min(text_.find(end, 2), text_.size()) + end.size());
        }
        return text_.empty() ? kEnd : static_cast<unsigned char>(text_.front());
    }

    bool accept(char mark) { return peek() == mark && !take(1).empty(); }

    /// A text in quotes, or else all up to one of `ends`.
    std::string word(std::string_view ends, std::string_view what) {
        if (accept('"')) {
            std::string quoted(take(text_.find('"')));
            if (!accept('"')) {
                fail("the closing quote");
            }
            std::erase(quoted, '\\');
            return quoted;
        }
        const std::size_t length = std::min(text_.find_first_of(ends), text_.size());
        if (length == 0) {
            fail(what);
        }
        return std::string(typed::trim(take(length)));
    }

    void add_statement(LibertyGroup& parent, unsigned depth) {
        const std::size_t line = line_;
        std::string name = word(" \t\r\n(){}:;,\"", "an attribute, a group or `}`");
        if (accept(':')) {
            parent.attributes[name] = {word(";{}\n", "a value")};
        } else if (std::vector<std::string> values = bracketed_values(); !accept('{')) {
            parent.attributes[name] = std::move(values);
        } else if (depth == kMaxDepth) {
            refuse("{}:{}: groups are nested more than {} deep", file_, line, kMaxDepth);
        } else {
            LibertyGroup& group =
                parent.groups.emplace_back(LibertyGroup{std::move(name), std::move(values), line});
            while (!accept('}')) {
                add_statement(group, depth + 1);
            }
        }
        accept(';');
    }

    std::vector<std::string> bracketed_values() {
        if (!accept('(')) {
            fail("`:` or `(`");
        }
        std::vector<std::string> values;
        while (!accept(')')) {
            values.push_back(word(",(){};\n", "a value or `)`"));
            accept(',');
        }
        return values;
    }

    std::string_view text_;
    const std::string& file_;
    std::size_t line_ = 1;
};

}  // namespace

std::string_view LibertyGroup::text(std::string_view attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() || found->second.empty() ? std::string_view()
                                                              : found->second.front();
}

const LibertyGroup* LibertyGroup::first(std::string_view of_kind) const {
    const auto found = std::ranges::find(groups, of_kind, &LibertyGroup::kind);
    return found == groups.end() ? nullptr : &*found;
}

LibertyGroup parse_liberty(std::string_view text, const std::string& file) {
    return LibertyParser(typed::without_byte_order_mark(text), file).parse();
}

}  // namespace cubenoc
