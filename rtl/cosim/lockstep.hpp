// The model's device and the RTL's side by side. Both get the same inputs, and the first output
// that differs stops the run. A bundle's fields count only while it is valid.
#pragma once

#include "hw/flit/header_fields.hpp"
#include "rtl/cosim/rtl_devices.hpp"

namespace cubenoc {

struct Mismatch {
    Cycle cycle = 0;
    std::string instance;
    /// "flit_header_o[2].vc_class"
    std::string signal;
    /// The model's value, and the RTL's.
    std::string expected;
    std::string actual;
};

std::string mismatch_text(const Mismatch& mismatch);

/// Compares one instance's outputs. On a difference it notes it and throws ProtocolError.
class Comparer {
public:
    Comparer(std::string instance, std::shared_ptr<const HeaderLayout> layout,
             std::shared_ptr<std::optional<Mismatch>> found)
        : instance_(std::move(instance)), layout_(std::move(layout)), found_(std::move(found)) {}

    void compare_port(Cycle now, unsigned port, const PortPins& model, const PortPins& rtl) const;
    void compare_flit(Cycle now, const char* prefix, unsigned slice, const FlitPins& model,
                      const FlitPins& rtl) const;
    [[noreturn]] void differ(Cycle now, const Difference& difference) const;

private:
    std::optional<Difference> difference_on_pins(const Header& model, const Header& rtl) const;

    std::string instance_;
    std::shared_ptr<const HeaderLayout> layout_;
    std::shared_ptr<std::optional<Mismatch>> found_;
};

std::unique_ptr<Device> in_lockstep(std::unique_ptr<Device> model, std::unique_ptr<Device> rtl,
                                    Comparer comparer);

/// `number` is the interface's within its instance.
std::unique_ptr<InterfaceDevice> in_lockstep(std::unique_ptr<InterfaceDevice> model,
                                             std::unique_ptr<InterfaceDevice> rtl, unsigned number,
                                             Comparer comparer, SharedCycle now);

}  // namespace cubenoc
