// Networks and routing functions that the tests of topology, routing and analysis share.
#pragma once

#include <cubenoc/random.hpp>
#include <cubenoc/routing.hpp>

#include <rapidcheck.h>

namespace cubenoc::test {

inline Design design_of(Graph graph, const std::string& routing, unsigned vcs = 4,
                        Ties ties = Ties::parity) {
    return make_design(Topology(std::move(graph)), routing, {.vcs = vcs}, ties);
}

/// A random tree with `extra` more links, parallel ones too; a quarter of its routers are switches.
inline Graph random_graph(std::uint64_t seed, unsigned routers, unsigned extra) {
    Random random(seed);
    Graph graph{.kind = "random"};
    graph.routers.resize(routers);
    for (std::uint32_t router = 1; router < routers; ++router) {
        graph.routers[router].hosts = random.below(4) == 0 ? 0 : 1 + random.below(2);
        connect(graph, RouterId{router}, RouterId{random.below(router)}, 1 + random.below(3));
    }
    for (unsigned link = 0; link < extra; ++link) {
        const std::uint32_t from = random.below(routers);
        connect(graph, RouterId{from}, RouterId{(from + 1 + random.below(routers - 1)) % routers});
    }
    return graph;
}

/// Hides a function's properties, so that the analyses can take no short cut; may change its
/// answers.
class Disguised final : public Routing {
public:
    using Change = std::function<void(PortId, const Header&, Route&)>;
    Disguised(std::shared_ptr<const Routing> inner, Change change)
        : inner_(std::move(inner)), change_(std::move(change)) {}
    RoutingNeeds needs() const override { return inner_->needs(); }
    Route route(PortId input, const Header& header) const override {
        Route answer = inner_->route(input, header);
        change_(input, header, answer);
        return answer;
    }

private:
    std::shared_ptr<const Routing> inner_;
    Change change_;
};

inline Design disguised(
    Design design, Disguised::Change change = [](PortId, const Header&, Route&) {}) {
    design.routing = std::make_shared<Disguised>(design.routing, std::move(change));
    return design;
}

/// Within a property: from `low` to `high`, over the whole range from the first case on.
inline unsigned draw(unsigned low, unsigned high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace cubenoc::test
