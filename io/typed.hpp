// Taking apart what users type, and helping them when it is nearly right.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc::typed {

std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string lower(std::string_view text);
/// Without the spaces and the one pair of quotes around it.
std::string_view unquote(std::string_view text);

/// Splits at `separator` outside brackets, braces and quoted items, and trims each part.
std::vector<std::string> split(std::string_view text, char separator);

/// Also `1e6`, `1_000` and `0x10`. Nothing for other text, or a number that does not fit.
std::optional<std::int64_t> integer(std::string_view text);
/// Finite numbers only.
std::optional<double> real(std::string_view text);

inline constexpr std::array<std::string_view, 7> kSizeUnits{"B",   "KiB", "MiB", "GiB",
                                                            "TiB", "PiB", "EiB"};
/// An integer, or a number with one of those units that comes to whole bytes: `1.5 KiB`.
std::optional<std::int64_t> size(std::string_view text);
/// True of `4K` and `4 MB`, which `size` does not take, for the reason below.
bool has_ambiguous_unit(std::string_view text);
inline constexpr std::string_view kAmbiguousUnit =
    "that unit is ambiguous, between powers of 1000 and of 1024: write B, KiB, MiB or GiB";

/// Fit to quote in a message: shortened, with control characters escaped.
std::string shown(std::string_view text);

/// "; did you mean A or B?" for the few `choices` close to `text`. Empty if none is close.
std::string suggestion(std::string_view text, const std::vector<std::string>& choices);

}  // namespace cubenoc::typed
