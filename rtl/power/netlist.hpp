// A flat netlist of a library's cells.
#pragma once

#include <span>

#include "rtl/power/cell_library.hpp"

namespace cubenoc {

using Net = std::uint32_t;

/// The constants, which come first among the nets. An open pin has a net of its own.
inline constexpr Net kLowNet = 0;
inline constexpr Net kHighNet = 1;

struct Gate {
    const Cell* cell = nullptr;
    /// By pin of the cell.
    std::vector<Net> nets;
    /// Of a flip-flop: the name of the register that it is a bit of, if that has kept one.
    std::string name;

    /// Throws InvalidInput if the cell has no such pin.
    Net net_at(std::string_view pin) const;

    template <class Visit>
    void for_each_net(bool outputs, const Visit& visit) const {
        for (std::size_t pin = 0; pin < nets.size(); ++pin) {
            if (cell->pins[pin].output == outputs) {
                visit(nets[pin]);
            }
        }
    }
};

struct Netlist {
    Net nets = 2;
    /// The flip-flops come first, and each other gate comes after those that drive it.
    std::vector<Gate> gates;
    /// Bit 0 comes first.
    std::map<std::string, std::vector<Net>, std::less<>> inputs;
    std::map<std::string, std::vector<Net>, std::less<>> outputs;
};

/// From the one module of what Yosys's `write_json` gives. The library outlives the result.
Netlist read_netlist(std::string_view json, const CellLibrary& library);

}  // namespace cubenoc
