// The coverage of all runs of `cubenoc verify` together.
#pragma once

#include "rtl/checks/coverage.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {

class MergedCoverage {
public:
    void add_possible(const CoveragePoints& points);
    /// From the result of a run, failed or not.
    void add_run(const Json& result);

    /// `points`, `reached` and `missed` in all, and the same for each kind, whose `never` names
    /// them.
    Json fields() const;

private:
    CoveragePoints possible_;
    CoveragePoints reached_;
};

/// A table of those fields, and the first points of each kind that were never reached.
std::string coverage_lines(const Json& coverage, bool valid_ready);

}  // namespace cubenoc
