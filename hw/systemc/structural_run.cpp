#include "hw/systemc/structural_run.hpp"

#include <cubenoc/structural_network.hpp>

#include "hw/base/require.hpp"
#include "hw/systemc/structural_datapath.hpp"

namespace cubenoc {
namespace {

class SkippingClock final : public sc_core::sc_module {
public:
    SkippingClock(const sc_core::sc_module_name& name, StructuralNetwork& network)
        : sc_module(name),
          fabric_(network.fabric()),
          datapath_(static_cast<StructuralDatapath&>(fabric_.datapath())) {
        network.clk_i(clock_);
        network.rst_ni(running_);
        SC_METHOD(toggle);
    }

    void run() {
        NetworkContext& context = datapath_.context();
        context.keeps_failures = true;
        sc_core::sc_start();
        if (context.failure) {
            std::rethrow_exception(context.failure);
        }
    }

private:
    using SC_CURRENT_USER_MODULE = SkippingClock;

    // Results are in cycles, so any period will do.
    void toggle() {
        if (clock_.read()) {
            if (datapath_.context().failure || datapath_.wanted_cycle() == kNever) {
                return;
            }
            fabric_.skip_to(datapath_.wanted_cycle());
        }
        clock_.write(!clock_.read());
        next_trigger(half_period_);
    }

    Fabric& fabric_;
    StructuralDatapath& datapath_;
    sc_core::sc_time half_period_ = sc_core::sc_get_time_resolution();
    sc_core::sc_signal<bool> clock_{"clock", false};
    sc_core::sc_signal<bool> running_{"rst_n", true};
};

}  // namespace

void require_structural_run(const Design& design) {
    require_structural_size(design);
    if (sc_core::sc_start_of_simulation_invoked() || !sc_core::sc_get_top_level_objects().empty()) {
        refuse(
            "SystemC elaborates once in a process, and this program has modules of its own; let it "
            "instantiate a StructuralNetwork");
    }
}

void with_structural_network(
    const Design& design,
    const std::function<void(Fabric& fabric, const std::function<void()>& run)>& use) {
    require_structural_run(design);
    StructuralNetwork network("network", design);
    SkippingClock clock("clock", network);
    use(network.fabric(), [&] { clock.run(); });
}

}  // namespace cubenoc
