// Simulates a netlist cycle by cycle, and counts how often each net changes.
//
// Gates have no delay, so a glitch is not counted. Each net is a word of 64 *lanes*, which are
// independent copies of the circuit, such as the routers of one network.
#pragma once

#include "rtl/power/netlist.hpp"

namespace cubenoc {

using Lanes = std::uint64_t;

class GateSimulator {
public:
    /// All inputs and flip-flops start at 0. Every flip-flop is on the one clock's rising edge.
    explicit GateSimulator(const Netlist& netlist);

    /// An input keeps its value until it is set again.
    void set(Net input, unsigned lane, bool high) {
        values_[input] = (values_[input] & ~(Lanes{1} << lane)) | (Lanes{high} << lane);
    }
    bool get(Net net, unsigned lane) const { return (values_[net] >> lane & 1U) != 0; }

    /// Lets all nets follow the inputs. Those that differ from the last call count in these lanes.
    void settle(Lanes counted);
    void clock();

    /// By net, over all counted lanes.
    const std::vector<std::uint64_t>& toggles() const { return toggles_; }

private:
    struct Operation {
        LogicStep::Kind kind;
        Net result;
        Net first;
        Net second;
    };
    struct Register {
        Net state;
        Net next;
    };

    Net operation(LogicStep::Kind kind, Net first, Net second);
    Net compile(const LogicFunction& function, const Gate& gate, Net state);

    Net words_;
    std::vector<Operation> operations_;
    std::vector<Register> registers_;
    /// The nets, and behind them the states and the intermediate results.
    std::vector<Lanes> values_;
    std::vector<Lanes> before_;
    std::vector<std::uint64_t> toggles_;
};

}  // namespace cubenoc
