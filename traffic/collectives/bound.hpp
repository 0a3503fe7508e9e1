// Lower bounds on the time of finite workloads. docs/collectives.md lists their terms.
#pragma once

#include <cubenoc/algorithm.hpp>
#include <cubenoc/player.hpp>

#include <span>
#include <string>

namespace cubenoc {

struct Bound {
    Cycle cycles = 0;
    /// For people: "the ports of core 3".
    std::string by;
    /// For people: what cannot beat it.
    std::string holds_for = "any schedule";

    /// Takes the other if it is higher.
    void raise(Bound other) {
        if (other.cycles > cycles) {
            *this = std::move(other);
        }
    }
};

/// Rounds up, but not for a rounding error.
Cycle whole_cycles(double cycles);

/// What routers can do with a flit beside passing it on.
enum class Routers : std::uint8_t { kForward, kCombine };

inline Routers ability_of(const Design& design) {
    return design.router.trees > 0 ? Routers::kCombine : Routers::kForward;
}

/// From the data that any schedule of these collectives must move, all of them together.
Bound volume_bound(const Topology& topology, const Mapping& mapping,
                   std::span<const Collective> collectives, Routers routers = Routers::kForward);

/// What `volume_bound` comes to for each flit of a large buffer.
double least_cycles_per_flit(const Request& request, Routers routers);

/// For Algorithm::least_cycles, where each rank's share of the data travels in messages of its own.
double least_cycles_of_any(const Request& request);

/// Whether some transfer is a plain message, or pure compute.
bool has_work_beside_collectives(const Schedule& schedule);

/// For collectives it holds for any schedule of them. With other work or parameter servers it
/// holds for those transfers, however they are delayed.
Bound lower_bound(const Plan& plan);

}  // namespace cubenoc
