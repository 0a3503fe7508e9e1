#include "rtl/own/shell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "io/words.hpp"
#include "rtl/own/placeholders.hpp"

namespace cubenoc {
namespace {

std::string tied_name(const std::string& pin) { return "tied_" + pin; }

std::string slice_of(const std::string& vector, unsigned port, unsigned bits) {
    return fmt::format("{}[{}+:{}]", vector, port * bits, bits);
}

constexpr std::string_view kAdaptersText = R"(
  for (genvar p = 0; p < {ports}; p++) begin : g_port
    cubenoc_credit_to_ready #(.VCS({vcs}), .BUFFER_FLITS({buffer_flits}), .FLIT_BITS({flit_bits})) u_in (
        .clk_i, .rst_ni,
        .flit_valid_i(flit_valid_i[p]), .flit_vc_i(flit_vc_i[p*{vc_bits}+:{vc_bits}]),
        .flit_i({outer_in}),
        .credit_valid_o(credit_valid_o[p]), .credit_vc_o(credit_vc_o[p*{vc_bits}+:{vc_bits}]),
        .flit_valid_o(inner_flit_valid_i[p]), .flit_vc_o(inner_flit_vc_i[p*{vc_bits}+:{vc_bits}]),
        .flit_o({inner_in}),
        .flit_ready_i(inner_flit_ready_o[p*{vcs}+:{vcs}])
    );
    cubenoc_ready_to_credit #(.VCS({vcs}), .BUFFER_FLITS({buffer_flits}), .FLIT_BITS({flit_bits})) u_out (
        .clk_i, .rst_ni,
        .flit_valid_i(inner_flit_valid_o[p]), .flit_vc_i(inner_flit_vc_o[p*{vc_bits}+:{vc_bits}]),
        .flit_i({inner_out}),
        .flit_ready_o(inner_flit_ready_i[p*{vcs}+:{vcs}]),
        .flit_valid_o(flit_valid_o[p]), .flit_vc_o(flit_vc_o[p*{vc_bits}+:{vc_bits}]),
        .flit_o({outer_out}),
        .credit_valid_i(credit_valid_i[p]), .credit_vc_i(credit_vc_i[p*{vc_bits}+:{vc_bits}])
    );
    cubenoc_ready_checker #(.VCS({vcs}), .FLIT_BITS({flit_bits}), .HOLDS_OFFERS(1'b{holds:d})) u_checker (
        .clk_i, .rst_ni,
        .flit_valid_o(inner_flit_valid_o[p]), .flit_vc_o(inner_flit_vc_o[p*{vc_bits}+:{vc_bits}]),
        .flit_o({inner_out}),
        .flit_ready_i(inner_flit_ready_i[p*{vcs}+:{vcs}])
    );
  end
)";

class ShellWriter {
public:
    ShellWriter(const Recipe& own, const Elaboration& found, const FlitShape& shape,
                const PinChoice& pins, const InstancePorts& instance)
        : own_(own),
          found_(found),
          shape_(shape),
          pins_(pins),
          instance_(instance),
          signals_(port_signals(shape, pins.flow_control)),
          inner_(pins.adapted ? "inner_" : "") {}

    std::vector<PinDeclaration> outer_pins() const {
        std::vector<PinDeclaration> outer =
            port_pins(ports(), shape_, pins_.adapted ? FlowControl::credit : pins_.flow_control);
        for (const char* const strap : {"address_i", "table_i"}) {
            if (const PinDeclaration* const pin = own_pin(strap)) {
                outer.push_back({strap, true, pin->bits});
            }
        }
        for (const auto& constant : pins_.constants) {
            outer.push_back(
                {tied_name(constant.first), true, find_pin(found_.pins, constant.first)->bits});
        }
        return outer;
    }

    std::string write(const std::string& name, unsigned buffer_flits) {
        if (pins_.adapted) {
            add_adapters(buffer_flits);
        }
        connect_controls();
        // All are declared before any is used.
        for (const bool declaring : {true, false}) {
            body_ += '\n';
            for (const PortSignal& signal : signals_) {
                for (const bool input : {true, false}) {
                    declaring ? declare_own(signal, input) : wire(signal, input);
                }
            }
        }
        std::vector<std::string> declarations;
        for (const PinDeclaration& pin : outer_pins()) {
            declarations.push_back(fmt::format("{} wire {}{}", pin.input ? "input " : "output",
                                               pin.name == "clk_i" || pin.name == "rst_ni"
                                                   ? ""
                                                   : fmt::format("[{}:0] ", pin.bits - 1),
                                               pin.name));
        }
        return fmt::format(
            "// {} behind the pins that cubenoc drives. cubenoc wrote it from the keys cosim.*.\n"
            "module {} (\n    {}\n);\n{}\n{}\nendmodule\n",
            own_.top, name, fmt::join(declarations, ",\n    "), body_, instantiation());
    }

private:
    unsigned ports() const { return instance_.ports.size(); }

    /// By cubenoc's name. Null if the module lacks it, or if it is tied to a number.
    const PinDeclaration* own_pin(const std::string& pin) const {
        const std::string name = pins_.name_of(pin);
        return pins_.constants.contains(name) || find_pin(own_.pins, name) == nullptr
                   ? nullptr
                   : find_pin(found_.pins, name);
    }
    /// Of one of the module's ports; 0 if it lacks the pin.
    unsigned own_bits(const std::string& pin) const {
        return own_pin(pin) == nullptr ? 0 : own_pin(pin)->bits / instance_.order.size();
    }

    std::string word(const std::string& prefix, bool input) const {
        std::vector<std::string> parts;
        for (const PortSignal& signal : signals_) {
            if (signal.in_word) {
                parts.push_back(
                    fmt::format("{0}{1}[p*{2}+:{2}]", prefix, signal.pin(input), signal.bits));
            }
        }
        return fmt::format("{{{}}}", fmt::join(parts.rbegin(), parts.rend(), ", "));
    }

    void add_adapters(unsigned buffer_flits) {
        body_ += '\n';
        for (const PortSignal& signal : signals_) {
            body_ += fmt::format("  wire [{}:0] inner_{}, inner_{};\n", ports() * signal.bits - 1,
                                 signal.pin(true), signal.pin(false));
        }
        using fmt::arg;
        body_ +=
            fmt::format(fmt::runtime(kAdaptersText), arg("ports", ports()), arg("vcs", shape_.vcs),
                        arg("vc_bits", shape_.vc_bits), arg("buffer_flits", buffer_flits),
                        arg("flit_bits", shape_.word_bits()), arg("holds", pins_.holds_offers),
                        arg("outer_in", word("", true)), arg("outer_out", word("", false)),
                        arg("inner_in", word(inner_, true)), arg("inner_out", word(inner_, false)));
    }

    void connect_controls() {
        for (const PinDeclaration& pin : found_.pins) {
            connections_[pin.name] = pins_.constants.contains(pin.name) ? tied_name(pin.name)
                                     : pin.input                        ? "'0"
                                                                        : "";
        }
        for (const char* const pin : {"clk_i", "rst_ni", "address_i", "table_i"}) {
            if (own_pin(pin) != nullptr) {
                connections_[pins_.name_of(pin)] = pin;
            }
        }
        if (pins_.reset_high) {
            connections_[pins_.name_of("rst_ni")] = "!rst_ni";
        }
    }

    void declare_own(const PortSignal& signal, bool input) {
        const std::string pin = signal.pin(input);
        if (const PinDeclaration* const own = own_pin(pin)) {
            body_ += fmt::format("  wire [{}:0] own_{};\n", own->bits - 1, pin);
            connections_[own->name] = "own_" + pin;
        } else if (shape_.vcs > 1 && own_bits(PortSignal{"flit_valid"}.pin(input)) == 1) {
            refuse(
                "the module {} needs the pin {}, or a valid bit for each VC, since a port has {}. "
                "Without VCs, set router.vcs=1",
                own_.top, pins_.name_of(pin), counted(shape_.vcs, "VC"));
        }
    }

    void assign(const std::string& to, const std::string& from) {
        body_ += fmt::format("  assign {} = {};\n", to, from);
    }

    void wire(const PortSignal& signal, bool input) {
        const std::string pin = signal.pin(input);
        if (pins_.port_order.empty() && own_bits(pin) == signal.bits) {
            return input ? assign("own_" + pin, inner_ + pin) : assign(inner_ + pin, "own_" + pin);
        }
        for (unsigned own = 0; own < instance_.order.size(); ++own) {
            const std::optional<unsigned> port = instance_.order[own];
            if (input && own_bits(pin) > 0) {
                assign(slice_of("own_" + pin, own, own_bits(pin)),
                       port ? own_input(signal, *port) : "'0");
            } else if (!input && port) {
                assign(slice_of(inner_ + pin, *port, signal.bits), shell_output(signal, own));
            }
        }
    }

    /// What the module's input gets at cubenoc's `port`.
    std::string own_input(const PortSignal& signal, unsigned port) const {
        std::string given = slice_of(inner_ + signal.pin(true), port, signal.bits);
        if (own_bits(signal.pin(true)) == signal.bits) {
            return given;
        }
        if (signal.name == "flit_valid") {
            return fmt::format("{} ? {}'d1 << {} : '0", given, shape_.vcs,
                               slice_of(inner_ + "flit_vc_i", port, shape_.vc_bits));
        }
        // One ready for all VCs answers the VC that is offered.
        return fmt::format("{0}flit_valid_o[{1}] ? |({2} & {3}'d1 << {4}) : &{2}", inner_, port,
                           given, shape_.vcs, slice_of(inner_ + "flit_vc_o", port, shape_.vc_bits));
    }

    /// What the shell's output gets from the module's port `own`.
    std::string shell_output(const PortSignal& signal, unsigned own) const {
        const unsigned bits = own_bits(signal.pin(false));
        if (bits == 0) {
            return shape_.vcs == 1 ? "'0" : number_of_valid(own);
        }
        const std::string given = slice_of("own_" + signal.pin(false), own, bits);
        return bits == signal.bits ? given
               : bits == 1         ? fmt::format("{{{}{{{}}}}}", signal.bits, given)
                                   : "|" + given;
    }

    std::string number_of_valid(unsigned own) const {
        std::string number;
        for (unsigned vc = 1; vc < shape_.vcs; ++vc) {
            number += fmt::format("own_flit_valid_o[{}] ? {}'d{} : ", own * shape_.vcs + vc,
                                  shape_.vc_bits, vc);
        }
        return number + "'0";
    }

    std::string instantiation() const {
        const auto list = [](const std::map<std::string, std::string>& values) {
            std::vector<std::string> lines;
            lines.reserve(values.size());
            for (const auto& [name, value] : values) {
                lines.push_back(fmt::format("      .{}({})", name, value));
            }
            return fmt::format("(\n{}\n  )", fmt::join(lines, ",\n"));
        };
        return fmt::format("  {}{} u_own {};\n", own_.top,
                           found_.parameters.empty() ? "" : " #" + list(found_.parameters),
                           list(connections_));
    }

    const Recipe& own_;
    const Elaboration& found_;
    const FlitShape& shape_;
    const PinChoice& pins_;
    const InstancePorts& instance_;
    std::vector<PortSignal> signals_;
    /// Before the names of the signals that meet the module's: the shell's pins, or its adapters'.
    std::string inner_;
    std::string body_;
    /// By pin of the module.
    std::map<std::string, std::string> connections_;
};

}  // namespace

Recipe shell_recipe(const std::string& name, const Recipe& own, const Elaboration& found,
                    const Design& design, const FlitShape& shape, const PinChoice& pins,
                    const InstancePorts& instance) {
    ShellWriter writer(own, found, shape, pins, instance);
    Recipe shell{.kind = own.kind,
                 .top = name,
                 .pins = writer.outer_pins(),
                 .sources = own.sources,
                 .generated = own.generated};
    shell.sources.parameters.clear();
    shell.generated[shell_file(name)] = writer.write(name, design.router.buffer_flits);
    return shell;
}

std::map<std::string, std::uint64_t> tied_values(std::span<const PinDeclaration> shell_pins,
                                                 const Topology& topology, const PinChoice& pins,
                                                 const InstancePorts& instance) {
    std::map<std::string, std::uint64_t> values;
    for (const auto& [pin, text] : pins.constants) {
        const std::string number = fill_placeholders(text, topology, instance.router);
        const std::int64_t value = typed::integer(number).value_or(-1);
        const unsigned bits = find_pin(shell_pins, tied_name(pin))->bits;
        if (value < 0 ||
            std::cmp_greater(std::bit_width(static_cast<std::uint64_t>(value)), bits)) {
            refuse("cosim.pins ties {} to {} in {}, but that pin has only {}", pin, number,
                   instance.name, counted(bits, "bit"));
        }
        values[tied_name(pin)] = value;
    }
    return values;
}

}  // namespace cubenoc
