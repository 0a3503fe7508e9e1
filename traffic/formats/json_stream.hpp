// Parses a JSON file piece by piece, so that a large file never exists as a tree, and knows the
// line that it has reached.
#pragma once

#include <sstream>

#include "traffic/formats/json_fields.hpp"

namespace cubenoc {

class JsonStream {
public:
    using Item = JsonFields::Item;
    using Event = Item::parse_event_t;
    /// Called for each piece. It returns whether the piece stays in the document.
    using Keep = std::function<bool(int depth, Event event, const Item& item)>;

    JsonStream(std::string_view text, std::string file)
        : stream_(std::string(text)), lines_(text), file_(std::move(file)) {}

    std::uint32_t line() {
        return lines_.line_at(stream_.view().size() - stream_.rdbuf()->in_avail() - 1);
    }

    /// Throws InvalidInput, with the line, unless the text is JSON.
    Item parse(const Keep& keep) {
        constexpr int kMaxDepth = 32;
        try {
            return Item::parse(stream_, [&](int depth, Event event, Item& item) {
                if (depth > kMaxDepth) {
                    refuse("{}:{}: the file nests deeper than {} levels", file_, line(), kMaxDepth);
                }
                return keep(depth, event, item);
            });
        } catch (const Item::exception& error) {
            // The library's text starts with its own code and position.
            std::string_view why = error.what();
            why.remove_prefix(std::min(why.find(" - ") + 3, why.size()));
            refuse("{}:{}: this is not valid JSON: {}", file_, line(),
                   excerpt(why.substr(0, why.find("; last read"))));
        }
    }

private:
    std::istringstream stream_;
    LineIndex lines_;
    std::string file_;
};

}  // namespace cubenoc
