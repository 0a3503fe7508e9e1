#include "rtl/power/gate_simulator.hpp"

#include <bit>

#include "hw/base/require.hpp"

namespace cubenoc {

using StepKind = LogicStep::Kind;

GateSimulator::GateSimulator(const Netlist& netlist)
    : words_(netlist.nets), before_(netlist.nets), toggles_(netlist.nets) {
    std::vector<Net> states;
    for (const Gate& gate : netlist.gates) {
        states.push_back(gate.cell->flip_flop ? words_++ : kLowNet);
        for (std::size_t pin = 0; pin < gate.nets.size(); ++pin) {
            if (gate.cell->pins[pin].output) {
                const Net value = compile(gate.cell->pins[pin].function, gate, states.back());
                operations_.push_back({StepKind::disjunction, gate.nets[pin], value, kLowNet});
            }
        }
    }
    // A clear or a preset acts at the edge here, which changes no count once the reset is over.
    for (std::size_t number = 0; number < states.size(); ++number) {
        const Gate& gate = netlist.gates[number];
        if (const std::optional<FlipFlop>& flip_flop = gate.cell->flip_flop) {
            const auto value = [&](const LogicFunction& function) {
                return function.empty() ? kLowNet : compile(function, gate, states[number]);
            };
            const Net set = operation(StepKind::disjunction, value(flip_flop->next_state),
                                      value(flip_flop->preset));
            const Net kept = operation(StepKind::exclusion, value(flip_flop->clear), kHighNet);
            registers_.push_back({states[number], operation(StepKind::conjunction, set, kept)});
        }
    }
    values_.resize(words_);
    values_[kHighNet] = ~Lanes{0};
}

Net GateSimulator::operation(StepKind kind, Net first, Net second) {
    operations_.push_back({kind, words_, first, second});
    return words_++;
}

Net GateSimulator::compile(const LogicFunction& function, const Gate& gate, Net state) {
    if (function.empty()) {
        refuse("an output of a cell in the Liberty file has no function");
    }
    const std::optional<FlipFlop>& flip_flop = gate.cell->flip_flop;
    std::vector<Net> stack;
    for (const LogicStep& step : function) {
        if (step.kind == StepKind::zero || step.kind == StepKind::one) {
            stack.push_back(step.kind == StepKind::one ? kHighNet : kLowNet);
        } else if (step.kind == StepKind::negation) {
            stack.back() = operation(StepKind::exclusion, stack.back(), kHighNet);
        } else if (step.kind != StepKind::name) {
            const Net second = stack.back();
            stack.pop_back();
            stack.back() = operation(step.kind, stack.back(), second);
        } else if (flip_flop && step.name == flip_flop->state[1]) {
            stack.push_back(operation(StepKind::exclusion, state, kHighNet));
        } else {
            stack.push_back(flip_flop && step.name == flip_flop->state[0] ? state
                                                                          : gate.net_at(step.name));
        }
    }
    return stack.back();
}

void GateSimulator::settle(Lanes counted) {
    for (const Operation& step : operations_) {
        const Lanes first = values_[step.first];
        const Lanes second = values_[step.second];
        values_[step.result] = step.kind == StepKind::conjunction   ? first & second
                               : step.kind == StepKind::disjunction ? first | second
                                                                    : first ^ second;
    }
    for (std::size_t net = 0; net < before_.size(); ++net) {
        toggles_[net] += std::popcount((values_[net] ^ before_[net]) & counted);
        before_[net] = values_[net];
    }
}

void GateSimulator::clock() {
    for (const Register& one : registers_) {
        values_[one.state] = values_[one.next];
    }
}

}  // namespace cubenoc
