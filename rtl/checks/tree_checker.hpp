// Rules 7 and 8 of the router contract: which flits may leave a router's tree slots.
#pragma once

#include <deque>
#include <map>

#include "hw/design/tree_table.hpp"

namespace cubenoc {

class TreeChecker {
public:
    /// What is wrong, and the rule that it breaks.
    using Fault = std::pair<int, std::string>;

    TreeChecker(const Design& design, RouterId router);

    void clear() { queues_.clear(); }
    void enter(unsigned port, unsigned slot, const FlitPins& flit);
    std::optional<Fault> leave(unsigned port, unsigned slot, const FlitPins& flit);

private:
    /// As an input it stands for the join's results, and as an output for the join.
    static constexpr unsigned kJoin = kMaxPorts;

    void join(unsigned slot);
    PortMask children(unsigned slot) const;

    std::vector<TreeStrap> straps_;
    unsigned link_ports_;
    /// By slot, output and input: the flits that have come and have yet to go that way.
    std::map<std::array<unsigned, 3>, std::deque<FlitPins>> queues_;
};

}  // namespace cubenoc
