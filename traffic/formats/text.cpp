#include "traffic/formats/text.hpp"

#include <algorithm>
#include <charconv>

namespace cubenoc {
namespace {

/// Characters in UTF-8, whose bytes sort as the characters do.
struct InvisibleRange {
    std::string_view first;
    std::string_view last;
    std::string_view plain;
};

constexpr auto kInvisibleRanges = std::to_array<InvisibleRange>({{"\u00a0", "\u00a0", " "},
                                                                 {"\u00ad", "\u00ad", ""},
                                                                 {"\u2000", "\u200a", " "},
                                                                 {"\u200b", "\u200f", ""},
                                                                 {"\u2028", "\u2029", " "},
                                                                 {"\u202a", "\u202e", ""},
                                                                 {"\u202f", "\u202f", " "},
                                                                 {"\u205f", "\u205f", " "},
                                                                 {"\u2060", "\u206f", ""},
                                                                 {"\u3000", "\u3000", " "},
                                                                 {"\ufeff", "\ufeff", ""}});

bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

/// Digits, with a fraction of zeros or with an exponent.
std::optional<std::uint64_t> decimal_number(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view rest = text.substr(end - text.data());
    if (error != std::errc{}) {
        return std::nullopt;
    }
    if (rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string::npos)) {
        return value;
    }
    return rest.find_first_of("eE") == std::string::npos || text.starts_with("0x")
               ? std::nullopt
               : typed::integer(text);
}

}  // namespace

std::string with_plain_spaces(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::string_view ascii(text.begin(), std::ranges::find_if_not(text, is_ascii));
        plain += ascii;
        text.remove_prefix(ascii.size());
        const auto* const range = std::ranges::find_if(kInvisibleRanges, [&](const auto& each) {
            const std::string_view letter = text.substr(0, each.first.size());
            return each.first <= letter && letter <= each.last;
        });
        if (range != kInvisibleRanges.end()) {
            plain += range->plain;
            text.remove_prefix(range->first.size());
        } else if (!text.empty()) {
            // In UTF-8 no character starts with this byte. It is Excel's no-break space.
            const bool no_break = text[0] == '\xa0' && (plain.empty() || is_ascii(plain.back()));
            plain += no_break ? ' ' : text[0];
            text.remove_prefix(1);
        }
    }
    return plain;
}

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
    const std::size_t point = text.find('.');
    const std::size_t sign = text.starts_with('+') ? 1 : 0;
    const bool grouped = point <= sign + 3 && text.substr(point) == ".000" && text[sign] != '0';
    return grouped ? std::nullopt : decimal_number(text);
}

std::optional<std::uint64_t> numbered_name(std::string_view name) {
    const std::size_t exponent = name.find_first_of("eE");
    return exponent == std::string::npos || name.substr(exponent + 1).starts_with('+')
               ? decimal_number(name)
               : std::nullopt;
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
