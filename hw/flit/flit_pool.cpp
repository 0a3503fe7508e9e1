#include "hw/flit/flit_pool.hpp"

#include <algorithm>

namespace cubenoc {

void FlitPool::clear() {
    free_.clear();
    for (auto place = static_cast<std::uint32_t>(records_.size()); place-- > 0;) {
        free_.push_back(place);
    }
}

void FlitPool::grow() {
    const auto old_size = static_cast<std::uint32_t>(records_.size());
    const std::uint32_t size = old_size + old_size / 2 + 16;
    records_.resize(size);
    payloads_.resize(std::size_t{size} * flit_bytes_);
    for (std::uint32_t place = size; place-- > old_size;) {
        free_.push_back(place);
    }
}

FlitRef FlitPool::copy(FlitPool& from, FlitRef flit) {
    const FlitRef twin = allocate(flit.tail());
    (*this)[twin] = from[flit];
    std::ranges::copy(from.payload(flit), payload(twin).begin());
    return twin;
}

FlitRef FlitPool::take_from(const FlitPins& pins) { return load(allocate(false), pins); }

FlitRef FlitPool::load(FlitRef flit, const FlitPins& pins) {
    (*this)[flit].header = pins.header;
    const std::span<std::byte> bytes = payload(flit);
    const std::size_t given = std::min(bytes.size(), pins.payload.size());
    std::fill(std::copy_n(pins.payload.begin(), given, bytes.begin()), bytes.end(), std::byte{0});
    return {flit.place(), pins.header.tail};
}

void FlitPool::drive(FlitRef flit, unsigned vc, FlitPins& pins) {
    pins.valid = true;
    pins.vc = static_cast<std::uint8_t>(vc);
    pins.header = (*this)[flit].header;
    const std::span<const std::byte> bytes = payload(flit);
    pins.payload.assign(bytes.begin(), bytes.end());
}

}  // namespace cubenoc
