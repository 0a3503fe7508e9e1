// What the allocators need from an arbiter. Choosing changes nothing: an arbiter's priorities move
// only when it is told of a final grant.
#pragma once

#include <concepts>
#include <cstdint>

#include "hw/base/arena.hpp"

namespace cubenoc {

template <class Type>
concept Arbiter = requires(Type arbiter, Arena arena, unsigned requester, std::uint64_t requests) {
    // An arbiter among that many requesters, which favours the lowest.
    Type(arena, requester);
    // Whether its state grows with the number of requesters, which then has a limit.
    { Type::kStatePerRequester } -> std::convertible_to<bool>;
    // The winner in a mask that is not empty.
    { std::as_const(arbiter).pick(requests) } -> std::same_as<unsigned>;
    // Whether the first would win against the second; for more requesters than a mask holds.
    { std::as_const(arbiter).prefers(requester, requester) } -> std::same_as<bool>;
    arbiter.grant(requester);
};

}  // namespace cubenoc
