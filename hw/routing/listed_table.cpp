// A table that the user has written.
#include "hw/routing/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc {
namespace {

class ListedTable final : public TableRouting {
public:
    ListedTable(const Topology& topology, const std::vector<TableRule>& rules)
        : rules_(topology.routers()) {
        for (const TableRule& rule : rules) {
            rules_[index(rule.router)].push_back(rule);
            classes_ = std::max(classes_, rule.next_class + 1U);
            fields_.core = fields_.core || rule.core != TableRule::kAny;
            fields_.input =
                fields_.input || rule.input != TableRule::kAny || rule.vc_class != TableRule::kAny;
        }
        for (std::vector<TableRule>& own : rules_) {
            std::ranges::sort(own, {}, &TableRule::key);
        }
    }

    RoutingNeeds needs() const override { return {.classes = classes_}; }
    Index index_fields() const override { return fields_; }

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
    Index fields_;
};

}  // namespace

std::unique_ptr<TableRouting> listed_table(const Topology& topology,
                                           const std::vector<TableRule>& rules) {
    return std::make_unique<ListedTable>(topology, rules);
}

bool is_listed_table(const Routing& routing) {
    return dynamic_cast<const ListedTable*>(&routing) != nullptr;
}

void blame_listed_table(const Topology& topology, const Routing& routing, PortId input,
                        const Header& head) {
    const auto* const table = dynamic_cast<const ListedTable*>(&routing);
    if (table == nullptr) {
        return;
    }
    const TableRouting::Index fields = table->index_fields();
    throw MissingRoute(fmt::format(
        "router.table has no row for router {} and destination {}{}{}, and a packet would need one",
        topology.name(input.router), topology.name(head.destination),
        fields.core ? fmt::format(", core {}", head.core) : "",
        fields.input ? fmt::format(", input {}, class {}", input.port, head.vc_class) : ""));
}

}  // namespace cubenoc
