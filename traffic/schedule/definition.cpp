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
    if (!collective.sizes.empty()) {
        bytes_before_.resize(collective.sizes.size() + 1);
        std::partial_sum(collective.sizes.begin(), collective.sizes.end(),
                         bytes_before_.begin() + 1);
    }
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

Slice Definition::inputs(std::uint32_t member) const {
    switch (collective_->kind) {
        case CollectiveKind::gather:
        case CollectiveKind::allgather:
        case CollectiveKind::alltoall:
            return member == kNoIndex ? Slice{}
                                      : Slice{member * (chunks_ / members_), chunks_ / members_};
        default:
            return {0, contains(sources(0), member) ? chunks_ : 0};
    }
}

std::uint32_t Definition::chunks_received_alike(std::uint32_t chunk) const {
    const auto rest_of = [chunk](std::uint32_t share) { return share - chunk % share; };
    switch (collective_->kind) {
        case CollectiveKind::scatter:
        case CollectiveKind::reducescatter:
            return rest_of(chunks_ / members_);
        case CollectiveKind::alltoall:
            return rest_of(chunks_ / members_ / members_);
        default:
            return rest_of(chunks_);
    }
}

}  // namespace cubenoc
