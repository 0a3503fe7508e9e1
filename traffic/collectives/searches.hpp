// What the searches of a workload share: their results and their budgets. A result does not depend
// on the size of the data, so it serves the trials of `auto` and every bucket of a training step.
#pragma once

#include <cubenoc/algorithm.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace cubenoc {

class Request::Searches {
public:
    /// Each group needs searches of its own, and each collective of each group a schedule.
    Searches(std::size_t groups, std::size_t schedules,
             std::optional<std::uint64_t> typical_bytes = {})
        : typical_bytes_(typical_bytes),
          work_share_(kFullShares / std::max(kFullShares, static_cast<double>(groups))),
          transfer_share_(kFullShares / std::max(kFullShares, static_cast<double>(schedules))) {}

    /// A factor on the most work that one search may do.
    static double work_share(const Request& request) {
        return request.searches ? request.searches->work_share_ : 1;
    }

    /// Messages are cut into smaller ones only while the schedule stays below so many transfers.
    static double most_transfers(const Request& request) {
        return kMostTransfers * (request.searches ? request.searches->transfer_share_ : 1);
    }

    /// The size for which to make a choice that must be the same in all schedules.
    static std::uint64_t typical_bytes(const Request& request) {
        return request.searches ? request.searches->typical_bytes_.value_or(request.bytes)
                                : request.bytes;
    }

    /// Calls `search`, unless the request's job has had `what` for the same collective and ranks.
    template <class Search>
    static auto remembered(const Request& request, std::string what, const Search& search) {
        using Found = const decltype(search());
        if (!request.searches) {
            return std::make_shared<Found>(search());
        }
        std::shared_ptr<const void>& found =
            request.searches
                ->found_[{std::move(what), request.kind, request.root, request.mapping}];
        if (!found) {
            found = std::make_shared<Found>(search());
        }
        return std::static_pointer_cast<Found>(found);
    }

private:
    static constexpr double kMostTransfers = 1U << 20U;
    /// More groups or schedules than this divide the budgets among them.
    static constexpr double kFullShares = 2;

    std::optional<std::uint64_t> typical_bytes_;
    double work_share_;
    double transfer_share_;
    std::map<std::tuple<std::string, CollectiveKind, std::uint32_t, Mapping>,
             std::shared_ptr<const void>>
        found_;
};

}  // namespace cubenoc
