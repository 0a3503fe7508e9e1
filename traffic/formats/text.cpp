#include "traffic/formats/text.hpp"

#include <algorithm>
#include <charconv>

namespace cubenoc {

std::string plain_name(std::string_view text) {
    std::string name(typed::trim(text));
    for (char& letter : name) {
        const int lower = std::tolower(static_cast<unsigned char>(letter));
        letter = letter == ' ' || letter == '-' ? '_' : static_cast<char>(lower);
    }
    return name;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    std::string shown(text.substr(0, kLongest));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    return text.size() > kLongest ? shown + "..." : shown;
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view rest = text.substr(end - text.data());
    if (error != std::errc{} || !(rest.empty() || rest == ".0" || rest == ".00")) {
        return std::nullopt;
    }
    return value;
}

LineIndex::LineIndex(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
            line_ends_.push_back(static_cast<std::uint32_t>(at));
        }
    }
}

std::uint32_t LineIndex::line_at(std::size_t offset) const {
    const auto end = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
    return static_cast<std::uint32_t>(end - line_ends_.begin()) + 1;
}

}  // namespace cubenoc
