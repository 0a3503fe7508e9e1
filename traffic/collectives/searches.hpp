// What the searches of a job have found. A search's result does not depend on the size of the
// data, so it serves the trials of `auto` and every bucket of a training step.
#pragma once

#include <cubenoc/algorithm.hpp>

#include <map>
#include <tuple>

namespace cubenoc {

class Request::Searches {
public:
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
    std::map<std::tuple<std::string, CollectiveKind, std::uint32_t, Mapping>,
             std::shared_ptr<const void>>
        found_;
};

}  // namespace cubenoc
