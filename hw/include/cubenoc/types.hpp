// The index types, the unit of time and the errors that every part of cubenoc shares.
#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>

namespace cubenoc {

using Cycle = std::uint64_t;
inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

enum class RouterId : std::uint32_t {};
/// Cores are numbered through the network, router by router. Memories follow the last core.
enum class CoreId : std::uint32_t {};
/// A participant in a workload. A mapping places ranks on cores.
enum class Rank : std::uint32_t {};

constexpr std::uint32_t index(RouterId id) { return static_cast<std::uint32_t>(id); }
constexpr std::uint32_t index(CoreId id) { return static_cast<std::uint32_t>(id); }
constexpr std::uint32_t index(Rank id) { return static_cast<std::uint32_t>(id); }

/// Lets fmt print an index as its number.
constexpr std::uint32_t format_as(RouterId id) { return index(id); }
constexpr std::uint32_t format_as(CoreId id) { return index(id); }
constexpr std::uint32_t format_as(Rank id) { return index(id); }

/// A design's trees are numbered in the order in which they were added.
using TreeId = std::uint16_t;
inline constexpr TreeId kNoTree = std::numeric_limits<TreeId>::max();

/// Bit p stands for port p of one router.
using PortMask = std::uint64_t;
/// Bit v stands for virtual channel v of one port.
using VcMask = std::uint32_t;

/// A parameter, file or workload that cannot be used. The message names the key or the place.
class InvalidInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Hardware, or a routing function, broke the router contract during a run.
class ProtocolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace cubenoc
