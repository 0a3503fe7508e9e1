// The words in braces by which a parameter or a tied pin gets a value for each router: {id}, the
// coordinates {x}, {y} and {z}, and the radices {kx}, {ky} and {kz}.
#pragma once

#include <cubenoc/topology.hpp>

#include <functional>
#include <optional>
#include <string>

namespace cubenoc {

/// Replaces each {WORD} by `value(WORD)`, unless that is nothing.
std::string replace_braces(
    std::string text, const std::function<std::optional<std::string>(const std::string&)>& value);

/// With 0 for each placeholder, to see whether the rest is well formed.
std::string without_placeholders(std::string text);

/// `router` is unset for a whole network. Throws InvalidInput for a placeholder without a value.
std::string fill_placeholders(std::string text, const Topology& topology,
                              std::optional<RouterId> router);

}  // namespace cubenoc
