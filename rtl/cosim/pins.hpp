// The pins of a Verilated module: their declarations, and access to their bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hw/base/bits.hpp"
#include "rtl/export/header_layout.hpp"

namespace cubenoc {

struct PinDeclaration {
    std::string name;
    bool input = true;
    /// Among the pins that a module must have, 0 allows any width.
    unsigned bits = 1;
    /// This one may be left out, or may have that width.
    bool optional = false;
    unsigned other_bits = 0;
};

/// Null if there is none of that name.
const PinDeclaration* find_pin(std::span<const PinDeclaration> pins, const std::string& name);

/// Throws InvalidInput with every pin of `needed` that `found` lacks or declares in another way.
void require_pins(const std::string& module, std::span<const PinDeclaration> found,
                  std::span<const PinDeclaration> needed);

/// A view of the value that Verilator keeps for a pin: an integer of 1, 2, 4 or 8 bytes, or an
/// array of 32-bit words. Either way its bytes are in the order of their weight.
class Pin {
    static_assert(std::endian::native == std::endian::little);

public:
    Pin() = default;
    Pin(void* value, unsigned bits)
        : bytes_(static_cast<std::byte*>(value)),
          size_(bits > 64 ? (bits + 31) / 32 * 4 : std::bit_ceil((bits + 7) / 8)) {}

    explicit operator bool() const { return bytes_ != nullptr; }

    /// All of a pin of at most 64 bits.
    std::uint64_t get() const {
        switch (size_) {
            case 1:
                return load<std::uint8_t>();
            case 2:
                return load<std::uint16_t>();
            case 4:
                return load<std::uint32_t>();
            default:
                return load<std::uint64_t>();
        }
    }
    void set(std::uint64_t value) const {
        switch (size_) {
            case 1:
                return store<std::uint8_t>(value);
            case 2:
                return store<std::uint16_t>(value);
            case 4:
                return store<std::uint32_t>(value);
            default:
                return store<std::uint64_t>(value);
        }
    }
    void clear() const { std::memset(bytes_, 0, size_); }

    std::uint32_t get(BitField field) const {
        return size_ > 8 ? read_field(words(), field)
                         : (get() >> field.lsb) & low_bits<std::uint64_t>(field.bits);
    }
    void set(BitField field, std::uint32_t value) const {
        if (size_ > 8) {
            return write_field(words(), field, value);
        }
        const std::uint64_t mask = low_bits<std::uint64_t>(field.bits) << field.lsb;
        set((get() & ~mask) | ((std::uint64_t{value} << field.lsb) & mask));
    }

    /// These two take a field of any width, in words of 32 bits with the lowest first.
    void append(BitField field, std::vector<std::uint32_t>& to) const {
        for (unsigned done = 0; done < field.bits; done += 32) {
            to.push_back(get(part(field, done)));
        }
    }
    void write(BitField field, std::span<const std::uint32_t> value) const {
        for (unsigned done = 0; done < field.bits; done += 32) {
            set(part(field, done), value[done / 32]);
        }
    }
    /// Gives `field` the bits that `from` has at `lsb`, and returns whether any changed.
    bool copy(BitField field, const Pin& from, unsigned lsb) const {
        bool changed = false;
        for (unsigned done = 0; done < field.bits; done += 32) {
            const std::uint32_t value = from.get(part({lsb, field.bits}, done));
            if (value != get(part(field, done))) {
                set(part(field, done), value);
                changed = true;
            }
        }
        return changed;
    }

    std::span<std::byte> bytes() const { return {bytes_, size_}; }
    /// Of a pin of more than 64 bits.
    std::span<std::uint32_t> words() const {
        return {reinterpret_cast<std::uint32_t*>(bytes_), size_ / 4};
    }
    /// Calls `use` with the words of a pin of any width, which it may change.
    template <class Use>
    void with_words(const Use& use) const {
        if (size_ > 8) {
            return use(words());
        }
        std::array<std::uint32_t, 2> copy = std::bit_cast<std::array<std::uint32_t, 2>>(get());
        use(std::span(copy));
        set(std::bit_cast<std::uint64_t>(copy));
    }

private:
    static BitField part(BitField field, unsigned from) {
        return {field.lsb + from, std::min(32U, field.bits - from)};
    }
    template <class Integer>
    Integer load() const {
        return *reinterpret_cast<Integer*>(bytes_);
    }
    template <class Integer>
    void store(std::uint64_t value) const {
        *reinterpret_cast<Integer*>(bytes_) = static_cast<Integer>(value);
    }

    std::byte* bytes_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace cubenoc
