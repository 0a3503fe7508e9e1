// From a sweep's finished points to its result: expectations, ranking and the sweep's own status.
#pragma once

#include <optional>
#include <vector>

#include "testbench/cli/command.hpp"
#include "testbench/cli/expectation.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/sweep/grid.hpp"
#include "testbench/sweep/ranking.hpp"

namespace cubenoc {

inline constexpr const char* kSweepAreaField = "area.network_gate_equivalents";

class SweepOutcome {
public:
    /// Reads the flags that say how points are judged and shown.
    SweepOutcome(const Invocation& invocation, const SweepGrid& grid);

    /// The first good result shows whether the fields that the flags name exist, so that a slip is
    /// refused without waiting for the rest.
    void add(std::size_t point, Json result);
    bool has(std::size_t point) const { return results_.contains(point); }
    bool complete() const { return results_.size() == grid_.points(); }

    /// Of the points added. If that is all of them, it also writes the files into `out`, unless
    /// that is null.
    Report finish(const HeldFolder* out);

private:
    struct Columns {
        /// The fields of points.csv, before and after its ranks.
        std::vector<std::string> recorded;
        std::vector<std::string> distances;
        /// Those of the table, without and with the distances.
        std::vector<std::string> printed;
        std::vector<std::string> table;
    };

    void check_fields(const Json& result) const;
    Json judged_points();
    Objective ranking(const Json& points) const;
    /// Those of `usual` that some point has, after the objectives and before those of --show.
    std::vector<std::string> fields(const Json& points, std::vector<std::string> usual) const;
    /// `config` is what all points share.
    Columns columns(const Json& points, const Json& config) const;
    void set_status(Json& sweep) const;
    void warn(const Json& points) const;

    const Invocation& invocation_;
    const SweepGrid& grid_;
    std::vector<Expectation> expectations_;
    std::optional<Objective> rank_;
    std::optional<Objective> pareto_;
    std::vector<std::string> shown_;
    std::map<std::size_t, Json> results_;
    bool fields_checked_ = false;
};

}  // namespace cubenoc
