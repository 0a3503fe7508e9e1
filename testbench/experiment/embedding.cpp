#include <cubenoc/testbench.hpp>

#include <nlohmann/json.hpp>

#include "hw/base/require.hpp"
#include "testbench/cli/expectation.hpp"
#include "testbench/config/state.hpp"
#include "testbench/design/design.hpp"
#include "testbench/design/nanoseconds.hpp"
#include "testbench/experiment/experiment.hpp"
#include "testbench/monitors/monitor.hpp"

namespace cubenoc {

Design load_design(const Config& config) {
    Design design = design_from(config);
    require_deadlock_free(config, design);
    return design;
}

std::string Result::status() const { return text("status").value_or(""); }

std::optional<double> Result::number(std::string_view field) const {
    const Json value = require_field(Json::parse(json_), field);
    if (value.is_null()) {
        return std::nullopt;
    }
    if (value.is_boolean()) {
        return value.get<bool>() ? 1 : 0;
    }
    if (!value.is_number()) {
        refuse("the result's field '{}' is not a number", field);
    }
    return value.get<double>();
}

std::optional<std::string> Result::text(std::string_view field) const {
    const Json value = require_field(Json::parse(json_), field);
    if (value.is_null()) {
        return std::nullopt;
    }
    if (!value.is_string()) {
        refuse("the result's field '{}' is not text", field);
    }
    return value.get<std::string>();
}

struct Monitors::State {
    explicit State(Fabric& watched) : fabric(watched) {}

    void attach() {
        for (const auto& extension : extensions) {
            extension->before(fabric);
        }
        // A host's sinks may stall for as long as they like.
        monitor.emplace(fabric, kNever);
    }

    Json result() {
        Json fields = monitor->result(fabric.now());
        for (const auto& extension : extensions) {
            extension->after(fabric, fields);
        }
        return fields;
    }

    Fabric& fabric;
    RunOptions options;
    RunExtensions extensions;
    std::optional<Monitor> monitor;
};

Monitors::Monitors(Fabric& fabric) : state_(std::make_unique<State>(fabric)) { state_->attach(); }

Monitors::Monitors(Fabric& fabric, const Config& config) : state_(std::make_unique<State>(fabric)) {
    state_->extensions = run_extensions(config, fabric.design(), state_->options);
    state_->attach();
}

Monitors::~Monitors() = default;

bool Monitors::failed() const { return state_->monitor->failure().has_value(); }

Result Monitors::result() const { return Result(json_text(state_->result())); }

Result Monitors::result(const Config& config) const {
    Json result = state_->result();
    add_nanoseconds(result, config);
    result["approximations"] = config.state().imported().approximations;
    result["config"] = config_json(config);
    result["inputs"] = inputs_json(config);
    return Result(json_text(result));
}

Result simulate(const Config& config) {
    return Result(json_text(run_experiment(config, {.plain = true})));
}

}  // namespace cubenoc
