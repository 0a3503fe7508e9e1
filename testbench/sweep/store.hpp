// A sweep's finished points in its --out folder. A point's file is named by a hash of all that
// decides its result, so no other configuration can read it, and any number of processes on any
// number of machines can fill one folder.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "testbench/cli/command.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {

class PointStore {
public:
    /// Each point's hash, as that version of cubenoc makes it.
    using Names = std::function<std::vector<std::string>(std::string_view version)>;

    /// The folder may hold some or all of these points; other results are refused, or with
    /// --overwrite removed. `share` is as in HeldFolder.
    PointStore(const Invocation& invocation, const std::string& share, const Names& names);

    const HeldFolder& folder() const { return held_; }

    /// Nothing if the point is missing or damaged, or if a file that it read has changed.
    std::optional<Json> load(std::size_t point);
    void save(std::size_t point, const Json& result) const;
    void forget(std::size_t point) const;
    /// How many points have a file, without reading any.
    std::size_t stored() const;
    /// Removes what killed processes left half written of `points`, which nobody else may be
    /// running.
    void remove_drafts(const std::vector<std::size_t>& points) const;
    /// The same for the whole folder.
    void remove_drafts() const;

private:
    std::filesystem::path file(std::size_t point) const;
    std::string difference(const Names& names) const;
    void remove_other_points() const;

    std::filesystem::path folder_;
    HeldFolder held_;
    std::vector<std::string> names_;
    std::map<std::string, bool> inputs_current_;
};

}  // namespace cubenoc
