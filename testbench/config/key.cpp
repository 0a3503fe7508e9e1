#include "testbench/config/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <stdexcept>

namespace cubenoc {
namespace {

std::deque<Key>& declared_keys() {
    static std::deque<Key> keys;
    return keys;
}

std::string_view section_of(const Key& key) {
    const std::size_t dot = key.name.find('.');
    return std::string_view(key.name).substr(0, dot == std::string::npos ? 0 : dot);
}

/// From the hardware outwards. Sections not named here follow in alphabetical order.
auto section_order(const Key* key) {
    static constexpr std::array<std::string_view, 8> kFirst{"",     "clock",  "topology", "node",
                                                            "link", "router", "traffic",  "run"};
    return std::pair(std::ranges::find(kFirst, section_of(*key)), section_of(*key));
}

std::string bound_text(const Key& key, double bound) {
    if (key.type == KeyType::kReal) {
        return fmt::format("{}", bound);
    }
    std::string_view unit;
    for (const std::string_view larger : {"KiB", "MiB", "GiB", "TiB"}) {
        if (key.type == KeyType::kSize && bound > 0 && std::fmod(bound, 1024) == 0) {
            bound /= 1024;
            unit = larger;
        }
    }
    return fmt::format("{:.0f}{}", bound, unit);
}

std::string range_text(const Key& key) {
    if (key.type != KeyType::kInteger && key.type != KeyType::kReal && key.type != KeyType::kSize &&
        key.type != KeyType::kShape) {
        return "";
    }
    return bound_text(key, key.low) +
           (std::isinf(key.high) ? " or more" : " to " + bound_text(key, key.high));
}

const Keys kGeneralKeys{
    {.name = "seed",
     .type = KeyType::kInteger,
     .fallback = "1",
     .help = "The same seed and configuration give the same result on any machine."},
};

}  // namespace

std::vector<std::string> Key::choices() const {
    std::vector<std::string> all = words;
    if (registered != nullptr) {
        for (std::string& choice : registered()) {
            if (std::ranges::find(all, choice) == all.end()) {
                all.push_back(std::move(choice));
            }
        }
    }
    return all;
}

Keys::Keys(const char* applies, std::initializer_list<Key> keys) {
    for (Key key : keys) {
        if (find_key(key.name) != nullptr) {
            throw std::logic_error("the key " + key.name + " is declared twice");
        }
        if (key.applies.empty()) {
            key.applies = applies;
        }
        declared_keys().push_back(std::move(key));
    }
}

const Key* find_key(std::string_view name) {
    const auto found = std::ranges::find(declared_keys(), name, &Key::name);
    return found == declared_keys().end() ? nullptr : &*found;
}

std::vector<const Key*> all_keys() {
    std::vector<const Key*> keys;
    for (const Key& key : declared_keys()) {
        keys.push_back(&key);
    }
    std::ranges::stable_sort(keys, {}, section_order);
    return keys;
}

std::string type_name(const Key& key) {
    static constexpr std::array kNames{"integer", "real", "boolean", "choice",
                                       "text",    "size", "path",    "shape"};
    const std::string name = kNames.at(static_cast<std::size_t>(key.type));
    return key.list ? "list of " + name + "s" : name;
}

std::string valid_values(const Key& key) {
    const std::string range = key.type == KeyType::kBoolean ? "true, false" : range_text(key);
    const std::string choices = fmt::format("{}", fmt::join(key.choices(), ", "));
    return range.empty() || choices.empty() ? range + choices : range + ", or " + choices;
}

}  // namespace cubenoc
