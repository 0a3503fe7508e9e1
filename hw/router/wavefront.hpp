// A wavefront matches N inputs to N outputs. The requests lie in a square, and the wave passes its
// wrapped diagonals in turn. No two cells of a diagonal share an input or an output, so each
// request there wins unless an earlier diagonal has taken one of the two. The first diagonal moves
// on by one in each cycle that has a request.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "hw/base/arena.hpp"

namespace cubenoc {

class Wavefront {
public:
    struct Cell {
        unsigned diagonal = 0;
        unsigned input = 0;
        unsigned output = 0;
    };
    /// Empty between two allocations, so wavefronts that take turns can share it.
    using Requests = std::vector<Cell>;

    Wavefront(Arena& arena, Requests& requests, unsigned size)
        : requests_(&requests), taken_(arena.array<Taken>(size)) {}

    void request(unsigned input, unsigned output) {
        requests_->push_back({(input + output + size() - first_diagonal_) % size(), input, output});
    }

    /// Ends the allocation, and calls `match(input, output)` for each winner.
    template <class Match>
    void allocate(const Match& match) {
        if (requests_->empty()) {
            return;
        }
        std::ranges::sort(*requests_, {}, &Cell::diagonal);
        for (const auto& [diagonal, input, output] : *requests_) {
            if (!taken_[input].input && !taken_[output].output) {
                taken_[input].input = taken_[output].output = true;
                match(input, output);
            }
        }
        std::ranges::fill(taken_, Taken{});
        requests_->clear();
        first_diagonal_ = (first_diagonal_ + 1) % size();
    }

private:
    /// Of the input and the output of one number.
    struct Taken {
        bool input = false;
        bool output = false;
    };

    unsigned size() const { return static_cast<unsigned>(taken_.size()); }

    Requests* requests_;
    std::span<Taken> taken_;
    unsigned first_diagonal_ = 0;
};

}  // namespace cubenoc
