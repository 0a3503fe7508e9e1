// A stated number of reads and writes from each core.
#include <nlohmann/json.hpp>

#include "testbench/experiment/finite_driver.hpp"
#include "testbench/experiment/memory_meter.hpp"
#include "testbench/explain/request_chain.hpp"
#include "testbench/workload/memory_bounds.hpp"

namespace cubenoc {
namespace {

class RequestDriver final : public FiniteDriver {
public:
    RequestDriver(const Bench& bench, std::size_t place)
        : FiniteDriver(bench, place),
          accesses_(std::get<MemoryWorkload>(workload().traffic)),
          requests_(bench.fabric, bench.memories.of(accesses_.memory), accesses_.traffic,
                    [this](const Completion& request, Cycle now) {
                        meter_.record(request, now);
                        chain_.record(request);
                        ++completed_;
                    }),
          chain_(accesses_.traffic, bench.memories.of(accesses_.memory),
                 accesses_.controller.latency_cycles) {}

private:
    Cycle begin(Cycle now) override {
        begun_ = now;
        completed_ = 0;
        requests_.pacer().start(now);
        return requests_.on_cycle(now);
    }
    Cycle go_on(Cycle now) override { return requests_.on_cycle(now); }
    Progress progress() const override {
        const std::vector<Source>& sources = accesses_.traffic.sources;
        return {completed_, sources.size() * sources.front().injection.batch, "requests"};
    }
    std::vector<Leg> last_chain() override { return chain_.take_last(); }
    const std::string& wrong_data() const override { return requests_.wrong_data(); }

    void add_own_fields(Json& fields) const override {
        const Bound bound = lower_bound(accesses_, bench().fabric.design());
        fields["collective"] = {{"description", accesses_.description},
                                {"ranks", accesses_.traffic.sources.size()},
                                {"bound_cycles", bound.cycles},
                                {"bound_ratio", done() == kNever || bound.cycles == 0
                                                    ? Json()
                                                    : Json(static_cast<double>(done() - begun_) /
                                                           static_cast<double>(bound.cycles))},
                                {"bound_by", bound.by},
                                {"bound_for", bound.holds_for}};
        meter_.add_fields(fields, accesses_, measured_cycles());
    }

    const MemoryWorkload& accesses_;
    Requests requests_;
    RequestChain chain_;
    MemoryMeter meter_;
    /// These two are of the present time that it runs.
    Cycle begun_ = 0;
    std::uint64_t completed_ = 0;
};

}  // namespace

std::unique_ptr<FiniteDriver> request_driver(const Bench& bench, std::size_t place) {
    return std::make_unique<RequestDriver>(bench, place);
}

}  // namespace cubenoc
