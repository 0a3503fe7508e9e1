#include "traffic/collectives/line.hpp"

#include <algorithm>

namespace cubenoc {

Line::Line(std::uint32_t size, LineRule rule, bool mirrored)
    : size_(size), rule_(std::move(rule)), mirrored_(mirrored) {
    // As the rule sees them.
    std::vector<std::uint32_t> owner_at(size);
    for (std::uint32_t owner = 0; owner < size; ++owner) {
        owner_at[rule_.positions.empty() ? seen(owner) : rule_.positions[owner]] = owner;
    }
    std::vector<std::vector<Slice>> by_round(rule_.rounds + 1);
    for (std::uint32_t place = 0; place < size; ++place) {
        const std::uint32_t own = seen(place);
        for (std::uint32_t position = 0; position < size; ++position) {
            const std::uint32_t owner = owner_at[position];
            append_run(by_round[owner == own ? rule_.rounds : rule_.departure(own, owner)],
                       {position, 1});
        }
        for (std::vector<Slice>& runs : by_round) {
            runs_.insert(runs_.end(), runs.begin(), runs.end());
            first_.push_back(static_cast<std::uint32_t>(runs_.size()));
            runs.clear();
        }
    }
}

std::span<const Slice> Line::leaving(std::uint32_t place, std::uint32_t from,
                                     std::uint32_t to) const {
    const std::uint32_t* const first = &first_[std::size_t{place} * (rule_.rounds + 1)];
    return {runs_.data() + first[from], runs_.data() + first[to]};
}

std::vector<Slice> Line::held(std::uint32_t place, std::uint32_t round) const {
    const std::span<const Slice> later = leaving(place, round, rule_.rounds + 1);
    std::vector<Slice> sorted(later.begin(), later.end());
    std::ranges::sort(sorted, {}, &Slice::first);
    std::vector<Slice> joined;
    for (const Slice run : sorted) {
        append_run(joined, run);
    }
    return joined;
}

}  // namespace cubenoc
