// A table that the user has written.
#include "hw/routing/tables.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

class ListedTable final : public DeclaredRouting {
public:
    ListedTable(const Topology& topology, const std::vector<TableRule>& rules)
        : rules_(topology.routers()) {
        for (const TableRule& rule : rules) {
            rules_[index(rule.router)].push_back(rule);
            classes_ = std::max(classes_, rule.next_class + 1U);
            reads_.core = reads_.core || rule.core != TableRule::kAny;
            reads_.input =
                reads_.input || rule.input != TableRule::kAny || rule.vc_class != TableRule::kAny;
        }
        for (std::vector<TableRule>& own : rules_) {
            std::ranges::sort(own, {}, &TableRule::key);
        }
    }

    RoutingNeeds needs() const override { return {.classes = classes_}; }

    RoutingProperties properties() const override {
        return {.reads = reads_, .table = true, .partial = true};
    }

    Route route(PortId input, const Header& header) const override {
        if (input.router == header.destination) {
            return {};
        }
        const std::vector<TableRule>& own = rules_[index(input.router)];
        const auto fits = [](std::uint32_t wanted, std::uint32_t value) {
            return wanted == value || wanted == TableRule::kAny;
        };
        // kAny sorts last, so the first rule that fits is the most specific.
        for (const std::uint32_t destination : {index(header.destination), TableRule::kAny}) {
            auto rule = std::ranges::lower_bound(own, destination, {}, &TableRule::destination);
            for (; rule != own.end() && rule->destination == destination; ++rule) {
                if (fits(rule->core, header.core) && fits(rule->input, input.port) &&
                    fits(rule->vc_class, header.vc_class)) {
                    return {.ports = rule->ports, .vc_class = rule->next_class};
                }
            }
        }
        return {};
    }

private:
    std::vector<std::vector<TableRule>> rules_;
    unsigned classes_ = 1;
    RoutingInputs reads_{.source = false, .core = false, .input = false};
};

}  // namespace

std::unique_ptr<Routing> listed_table(const Topology& topology,
                                      const std::vector<TableRule>& rules) {
    return std::make_unique<ListedTable>(topology, rules);
}

}  // namespace cubenoc
