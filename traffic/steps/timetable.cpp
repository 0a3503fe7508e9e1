#include "traffic/steps/timetable.hpp"

#include "hw/base/bits.hpp"

#include <numeric>

namespace cubenoc::steps {

bool Timetable::has_room(Use use, std::uint32_t step) const {
    const auto& load = rows_[use.resource].load;
    return step >= load.size() || load[step] + use.amount <= folded_.capacity(use.resource);
}

std::uint32_t Timetable::first_step(std::uint32_t rank, const Choice& from, std::uint32_t before) {
    std::uint32_t word = from.step / 64;
    folded_.for_each_use(rank, from,
                         [&](Use use) { word = std::max(word, rows_[use.resource].first_open); });
    for (; word * 64 < before; ++word) {
        std::uint64_t closed = word == from.step / 64 ? low_bits<std::uint64_t>(from.step % 64) : 0;
        folded_.for_each_use(rank, from, [&](Use use) {
            const auto& full = rows_[use.resource].full;
            closed |= word < full.size() ? full[word] : 0;
        });
        effort_.spend(4 * (folded_.uses(from.route).size() + 8));
        for (const unsigned offset : Bits{~closed}) {
            const std::uint32_t step = word * 64 + offset;
            if (std::ranges::all_of(folded_.uses(from.route),
                                    [&](Use use) { return has_room(use, step); })) {
                return step;
            }
        }
    }
    return kNone;
}

Choice Timetable::earliest(std::uint32_t sender, std::uint32_t rank, std::uint32_t from_step) {
    Choice best;
    const Slice routes = folded_.routes(sender, rank);
    for (std::uint32_t route = routes.first;
         route < routes.first + routes.size && best.step > from_step; ++route) {
        const std::uint32_t step = first_step(rank, {from_step, sender, route}, best.step);
        if (step < best.step) {
            best = {step, sender, route};
        }
    }
    return best;
}

void Timetable::book(std::uint32_t rank, const Choice& choice) {
    folded_.for_each_use(rank, choice, [&](Use use) {
        Row& row = rows_[use.resource];
        if (choice.step >= row.load.size()) {
            row.full.resize(choice.step / 64 + 1);
            row.load.resize(row.full.size() * 64);
        }
        row.load[choice.step] += use.amount;
        if (row.load[choice.step] == folded_.capacity(use.resource)) {
            row.full[choice.step / 64] |= bit<std::uint64_t>(choice.step % 64);
        }
        while (row.first_open < row.full.size() && ~row.full[row.first_open] == 0) {
            ++row.first_open;
        }
    });
}

std::vector<std::uint32_t> needs_by_distance(FoldedProblem& folded, Random& random) {
    std::vector<std::uint32_t> order(folded.needs());
    std::iota(order.begin(), order.end(), 0U);
    std::vector<std::uint32_t> distance;
    distance.reserve(order.size());
    for (const std::uint32_t number : order) {
        distance.push_back(folded.distance(folded.need(number)));
    }
    random.shuffle(order);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t number) { return distance[number]; });
    return order;
}

std::optional<Choices> first_fit(FoldedProblem& folded, Random& random, Effort& effort) {
    Timetable timetable(folded, effort);
    Choices choices(folded.needs());
    std::vector<std::uint32_t> order = needs_by_distance(folded, random);
    std::ranges::reverse(order);
    for (const std::uint32_t number : order) {
        const Need need = folded.need(number);
        choices[number] = timetable.earliest(need.origin, need.rank, 0);
        if (choices[number].step == kNone) {
            return std::nullopt;
        }
        timetable.book(need.rank, choices[number]);
    }
    return choices;
}

}  // namespace cubenoc::steps
