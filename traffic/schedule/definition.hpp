// What a collective means: who starts with which chunk, and who must end with what. The checker
// and the player both judge results by it; no generator uses it.
#pragma once

#include <cubenoc/schedule.hpp>

#include "traffic/schedule/dependencies.hpp"
#include "traffic/schedule/pools.hpp"

namespace cubenoc {

class Definition {
public:
    /// The collective has passed `check_structure`, and outlives this.
    Definition(const Collective& collective, std::uint32_t ranks);

    const Collective& collective() const { return *collective_; }
    std::uint32_t members() const { return members_; }
    std::uint32_t chunks() const { return chunks_; }
    Rank rank(std::uint32_t member) const {
        return collective_->members.empty() ? Rank{member} : collective_->members[member];
    }
    /// kNoIndex for a rank outside the group.
    std::uint32_t member(Rank rank) const;

    /// The members that start with `chunk`. Its result is the sum of their inputs.
    Slice sources(std::uint32_t chunk) const;
    /// The members that must end with it.
    Slice receivers(std::uint32_t chunk) const;
    /// The chunks that a member starts with; none for kNoIndex.
    Slice inputs(std::uint32_t member) const;
    /// How many chunks from `chunk` on are sure to have the same receivers.
    std::uint32_t chunks_received_alike(std::uint32_t chunk) const;

    std::uint64_t bytes(Slice chunks) const {
        return bytes_before_.empty()
                   ? chunk_bytes(*collective_, members_, chunks.first, chunks.size)
                   : bytes_before_[end_of(chunks)] - bytes_before_[chunks.first];
    }

private:
    Slice workers() const { return {collective_->servers, members_ - collective_->servers}; }
    Slice root() const { return {collective_->root, 1}; }
    Slice owner(std::uint32_t chunk) const { return {chunk / (chunks_ / members_), 1}; }

    const Collective* collective_;
    std::uint32_t members_;
    std::uint32_t chunks_;
    std::vector<std::pair<Rank, std::uint32_t>> member_by_rank_;
    /// By chunk, if the collective has sizes.
    std::vector<std::uint64_t> bytes_before_;
};

}  // namespace cubenoc
