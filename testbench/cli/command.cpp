#include "testbench/cli/command.hpp"

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/config/value.hpp"

namespace cubenoc {

std::optional<std::string> Invocation::option(const std::string& name) const {
    const std::vector<std::string> values = options(name);
    return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Invocation::options(const std::string& name) const {
    return flag(name) ? flags.at(name) : std::vector<std::string>();
}

std::optional<std::uint64_t> Invocation::integer_option(const std::string& name, std::uint64_t low,
                                                        std::uint64_t high) const {
    const std::optional<std::string> text = option(name);
    if (!text) {
        return std::nullopt;
    }
    const std::int64_t number = typed::integer(*text).value_or(-1);
    if (std::cmp_less(number, low) || std::cmp_greater(number, high)) {
        refuse("{} is '{}'; it must be an integer from {} to {}", name, typed::shown(*text), low,
               high);
    }
    print_warning(thousands_doubt(name, *text));
    return number;
}

}  // namespace cubenoc
