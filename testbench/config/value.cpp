#include "testbench/config/value.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

/// Reads the items of one value, and words the refusal of a bad one.
class ItemReader {
public:
    ItemReader(const Key& key, const std::filesystem::path& folder, bool in_list)
        : key_(key), folder_(folder), in_list_(in_list), choices_(key.choices()) {}

    KeyValue::Item read(std::string_view text) {
        text_ = text;
        const std::string word = typed::lower(typed::trim(text));
        const auto choice = std::ranges::find(choices_, word, typed::lower);
        if (choice != choices_.end() && (!in_list_ || key_.type == KeyType::kChoice)) {
            return *choice;
        }
        if (const auto numeral = std::ranges::find(key_.numerals, word);
            numeral != key_.numerals.end()) {
            return std::int64_t{numeral - key_.numerals.begin()};
        }
        switch (key_.type) {
            case KeyType::kInteger:
            case KeyType::kShape:
            case KeyType::kPair:
                return in_range(typed::integer(word));
            case KeyType::kReal:
                return in_range(typed::real(word));
            case KeyType::kSize:
                return in_range(size(word));
            case KeyType::kBoolean:
                return boolean(word);
            case KeyType::kText:
                return std::string(text);
            case KeyType::kPath:
                return path();
            case KeyType::kChoice:
                break;
        }
        fail(expected());
    }

private:
    [[noreturn]] void fail(const std::string& why) const {
        refuse("{} {} '{}'; {}", key_.name, in_list_ ? "holds" : "is", typed::shown(text_), why);
    }

    std::string expected() const {
        static constexpr std::array kWanted{"an integer",
                                            "a number",
                                            "one of",
                                            "one of",
                                            "text",
                                            "a size such as 64KiB",
                                            "a path",
                                            "an integer, or a shape such as 8x4",
                                            "pairs such as [[1,2],[5,6]], of integers"};
        return fmt::format("it must be {}: {}{}", kWanted.at(static_cast<std::size_t>(key_.type)),
                           valid_values(key_),
                           typed::real(text_) ? "" : typed::suggestion(text_, choices_));
    }

    template <class Number>
    Number in_range(std::optional<Number> number) const {
        if (!number || static_cast<double>(*number) < key_.low ||
            static_cast<double>(*number) > key_.high) {
            fail(expected());
        }
        return *number;
    }

    bool boolean(std::string_view word) const {
        if (word != "true" && word != "false" && word != "1" && word != "0") {
            fail(expected());
        }
        return word == "true" || word == "1";
    }

    std::optional<std::int64_t> size(std::string_view word) const {
        if (typed::has_ambiguous_unit(word)) {
            fail(std::string(typed::kAmbiguousUnit));
        }
        return typed::size(word);
    }

    std::filesystem::path path() const {
        if (text_.empty() || text_.find('\0') != std::string_view::npos) {
            fail("it must be the name of a file");
        }
        return folder_ / text_;
    }

    const Key& key_;
    const std::filesystem::path& folder_;
    bool in_list_;
    std::vector<std::string> choices_;
    std::string_view text_;
};

/// A load or a clock period is too small to have thousands.
bool is_count(const Key& key) {
    return key.type == KeyType::kInteger || key.type == KeyType::kSize ||
           key.type == KeyType::kShape || key.unit == "cycles";
}

bool written_as_shape(const Key& key, std::string_view text) {
    return key.type == KeyType::kShape && text.find_first_of("xX") != std::string_view::npos &&
           text.find_first_not_of("0123456789xX -") == std::string_view::npos;
}

/// The numbers of items that are each `[1,2]`, `1-2` or a single number. Two numbers make a pair.
std::vector<std::string> pair_members(const Key& key, const std::vector<std::string>& items) {
    std::vector<std::string> members;
    for (const std::string& item : items) {
        const bool bracketed = item.starts_with('[') && item.ends_with(']');
        const std::vector<std::string> own =
            bracketed               ? typed::split(item.substr(1, item.size() - 2), ',')
            : item.starts_with('-') ? std::vector{item}
                                    : typed::split(item, '-');
        const bool half = own.size() == 1 && !bracketed && items.size() == 2;
        if (own.size() != 2 && !(half && members.size() < 2)) {
            refuse("{} holds '{}'; it must list pairs, as in [[1,2],[5,6]]", key.name,
                   typed::shown(item));
        }
        members.insert(members.end(), own.begin(), own.end());
    }
    if (members.size() % 2 != 0) {
        refuse("{} mixes a number with a pair; it must list pairs, as in [[1,2],[5,6]]", key.name);
    }
    return members;
}

std::string size_text(std::int64_t bytes) {
    std::size_t unit = 0;
    for (; bytes != 0 && bytes % 1024 == 0; bytes /= 1024) {
        ++unit;
    }
    return fmt::format("{}{}", bytes, typed::kSizeUnits.at(unit));
}

std::string item_text(const Key& key, const KeyValue::Item& item) {
    return std::visit(
        [&key]<class Type>(const Type& content) -> std::string {
            if constexpr (std::is_same_v<Type, std::filesystem::path>) {
                return content.string();
            } else if constexpr (std::is_same_v<Type, std::int64_t>) {
                return key.type == KeyType::kSize ? size_text(content) : fmt::to_string(content);
            } else {
                return fmt::format("{}", content);
            }
        },
        item);
}

Json item_json(const KeyValue::Item& item) {
    return std::visit(
        []<class Type>(const Type& content) -> Json {
            if constexpr (std::is_same_v<Type, std::filesystem::path>) {
                return resolved_path(content);
            } else {
                return content;
            }
        },
        item);
}

}  // namespace

std::string resolved_path(const std::filesystem::path& path) {
    const std::filesystem::path absolute = std::filesystem::absolute(path);
    // The file's own name stays, even if it is a link: its ending says what kind of file it is.
    std::error_code error;
    const auto folder = std::filesystem::weakly_canonical(absolute.parent_path(), error);
    return error ? absolute : folder / absolute.filename();
}

std::string thousands_doubt(std::string_view what, std::string_view text) {
    constexpr std::string_view kDigits = "0123456789";
    text = typed::trim(text);
    const std::size_t dot = text.find_first_not_of(kDigits);
    if (dot == 0 || dot > 3 || text[dot] != '.' || text[0] == '0' ||
        std::min(text.find_first_not_of(kDigits, dot + 1), text.size()) != dot + 4) {
        return "";
    }
    const std::string_view unit = text.substr(dot + 4);
    if (unit.starts_with('e') || unit.starts_with('E')) {
        return "";
    }
    return fmt::format(
        "{0} is {1}, which is read as {2}{5} and not as {3}{4}{5}, because a dot is a decimal "
        "point. Write {2}{5} or {3}{4}{5}",
        what, typed::shown(text), typed::real(text.substr(0, dot + 4)).value_or(0),
        text.substr(0, dot), text.substr(dot + 1, 3), typed::shown(unit));
}

KeyValue parse_items(const Key& key, const std::vector<std::string>& items, bool list,
                     const std::filesystem::path& folder) {
    if (list && !key.list && key.type != KeyType::kShape) {
        refuse("{} is a list, [{}]; it takes one {}", key.name,
               typed::shown(fmt::format("{}", fmt::join(items, ","))), type_name(key));
    }
    if (!list && written_as_shape(key, items.front())) {
        return parse_items(key, typed::split(typed::lower(items.front()), 'x'), true, folder);
    }
    if (!list && items.front().empty() && key.fallback.empty()) {
        return {};
    }
    if (items.empty() && key.type == KeyType::kShape) {
        refuse("{} is an empty list; it needs at least one size", key.name);
    }
    const bool pairs = key.type == KeyType::kPair;
    KeyValue value{.list = list || pairs, .pairs = pairs};
    ItemReader reader(key, folder, value.list);
    for (const std::string& item : pairs ? pair_members(key, items) : items) {
        value.items.push_back(reader.read(item));
        if (value.doubt.empty() && is_count(key)) {
            value.doubt = thousands_doubt(key.name, item);
        }
    }
    return value;
}

KeyValue parse_value(const Key& key, std::string_view text, const std::filesystem::path& folder) {
    text = typed::trim(text);
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    // Only numbers may do without brackets: a comma can be part of a name.
    const bool bare = key.list && key.type != KeyType::kPath && key.type != KeyType::kText &&
                      text.find(',') != std::string_view::npos;
    if (!bracketed && !bare) {
        return parse_items(key, {std::string(typed::unquote(text))}, false, folder);
    }
    std::vector<std::string> items =
        typed::split(bracketed ? text.substr(1, text.size() - 2) : text, ',');
    if (items.back().empty()) {
        items.pop_back();
    }
    for (std::string& item : items) {
        item = std::string(typed::unquote(item));
    }
    return parse_items(key, items, true, folder);
}

std::string value_text(const Key& key, const KeyValue& value) {
    if (value.pairs) {
        return value_json(value).dump();
    }
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const KeyValue::Item& item : value.items) {
        items.push_back(item_text(key, item));
    }
    if (key.type == KeyType::kShape && items.size() > 1) {
        return fmt::format("{}", fmt::join(items, "x"));
    }
    const std::string joined = fmt::format("{}", fmt::join(items, ","));
    return value.list ? "[" + joined + "]" : joined;
}

Json value_json(const KeyValue& value) {
    if (!value.list) {
        return value.items.empty() ? Json() : item_json(value.items.front());
    }
    Json items = Json::array();
    for (std::size_t at = 0; at < value.items.size(); at += value.pairs ? 2 : 1) {
        const Json item = item_json(value.items[at]);
        items.push_back(value.pairs ? Json::array({item, item_json(value.items[at + 1])}) : item);
    }
    return items;
}

}  // namespace cubenoc
