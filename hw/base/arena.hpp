// Memory for state that is made once and given up together. What is made in a row lies in a row, so
// the blocks of one router share cache lines although each block asks for its own arrays.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>

namespace cubenoc {

/// It runs no destructors.
class Arena {
public:
    template <class T, class... Args>
    T& make(Args&&... args) {
        return *std::construct_at(allocate<T>(1), std::forward<Args>(args)...);
    }

    /// Each element is constructed from `args`.
    template <class T, class... Args>
    std::span<T> array(std::size_t size, Args&&... args) {
        const std::span<T> elements(allocate<T>(size), size);
        for (T& element : elements) {
            std::construct_at(&element, args...);
        }
        return elements;
    }

    /// Leaves the elements without a value, and so their pages untouched.
    template <class T>
    T* allocate(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T>);
        return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
    }

private:
    std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace cubenoc
