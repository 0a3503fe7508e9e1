// Typed reading of one JSON object, with messages that give the file, the line and the field.
#pragma once

#include "hw/base/require.hpp"
#include "traffic/formats/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <functional>
#include <span>

namespace cubenoc {

class JsonFields {
public:
    using Item = nlohmann::json;
    using LineOf = std::function<std::uint32_t(std::string_view key)>;

    JsonFields(const Item& object, const std::string& file, LineOf line_of)
        : object_(object), file_(file), line_of_(std::move(line_of)) {}

    [[noreturn]] void refuse(std::string_view key, std::string_view why) const {
        cubenoc::refuse("{}:{}: {}", file_, line_of_(key), why);
    }
    [[noreturn]] void refuse_value(std::string_view key, const Item& item,
                                   std::string_view valid) const {
        refuse(key, fmt::format("{} has {}; it must be {}", key, excerpt(item.dump()), valid));
    }

    /// Null if the field is absent, or is null itself.
    const Item* find(std::string_view key) const {
        const auto found = object_.find(key);
        return found == object_.end() || found->is_null() ? nullptr : &*found;
    }

    void allow_only(std::span<const std::string_view> keys) const {
        for (auto item = object_.begin(); item != object_.end(); ++item) {
            if (std::ranges::find(keys, item.key()) == keys.end()) {
                refuse(item.key(),
                       fmt::format("the field '{}' is not one of: {}{}", excerpt(item.key()),
                                   fmt::join(keys, ", "),
                                   typed::suggestion(item.key(), {keys.begin(), keys.end()})));
            }
        }
    }

    /// `item` is the field `key`, or an entry of it.
    template <class Number>
    Number to_number(std::string_view key, const Item& item, std::uint64_t max) const {
        const double value = item.is_number() ? item.get<double>() : -1;
        if (value < 0 || value > static_cast<double>(max) || value != std::floor(value)) {
            refuse_value(key, item, fmt::format("a whole number from 0 to {}", max));
        }
        return static_cast<Number>(static_cast<std::uint64_t>(value));
    }

    /// Leaves `value` as it is if the field is absent. `max` is below 2^53.
    template <class Number>
    void read(std::string_view key, Number& value, std::uint64_t max) const {
        if (const Item* item = find(key)) {
            value = to_number<Number>(key, *item, max);
        }
    }

    template <class Number>
    void read_list(std::string_view key, std::vector<Number>& values, std::uint64_t max) const {
        for (const Item& item : list(key)) {
            values.push_back(to_number<Number>(key, item, max));
        }
    }

    void require(std::string_view key) const {
        if (find(key) == nullptr) {
            refuse(key, fmt::format("the field '{}' is missing", key));
        }
    }

    /// Empty if the field is absent.
    std::span<const Item> list(std::string_view key) const {
        const Item* item = find(key);
        if (item != nullptr && !item->is_array()) {
            refuse_value(key, *item, "a list");
        }
        return item == nullptr ? std::span<const Item>() : item->get_ref<const Item::array_t&>();
    }

    std::string text(std::string_view key) const {
        const Item* item = find(key);
        if (item != nullptr && !item->is_string()) {
            refuse_value(key, *item, "text in quotes");
        }
        return item == nullptr ? "" : item->get<std::string>();
    }

    bool flag(std::string_view key) const {
        const Item* item = find(key);
        if (item != nullptr && !item->is_boolean()) {
            refuse_value(key, *item, "true or false");
        }
        return item != nullptr && item->get<bool>();
    }

    /// `names` are in the order of the enumeration.
    template <class Choice>
    Choice choice(std::string_view key, std::initializer_list<std::string_view> names,
                  Choice fallback) const {
        if (find(key) == nullptr) {
            return fallback;
        }
        const auto* found = std::ranges::find(names, plain_name(text(key)));
        if (found == names.end()) {
            refuse_value(key, *find(key), fmt::format("one of: {}", fmt::join(names, ", ")));
        }
        return static_cast<Choice>(found - names.begin());
    }

private:
    const Item& object_;
    const std::string& file_;
    LineOf line_of_;
};

}  // namespace cubenoc
