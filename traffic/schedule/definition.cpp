#include "traffic/schedule/definition.hpp"

#include <algorithm>

namespace cubenoc {

Definition::Definition(const Collective& collective, std::uint32_t ranks)
    : collective_(&collective),
      members_(member_count(collective, ranks)),
      chunks_(chunk_count(collective, ranks)) {
    for (std::uint32_t position = 0; position < collective.members.size(); ++position) {
        member_by_rank_.emplace_back(collective.members[position], position);
    }
    std::ranges::sort(member_by_rank_);
}

std::uint32_t Definition::member(Rank rank) const {
    if (member_by_rank_.empty()) {
        return index(rank);
    }
    const auto found = std::ranges::lower_bound(member_by_rank_, std::pair(rank, 0U));
    return found != member_by_rank_.end() && found->first == rank ? found->second : kNoIndex;
}

Slice Definition::sources(std::uint32_t chunk) const {
    switch (collective_->kind) {
        case CollectiveKind::broadcast:
        case CollectiveKind::scatter:
            return root();
        case CollectiveKind::gather:
        case CollectiveKind::allgather:
        case CollectiveKind::alltoall:
            return owner(chunk);
        default:
            return workers();
    }
}

Slice Definition::receivers(std::uint32_t chunk) const {
    switch (collective_->kind) {
        case CollectiveKind::gather:
        case CollectiveKind::reduce:
            return root();
        case CollectiveKind::scatter:
        case CollectiveKind::reducescatter:
            return owner(chunk);
        case CollectiveKind::alltoall:
            return {chunk / (chunks_ / members_ / members_) % members_,
                    collective_->sizes.empty() || collective_->sizes[chunk] > 0 ? 1U : 0U};
        default:
            return workers();
    }
}

}  // namespace cubenoc
