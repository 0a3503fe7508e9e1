// What the builders of the flattened butterfly and the dragonfly share with their routing tables.
#pragma once

namespace cubenoc {

/// Where `other` comes among all but `own`. That is the order of the edges of a fully linked group.
constexpr unsigned among_others(unsigned own, unsigned other) {
    return other < own ? other : other - 1;
}

}  // namespace cubenoc
