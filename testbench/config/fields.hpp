// One item of a key whose items are fields: "a=1 b=2".
#pragma once

#include <optional>
#include <span>

#include "testbench/config/value.hpp"

namespace cubenoc {

/// The value of each of `fields` that `text` gives. Throws InvalidInput for any other field, for
/// one that comes twice, and for a value that its declaration does not allow.
std::vector<std::optional<KeyValue::Item>> parse_fields(std::span<const Key> fields,
                                                        const std::string& text);

}  // namespace cubenoc
