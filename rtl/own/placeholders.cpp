#include "rtl/own/placeholders.hpp"

#include <algorithm>
#include <array>

#include "hw/base/require.hpp"
#include "hw/topology/address.hpp"

namespace cubenoc {
namespace {

bool is_placeholder(std::string_view word) {
    constexpr std::array<std::string_view, 7> kWords{"id", "x", "y", "z", "kx", "ky", "kz"};
    return std::ranges::count(kWords, word) != 0;
}

unsigned placeholder_value(const std::string& word, const Topology& topology,
                           std::optional<RouterId> router) {
    if (!router && !word.starts_with('k')) {
        refuse("{{{}}} has no value under cosim.scope=network, which has one instance", word);
    }
    if (word == "id") {
        return index(*router);
    }
    const Cube* const cube = cube_of(topology);
    if (cube == nullptr) {
        refuse("{{{}}} needs a mesh, a torus or a hypercube; use {{id}}", word);
    }
    const unsigned dimension = word.back() - 'x';
    const bool exists = dimension < cube->radix.size();
    if (word.starts_with('k')) {
        return exists ? cube->radix[dimension] : 1;
    }
    return exists ? coordinate(*cube, *router, dimension) : 0;
}

}  // namespace

std::string replace_braces(
    std::string text, const std::function<std::optional<std::string>(const std::string&)>& value) {
    for (std::size_t open = 0; (open = text.find('{', open)) != std::string::npos; ++open) {
        const std::size_t close = text.find('}', open);
        if (close == std::string::npos) {
            break;
        }
        if (const auto replacement = value(text.substr(open + 1, close - open - 1))) {
            text.replace(open, close + 1 - open, *replacement);
        }
    }
    return text;
}

std::string without_placeholders(std::string text) {
    return replace_braces(std::move(text), [](const std::string& word) {
        return is_placeholder(word) ? std::optional<std::string>("0") : std::nullopt;
    });
}

std::string fill_placeholders(std::string text, const Topology& topology,
                              std::optional<RouterId> router) {
    return replace_braces(std::move(text), [&](const std::string& word) {
        return std::to_string(placeholder_value(word, topology, router));
    });
}

}  // namespace cubenoc
