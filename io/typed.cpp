#include "io/typed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace cubenoc::typed {
namespace {

constexpr std::size_t kLongestShown = 200;

template <class Number, class... Base>
std::optional<Number> whole_number(std::string_view text, Base... base) {
    Number number{};
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number, base...);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::string bare_digits(std::string_view text) {
    std::string digits(trim(text));
    std::erase(digits, '_');
    return digits.starts_with('+') ? digits.substr(1) : digits;
}

/// The number, and in lower case what follows its last digit.
std::pair<std::optional<double>, std::string> count_and_unit(std::string_view text) {
    const std::size_t digits = text.find_last_of("0123456789") + 1;
    return {real(text.substr(0, digits)), lower(trim(text.substr(digits)))};
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string_view last_name(std::string_view dotted) { return dotted.substr(dotted.rfind('.') + 1); }

/// A name in the wrong section, or one cut short, is as near as one with a slip or two.
std::size_t remoteness(std::string_view text, std::string_view choice) {
    const std::size_t slips = edit_distance(text, choice);
    const bool related = last_name(text) == last_name(choice) ||
                         (text.size() > 2 && choice.find(text) != std::string_view::npos);
    return related ? std::min<std::size_t>(slips, 1) : slips;
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string lower(std::string_view text) {
    std::string small(text);
    for (char& letter : small) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return small;
}

std::string_view unquote(std::string_view text) {
    text = trim(text);
    const bool quoted =
        text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    std::size_t start = 0;
    int depth = 0;
    // A quote inside a word, as in a file called o'clock, opens nothing.
    bool at_item = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (at_item && (letter == '"' || letter == '\'')) {
            at = std::min(text.find(letter, at + 1), text.size());
        } else if (letter == '[' || letter == '{' || letter == '(') {
            ++depth;
        } else if (letter == ']' || letter == '}' || letter == ')') {
            --depth;
        } else if (letter == separator && depth <= 0) {
            parts.emplace_back(trim(text.substr(start, at - start)));
            start = at + 1;
        }
        at_item = letter == separator || std::string_view("[,= ").find(letter) != std::string::npos;
    }
    parts.emplace_back(trim(text.substr(start)));
    return parts;
}

std::optional<std::int64_t> integer(std::string_view text) {
    const std::string digits = bare_digits(text);
    if (digits.starts_with("0x")) {
        return whole_number<std::int64_t>(std::string_view(digits).substr(2), 16);
    }
    if (const auto number = whole_number<std::int64_t>(digits)) {
        return number;
    }
    const std::optional<double> number = real(digits);
    const bool exact = number && std::abs(*number) < 0x1p53 && *number == std::floor(*number);
    return exact ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

std::optional<double> real(std::string_view text) {
    const std::optional<double> number = whole_number<double>(bare_digits(text));
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> size(std::string_view text) {
    if (const auto bytes = integer(lower(text))) {
        return bytes;
    }
    const auto [count, unit] = count_and_unit(text);
    const auto* const known = std::ranges::find(kSizeUnits, unit, lower);
    if (!count || known == kSizeUnits.end()) {
        return std::nullopt;
    }
    const double bytes = std::ldexp(*count, 10 * static_cast<int>(known - kSizeUnits.begin()));
    const bool fits = std::abs(bytes) < 0x1p63 && bytes == std::floor(bytes);
    return fits ? std::optional(static_cast<std::int64_t>(bytes)) : std::nullopt;
}

bool has_ambiguous_unit(std::string_view text) {
    const auto [count, unit] = count_and_unit(text);
    return count && unit.find_first_of("kmgt") == 0 &&
           std::ranges::find(kSizeUnits, unit, lower) == kSizeUnits.end();
}

std::string shown(std::string_view text) {
    std::string safe;
    for (const char letter : text.substr(0, kLongestShown)) {
        const auto code = static_cast<unsigned char>(letter);
        safe += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    return text.size() > kLongestShown ? safe + "..." : safe;
}

std::string suggestion(std::string_view text, const std::vector<std::string>& choices) {
    const std::string wanted = lower(text.substr(0, kLongestShown));
    std::size_t least = std::max<std::size_t>(wanted.size() / 3, 2);
    std::vector<std::string> nearest;
    for (const std::string& choice : choices) {
        const std::size_t distance = remoteness(wanted, choice);
        if (distance < least) {
            least = distance;
            nearest.clear();
        }
        if (distance == least && nearest.size() < 4) {
            nearest.push_back(choice);
        }
    }
    return nearest.empty() ? "" : fmt::format("; did you mean {}?", fmt::join(nearest, " or "));
}

}  // namespace cubenoc::typed
