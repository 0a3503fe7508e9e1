// What flits carry, and their digest. These run for every flit, so they are inline here; the
// installed headers declare plain functions for the same.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/parameters.hpp>
#include <cubenoc/random.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace cubenoc {

inline constexpr std::uint64_t kHashFactor = 0x9e3779b97f4a7c15ULL;
/// A payload is a whole number of these.
using PayloadWord = std::uint32_t;

inline PayloadWord word_at(const std::byte* bytes) {
    PayloadWord word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

inline std::uint64_t identity_hash(CoreId source, std::uint32_t message, std::uint32_t offset) {
    return mix((std::uint64_t{index(source)} << 32U | message) * kHashFactor + offset);
}

/// The words of a flit of a message that has no data.
class TestPattern {
public:
    explicit TestPattern(std::uint64_t identity)
        : word_(static_cast<PayloadWord>(identity)),
          stride_(static_cast<PayloadWord>(identity >> 32U)) {}
    PayloadWord next() { return std::exchange(word_, word_ + stride_); }

private:
    PayloadWord word_;
    PayloadWord stride_;
};

/// Calls `use(bytes)`, with a constant for the default width, so that its loops are unrolled.
template <class Use>
[[gnu::always_inline]] inline auto with_flit_bytes(std::size_t bytes, const Use& use) {
    constexpr std::size_t kDefault = LinkParameters{}.flit_bytes;
    return bytes == kDefault ? use(std::integral_constant<std::size_t, kDefault>()) : use(bytes);
}

template <class Visit>
[[gnu::always_inline]] inline void for_each_word(std::size_t bytes, const Visit& visit) {
#pragma GCC unroll 4
    for (std::size_t word = 0; word < bytes / sizeof(PayloadWord); ++word) {
        visit(word * sizeof(PayloadWord));
    }
}

/// As `write_payload`, for the flits from `offset` on that fill `payloads`.
inline void write_payloads(const Message& message, std::uint32_t offset, std::size_t flit_bytes,
                           std::span<std::byte> payloads) {
    if (message.data != nullptr) {
        const std::uint64_t start = std::min(message.bytes, std::uint64_t{offset} * flit_bytes);
        const std::size_t bytes = std::min<std::uint64_t>(payloads.size(), message.bytes - start);
        std::copy_n(message.data + start, bytes, payloads.begin());
        std::ranges::fill(payloads.subspan(bytes), std::byte{0});
        return;
    }
    with_flit_bytes(flit_bytes, [&, source = message.source, id = message.id](auto bytes) {
        for (std::size_t flit = 0; flit < payloads.size(); flit += bytes) {
            TestPattern pattern(identity_hash(source, id, offset++));
            for_each_word(bytes, [&](std::size_t at) {
                const PayloadWord word = pattern.next();
                std::memcpy(&payloads[flit + at], &word, sizeof word);
            });
        }
    });
}

/// Whether `payload` is what `write_payload` gives for that flit, whose `identity_hash` is known.
inline bool is_payload_of(const Message& message, std::uint32_t offset, std::uint64_t identity,
                          std::span<const std::byte> payload) {
    return with_flit_bytes(payload.size(), [&](auto bytes) {
        if (message.data == nullptr) {
            TestPattern pattern(identity);
            PayloadWord wrong = 0;
            for_each_word(bytes,
                          [&](std::size_t at) { wrong |= word_at(&payload[at]) ^ pattern.next(); });
            return wrong == 0;
        }
        const std::uint64_t start = std::min(message.bytes, std::uint64_t{offset} * bytes);
        if (message.bytes - start >= bytes) [[likely]] {
            return std::memcmp(message.data + start, payload.data(), bytes) == 0;
        }
        const auto padding = payload.begin() + (message.bytes - start);
        return std::equal(payload.begin(), padding, message.data + start) &&
               std::count(padding, payload.end(), std::byte{0}) == payload.end() - padding;
    });
}

/// As `flit_digest`, for a flit with that `identity_hash`.
inline std::uint64_t payload_digest(std::uint64_t identity, std::span<const std::byte> payload,
                                    Cycle arrival) {
    return with_flit_bytes(payload.size(), [&](auto bytes) {
        std::uint64_t hash = identity + arrival;
        for_each_word(bytes, [&](std::size_t at) {
            hash = std::rotl(hash * kHashFactor, 29) ^ word_at(&payload[at]);
        });
        return mix(hash);
    });
}

}  // namespace cubenoc
