#include "hw/flit/payload.hpp"

namespace cubenoc {

std::uint64_t flit_digest(const Header& header, std::span<const std::byte> payload, Cycle arrival) {
    return payload_digest(identity_hash(header.source, header.message, header.offset), payload,
                          arrival);
}

void write_payload(const Message& message, std::uint32_t offset, std::span<std::byte> payload) {
    write_payloads(message, offset, payload.size(), payload);
}

void read_payload(const Arrival& arrival, std::span<std::byte> message_bytes) {
    const std::size_t start = arrival.header.offset * arrival.payload.size();
    if (start < message_bytes.size()) {
        std::copy_n(arrival.payload.begin(),
                    std::min(arrival.payload.size(), message_bytes.size() - start),
                    &message_bytes[start]);
    }
}

}  // namespace cubenoc
