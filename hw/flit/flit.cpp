#include <cubenoc/flit.hpp>
#include <cubenoc/message.hpp>
#include <cubenoc/random.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace cubenoc {
namespace {

constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15ULL;
constexpr std::size_t kWordBytes = sizeof(std::uint32_t);

std::uint64_t identity_hash(CoreId source, std::uint32_t message, std::uint32_t offset) {
    return mix((std::uint64_t{index(source)} << 32U | message) * kOdd + offset);
}

}  // namespace

std::uint64_t flit_digest(const Header& header, std::span<const std::byte> payload, Cycle arrival) {
    std::uint64_t hash = identity_hash(header.source, header.message, header.offset) + arrival;
    for (std::size_t at = 0; at + kWordBytes <= payload.size(); at += kWordBytes) {
        std::uint32_t word = 0;
        std::memcpy(&word, &payload[at], kWordBytes);
        hash = std::rotl(hash * kOdd, 29) ^ word;
    }
    return mix(hash);
}

void write_payload(const Message& message, std::uint32_t offset, std::span<std::byte> payload) {
    if (message.data != nullptr) {
        const std::uint64_t start = std::min(message.bytes, std::uint64_t{offset} * payload.size());
        const std::size_t bytes = std::min<std::uint64_t>(payload.size(), message.bytes - start);
        std::copy_n(message.data + start, bytes, payload.begin());
        std::ranges::fill(payload.subspan(bytes), std::byte{0});
        return;
    }
    const std::uint64_t seed = identity_hash(message.source, message.id, offset);
    auto word = static_cast<std::uint32_t>(seed);
    const auto stride = static_cast<std::uint32_t>(seed >> 32U);
    for (std::size_t at = 0; at + kWordBytes <= payload.size(); at += kWordBytes, word += stride) {
        std::memcpy(&payload[at], &word, kWordBytes);
    }
}

}  // namespace cubenoc
