#include "rtl/cosim/pins.hpp"

#include "hw/base/require.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

std::string describe_pin(const PinDeclaration& pin) {
    return fmt::format("an {} of {}", pin.input ? "input" : "output", counted(pin.bits, "bit"));
}

const PinDeclaration* find_pin(std::span<const PinDeclaration> pins, const std::string& name) {
    const auto found = std::ranges::find(pins, name, &PinDeclaration::name);
    return found == pins.end() ? nullptr : &*found;
}

}  // namespace

void require_pins(const std::string& module, std::span<const PinDeclaration> found,
                  std::span<const PinDeclaration> needed) {
    std::string faults;
    for (const PinDeclaration& pin : needed) {
        const PinDeclaration* theirs = find_pin(found, pin.name);
        if (theirs == nullptr && !pin.optional) {
            faults += fmt::format("\n  {} is missing; it must be {}, as one packed vector",
                                  pin.name, describe_pin(pin));
        } else if (theirs != nullptr && (theirs->input != pin.input || theirs->bits != pin.bits)) {
            faults += fmt::format("\n  {} is {}; it must be {}", pin.name, describe_pin(*theirs),
                                  describe_pin(pin));
        }
    }
    if (faults.empty()) {
        return;
    }
    std::string others;
    for (const PinDeclaration& pin : found) {
        others += find_pin(needed, pin.name) == nullptr ? " " + pin.name : "";
    }
    refuse("the module {} has the wrong pins for this network:{}{}{}", module, faults,
           others.empty() ? "" : "\n  Its pins that cubenoc does not know:", others);
}

}  // namespace cubenoc
