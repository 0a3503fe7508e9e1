// The kinds of arbiter. Each kind has the router's cycle compiled for it, and a network chooses one
// when it is built, so no cycle asks which kind it has.
#pragma once

#include <cubenoc/parameters.hpp>
#include <cubenoc/registry.hpp>

namespace cubenoc {

class RouterCore;
struct RouterContext;

/// Register `policy_of<YourArbiter>(kind)` to add a value of `router.arbiter`.
struct ArbiterPolicy {
    ArbiterKind kind;
    bool state_per_requester;
    /// The router lives in the context's arena.
    RouterCore& (*build_router)(RouterContext& context, RouterId id);
};

/// The name under which `kind` is registered. Throws InvalidInput if it is not.
std::string arbiter_name(ArbiterKind kind);

inline const ArbiterPolicy& arbiter_policy(ArbiterKind kind) {
    return Registry<ArbiterPolicy>::get(arbiter_name(kind));
}

}  // namespace cubenoc
