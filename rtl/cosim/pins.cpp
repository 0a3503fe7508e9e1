#include "rtl/cosim/pins.hpp"

#include "hw/base/require.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

std::string describe_pin(const PinDeclaration& pin) {
    return fmt::format("an {}{}{}", pin.input ? "input" : "output",
                       pin.bits == 0 ? "" : " of " + counted(pin.bits, "bit"),
                       pin.other_bits == 0
                           ? ""
                           : fmt::format(", or of {} with a bit for each VC", pin.other_bits));
}

bool fits(const PinDeclaration& theirs, const PinDeclaration& needed) {
    return theirs.input == needed.input &&
           (needed.bits == 0 || theirs.bits == needed.bits || theirs.bits == needed.other_bits);
}

}  // namespace

const PinDeclaration* find_pin(std::span<const PinDeclaration> pins, const std::string& name) {
    const auto found = std::ranges::find(pins, name, &PinDeclaration::name);
    return found == pins.end() ? nullptr : &*found;
}

void require_pins(const std::string& module, std::span<const PinDeclaration> found,
                  std::span<const PinDeclaration> needed) {
    std::string faults;
    for (const PinDeclaration& pin : needed) {
        const PinDeclaration* theirs = find_pin(found, pin.name);
        if (theirs == nullptr && !pin.optional) {
            faults += fmt::format("\n  {} is missing; it must be {}, as one packed vector",
                                  pin.name, describe_pin(pin));
        } else if (theirs != nullptr && !fits(*theirs, pin)) {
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
           others.empty()
               ? ""
               : "\n  Its pins that cubenoc does not know, and that cosim.pins can name:",
           others);
}

}  // namespace cubenoc
