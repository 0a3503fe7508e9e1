// The schedule of each call, by `traffic.algorithm`. Calls of one kind, size and group share one.
#pragma once

#include "traffic/chakra/amounts.hpp"
#include "traffic/collectives/distances.hpp"
#include "traffic/collectives/job.hpp"

namespace cubenoc::chakra {

struct BuiltCall {
    /// Its ranks are the positions in the group.
    Generated generated;
    /// A rough time, on an idle network.
    double cycles = 0;
};

/// The job of one call, without its cores.
CollectiveJob job_for(const Call& call, CollectiveJob job, const Rates& rates);

class CallBuilder {
public:
    /// `job` lists the cores of all ranks, and `algorithm` may be "auto". All outlive this.
    CallBuilder(const Program& program, const CollectiveJob& job, const std::string& algorithm,
                const Rates& rates)
        : program_(program),
          job_(job),
          algorithm_(algorithm),
          rates_(rates),
          flit_times_(job.request.design),
          trees_(job.request.design.trees) {}

    /// Valid as long as this is. Throws InvalidInput, naming a node, if no algorithm applies.
    const BuiltCall& build(const Call& call);

private:
    Generated generate(const CollectiveJob& job);
    std::vector<Cycle> shape_of(const Mapping& cores);

    const Program& program_;
    const CollectiveJob& job_;
    const std::string& algorithm_;
    const Rates& rates_;
    LoneFlitTimes flit_times_;
    /// With those of the calls so far.
    std::shared_ptr<const TreeTable> trees_;
    std::map<std::tuple<CollectiveKind, std::uint64_t, Mapping>, BuiltCall> built_;
    /// What `auto` has picked. That takes trials, so groups of one shape share the pick.
    std::map<std::tuple<CollectiveKind, std::uint64_t, std::vector<Cycle>>, std::string> picked_;
};

}  // namespace cubenoc::chakra
