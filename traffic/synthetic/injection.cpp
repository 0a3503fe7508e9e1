#include "traffic/synthetic/injection.hpp"

namespace cubenoc {

InjectionProcess::InjectionProcess(const InjectionParameters& parameters)
    : parameters_(parameters),
      gap_(parameters.chance()),
      on_(1 / parameters.on_cycles),
      off_(parameters.off_cycles > 0 ? 1 / parameters.off_cycles : 1) {}

InjectionState InjectionProcess::start(Random random, Cycle from) const {
    InjectionState state{.random = random, .next = from};
    if (parameters_.batch > 0) {
        return state;
    }
    if (parameters_.off_cycles > 0) {
        // Starting in the steady state keeps the cores from switching on together.
        const double period = parameters_.on_cycles + parameters_.off_cycles;
        if (state.random.unit() * period < parameters_.off_cycles) {
            from += 1 + off_.draw(state.random);
        }
        state.on_until = from + 1 + on_.draw(state.random);
    }
    seek(state, from);
    return state;
}

void InjectionProcess::seek(InjectionState& state, Cycle from) const {
    Cycle next = from + gap_.draw(state.random);
    // The gap counts cycles of on periods only, so each off period in it pushes the packet back.
    while (next >= state.on_until && next < parameters_.end) {
        const Cycle off_cycles = 1 + off_.draw(state.random);
        next += off_cycles;
        state.on_until += off_cycles + 1 + on_.draw(state.random);
    }
    state.next = next < parameters_.end ? next : kNever;
}

}  // namespace cubenoc
