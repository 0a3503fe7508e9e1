// BookSim's lists and calls, taken apart as BookSim does it. That is often not as they look: in
// `hotspot({0,5})` the braces hold the call's two arguments, and not a list of two cores.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// The items between the braces that open `text`. Text that opens otherwise is one item, whatever
/// commas it has. Throws InvalidInput for braces that do not pair up.
std::vector<std::string> booksim_items(std::string_view text);

struct BookSimCall {
    std::string name;
    std::vector<std::string> arguments;
    /// The parentheses hold more than BookSim reads, as in `on_off(0.1,0.2,-1)`.
    bool has_unread_text = false;
};

/// Throws InvalidInput if a ')' is missing.
BookSimCall booksim_call(std::string_view text);

}  // namespace cubenoc
