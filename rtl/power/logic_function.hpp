// A cell's Boolean function, as Liberty writes it: "!(A B) + C'".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// One step of the function in postfix order.
struct LogicStep {
    enum class Kind : std::uint8_t {
        name,
        zero,
        one,
        negation,
        conjunction,
        disjunction,
        exclusion
    };

    Kind kind = Kind::name;
    /// Of a pin, or of a flip-flop's state.
    std::string name;
};

using LogicFunction = std::vector<LogicStep>;

/// Throws InvalidInput.
LogicFunction parse_logic_function(std::string_view text);

}  // namespace cubenoc
