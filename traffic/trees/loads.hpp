// What a set of trees puts on each resource, and the price that a search pays for it.
#pragma once

#include <algorithm>
#include <cmath>

#include "hw/base/arithmetic.hpp"
#include "traffic/trees/overlay.hpp"

namespace cubenoc::trees {

/// A load counts tree edges, each of which carries one portion of the data. One portion beyond the
/// goal, on a resource of the full rate, has a price of 1.
class Loads {
public:
    /// `meeting_price` is for each pair of ranks that shares a router's input with another.
    Loads(const Overlay& overlay, double meeting_price)
        : overlay_(overlay),
          meeting_price_(meeting_price),
          states_(overlay.resources.size()),
          pair_uses_(overlay.pairs) {}

    /// The time that the busiest resource should need if each portion is one flit.
    void set_goal(double cycles) {
        constexpr double kRoundingError = 1e-9;
        for (std::size_t number = 0; number < states_.size(); ++number) {
            const Resource& resource = overlay_.resources[number];
            states_[number].room = static_cast<std::int32_t>(
                resource.width * std::floor(cycles / resource.cycles_per_flit + kRoundingError));
        }
    }

    /// The time that it does need.
    double cycles() const {
        double most = 0;
        for (std::size_t number = 0; number < states_.size(); ++number) {
            const Resource& resource = overlay_.resources[number];
            const auto turns = static_cast<double>(ceil_div(states_[number].load, resource.width));
            most = std::max(most, turns * resource.cycles_per_flit);
        }
        return most;
    }

    bool contended() const { return meetings_ > 0; }

    /// Returns the price.
    double take(const Connection& connection) {
        double price = pair_uses_[connection.pair]++ == 0 ? meet(connection, 1) : 0;
        for (const std::uint32_t number : pool_items(overlay_.pool, connection.resources)) {
            ++states_[number].load;
            price += price_of_last(number);
        }
        return price;
    }

    /// Returns the price that is saved.
    double release(const Connection& connection) {
        double price = --pair_uses_[connection.pair] == 0 ? meet(connection, -1) : 0;
        for (const std::uint32_t number : pool_items(overlay_.pool, connection.resources)) {
            price += price_of_last(number);
            --states_[number].load;
        }
        return price;
    }

    /// The shares of their room that the connection's resources have in use, summed.
    double fullness(const Connection& connection) const {
        double sum = 0;
        for (const std::uint32_t number : pool_items(overlay_.pool, connection.resources)) {
            sum += (states_[number].load + 1.0) / std::max(states_[number].room, 1);
        }
        return sum;
    }

    /// A resource that stays overloaded gets dearer, until its excess moves on to one with room.
    void reweigh() {
        constexpr double kPenalty = 0.3;
        constexpr double kMemory = 0.99;
        for (State& state : states_) {
            state.weight =
                1 + (state.weight - 1) * kMemory + (state.load > state.room ? kPenalty : 0);
        }
    }

private:
    struct State {
        std::int32_t load = 0;
        /// The load that fits into the goal.
        std::int32_t room = 0;
        /// As an input: the pairs of ranks that use it.
        std::int32_t pairs = 0;
        /// A factor on its price.
        double weight = 1;
    };

    double price_of_last(std::uint32_t number) const {
        const State& state = states_[number];
        const std::int32_t excess = state.load - state.room;
        return excess <= 0
                   ? 0
                   : state.weight * (1 + excess * overlay_.resources[number].cycles_per_flit) / 2;
    }

    /// A pair comes, or with -1 goes. Returns the price of its meetings.
    double meet(const Connection& connection, std::int32_t change) {
        std::int32_t meetings = 0;
        for (const std::uint32_t number : pool_items(overlay_.pool, connection.inputs)) {
            const std::int32_t before =
                std::exchange(states_[number].pairs, states_[number].pairs + change);
            const auto width = static_cast<std::int32_t>(overlay_.resources[number].width);
            meetings += std::max(before, before + change) > width ? 1 : 0;
        }
        meetings_ += change * meetings;
        return meeting_price_ * meetings;
    }

    const Overlay& overlay_;
    double meeting_price_;
    /// By resource.
    std::vector<State> states_;
    /// By Connection::pair: its edges in all trees.
    std::vector<std::uint32_t> pair_uses_;
    std::int32_t meetings_ = 0;
};

}  // namespace cubenoc::trees
