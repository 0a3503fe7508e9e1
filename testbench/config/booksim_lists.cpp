#include "testbench/config/booksim_lists.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {

std::vector<std::string> booksim_items(std::string_view text) {
    std::vector<std::string> items{std::string(text)};
    if (std::ranges::count(text, '{') != std::ranges::count(text, '}')) {
        refuse("its braces do not pair up");
    }
    if (text.starts_with('{')) {
        const std::string list = typed::split(text, ',').front();
        items = typed::split(list.substr(1, list.rfind('}') - 1), ',');
    }
    std::erase(items, "");
    return items;
}

BookSimCall booksim_call(std::string_view text) {
    const std::size_t open = text.find('(');
    BookSimCall call{.name = std::string(text.substr(0, open))};
    if (open == std::string_view::npos) {
        return call;
    }
    if (!text.ends_with(')')) {
        refuse("a ')' is missing");
    }
    // Of an argument such as `0.1,0.2`, BookSim converts the number at the front and drops the
    // rest.
    const std::vector<std::string> parts =
        typed::split(text.substr(open + 1, text.size() - open - 2), ',');
    call.arguments = booksim_items(parts.front());
    call.has_unread_text = parts.size() > 1;
    return call;
}

}  // namespace cubenoc
