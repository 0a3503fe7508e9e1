#include <cubenoc/message.hpp>

#include <algorithm>

namespace cubenoc {

void read_payload(const Arrival& arrival, std::span<std::byte> message_bytes) {
    const std::size_t start = arrival.header.offset * arrival.payload.size();
    if (start < message_bytes.size()) {
        std::copy_n(arrival.payload.begin(),
                    std::min(arrival.payload.size(), message_bytes.size() - start),
                    &message_bytes[start]);
    }
}

}  // namespace cubenoc
