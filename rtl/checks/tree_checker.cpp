#include "rtl/checks/tree_checker.hpp"

#include <fmt/core.h>

#include "hw/base/bits.hpp"
#include "hw/flit/header_fields.hpp"
#include "hw/flit/tree_adder.hpp"

namespace cubenoc {

TreeChecker::TreeChecker(const Design& design, RouterId router)
    : link_ports_(design.topology->link_ports(router)) {
    std::ranges::copy(trees_of(design).straps(router), std::back_inserter(straps_));
    straps_.resize(design.router.trees);
}

PortMask TreeChecker::children(unsigned slot) const {
    const TreeStrap& strap = straps_[slot];
    return strap.ports & ~(PortMask{strap.up < link_ports_} << strap.up);
}

void TreeChecker::enter(unsigned port, unsigned slot, const FlitPins& flit) {
    if (is_reduction(flit.header.operation) && (children(slot) & bit<PortMask>(port)) != 0) {
        queues_[{slot, kJoin, port}].push_back(flit);
        return join(slot);
    }
    for (const unsigned output : Bits{straps_[slot].ports}) {
        if (output != port || (port == link_ports_ && straps_[slot].echoes())) {
            queues_[{slot, output, port}].push_back(flit);
        }
    }
}

void TreeChecker::join(unsigned slot) {
    for (const unsigned child : Bits{children(slot)}) {
        if (queues_[{slot, kJoin, child}].empty()) {
            return;
        }
    }
    FlitPins result;
    for (const unsigned child : Bits{children(slot)}) {
        std::deque<FlitPins>& queue = queues_[{slot, kJoin, child}];
        if (result.valid) {
            reduce_into(result.header.operation, result.payload, queue.front().payload);
        } else {
            result = queue.front();
        }
        queue.pop_front();
    }
    const TreeStrap& strap = straps_[slot];
    const bool back_down = strap.up >= link_ports_ && result.header.eject == 0;
    for (const unsigned output : Bits{back_down ? strap.ports : bit<PortMask>(strap.up)}) {
        queues_[{slot, output, kJoin}].push_back(result);
    }
}

std::optional<TreeChecker::Fault> TreeChecker::leave(unsigned port, unsigned slot,
                                                     const FlitPins& flit) {
    const bool reduces = is_reduction(flit.header.operation);
    const auto end = queues_.lower_bound({slot, port + 1, 0});
    for (auto entry = queues_.lower_bound({slot, port, 0}); entry != end; ++entry) {
        std::deque<FlitPins>& queue = entry->second;
        if (queue.empty() || queue.front().header.operation != flit.header.operation ||
            (!reduces && flit_name(queue.front().header) != flit_name(flit.header))) {
            continue;
        }
        // Routers read neither of these on a tree, and the pins may have no bits for them.
        Header expected = queue.front().header;
        expected.intermediate = flit.header.intermediate;
        expected.route = flit.header.route;
        if (const auto change = flit_difference(expected, queue.front().payload, flit)) {
            return Fault{entry->first[2] == kJoin ? 8 : 7, leaves_with(flit.header, *change)};
        }
        queue.pop_front();
        return std::nullopt;
    }
    return Fault{reduces ? 8 : 7,
                 fmt::format("{} leaves in tree slot {}, but is not due at this port",
                             flit_name(flit.header), slot)};
}

}  // namespace cubenoc
