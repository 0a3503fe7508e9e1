// The arithmetic of a reduction.
#pragma once

#include <cubenoc/flit.hpp>

#include <algorithm>
#include <cstring>

namespace cubenoc {

constexpr bool is_reduction(TreeOperation operation) {
    return operation != TreeOperation::multicast;
}

/// Combines `more` into `result`, element by element. Both have the same size.
inline void reduce_into(TreeOperation operation, std::span<std::byte> result,
                        std::span<const std::byte> more) {
    for (std::size_t at = 0; at < result.size(); at += sizeof(std::int32_t)) {
        std::int32_t first = 0;
        std::int32_t second = 0;
        std::memcpy(&first, &result[at], sizeof first);
        std::memcpy(&second, &more[at], sizeof second);
        const auto sum = static_cast<std::int32_t>(std::int64_t{first} + second);
        first = operation == TreeOperation::minimum   ? std::min(first, second)
                : operation == TreeOperation::maximum ? std::max(first, second)
                                                      : sum;
        std::memcpy(&result[at], &first, sizeof first);
    }
}

}  // namespace cubenoc
