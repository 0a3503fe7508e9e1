#include <cubenoc/rtl_router.hpp>

#include <fmt/core.h>

#include <utility>

#include "hw/systemc/logic.hpp"
#include "rtl/systemc/rtl_options.hpp"

namespace cubenoc {

/// One loaded build, with the routers that are instances of it. Without it each router would hash
/// the sources and the shared object again, and repeat their warnings.
class SharedBuild {
public:
    SharedBuild(const Design& design, RouterId router, SvModule shape, const RtlOptions& options)
        : design_(design),
          shape_(std::move(shape)),
          options_(options),
          cosimulation_(design, options_for(router)) {
        warn();
    }

    bool fits(const Design& design, const SvModule& shape, const RtlOptions& options) const {
        return design.topology == design_.topology && design.routing == design_.routing &&
               shape == shape_ && options == options_;
    }

    /// It is reset, as a new Router is, so that a testbench needs no reset of its own.
    std::unique_ptr<Device> make_router(const Design& design, RouterId router) {
        std::unique_ptr<Device> device = cosimulation_.make_router(design, router);
        device->reset();
        return device;
    }

    /// The first call runs the `final` blocks of all its routers.
    void finish() {
        if (std::exchange(finished_, true)) {
            return;
        }
        if (const std::optional<std::string> failure = cosimulation_.finish()) {
            SC_REPORT_ERROR(kReportType, failure->c_str());
        }
    }

private:
    static constexpr const char* kReportType = "/cubenoc/rtl";

    CosimOptions options_for(RouterId router) const {
        CosimOptions options = cosim_options(options_);
        options.routers = {router};
        return options;
    }

    void warn() const {
        const RouterChoice& choice = cosimulation_.options().router;
        std::vector<std::string> warnings = choice.sources.warnings;
        for (const std::string& pin : cosimulation_.modules().findings().tied_inputs) {
            warnings.push_back(fmt::format(
                "the input {} of {} is held at 0, since a router has no such pin to drive it", pin,
                choice.top));
        }
        for (const std::string& warning : warnings) {
            SC_REPORT_WARNING(kReportType, warning.c_str());
        }
    }

    Design design_;
    SvModule shape_;
    RtlOptions options_;
    Cosimulation cosimulation_;
    bool finished_ = false;
};

namespace {

/// SystemC elaborates in one thread, so the list needs no lock.
std::shared_ptr<SharedBuild> shared_build(const Design& design, RouterId router,
                                          const RtlOptions& options) {
    static std::vector<std::weak_ptr<SharedBuild>> builds;
    std::erase_if(builds, [](const auto& build) { return build.expired(); });
    const SvModule shape = router_module(design, HeaderLayout(design), router);
    for (const auto& entry : builds) {
        if (auto build = entry.lock(); build->fits(design, shape, options)) {
            return build;
        }
    }
    auto build = std::make_shared<SharedBuild>(design, router, shape, options);
    builds.push_back(build);
    return build;
}

}  // namespace

struct RtlRouter::Rtl {
    Rtl(const Design& design, RouterId router, const RtlOptions& options)
        : logic(router_logic(design, router, [&](const Design& kept, RouterId id) {
              build = shared_build(kept, id, options);
              return build->make_router(kept, id);
          })) {}

    std::shared_ptr<SharedBuild> build;
    /// Until Part takes it.
    std::unique_ptr<Logic> logic;
};

RtlRouter::RtlRouter(const sc_core::sc_module_name& name, const Design& design, RouterId router,
                     const RtlOptions& options)
    : RtlRouter(name, std::make_unique<Rtl>(design, router, options)) {}

RtlRouter::RtlRouter(const sc_core::sc_module_name& name, std::unique_ptr<Rtl> rtl)
    : Part(name, std::move(rtl->logic)), rtl_(std::move(rtl)) {}

RtlRouter::~RtlRouter() = default;

void RtlRouter::end_of_simulation() { rtl_->build->finish(); }

}  // namespace cubenoc
