// Routing on a flattened butterfly: one hop for each coordinate that differs, from dimension 0 on.
#include "hw/routing/tables.hpp"
#include "hw/topology/families.hpp"

namespace cubenoc {
namespace {

class FlatflyTable final : public DeclaredRouting {
public:
    explicit FlatflyTable(const Topology& topology) : topology_(topology) {}

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false, .input = false},
                .deadlock_proof =
                    "every route takes the dimensions in rising order, with one hop in each",
                .table = true,
                .uniform_load = std::bind_front(&FlatflyTable::uniform_load, this)};
    }

    Route route(PortId input, const Header& header) const override {
        std::uint32_t here = index(input.router);
        std::uint32_t there = index(header.destination);
        unsigned first_edge = 0;
        for (const unsigned k : topology_.graph().host_radix) {
            if (here % k != there % k) {
                return {.ports =
                            topology_.edge_ports(first_edge + among_others(here % k, there % k))};
            }
            first_edge += k - 1;
            here /= k;
            there /= k;
        }
        return {};
    }

private:
    double uniform_load(RouterId /*router*/, unsigned edge) const {
        auto k = topology_.graph().host_radix.begin();
        for (; edge >= *k - 1; ++k) {
            edge -= *k - 1;
        }
        return 1.0 / *k;
    }

    const Topology& topology_;
};

}  // namespace

std::unique_ptr<Routing> flatfly_table(const Topology& topology) {
    return std::make_unique<FlatflyTable>(topology);
}

}  // namespace cubenoc
