#include "testbench/config/tables.hpp"

#include <fmt/core.h>

#include "testbench/config/state.hpp"

namespace cubenoc {
namespace {

class WorkloadScope {
public:
    WorkloadScope(Config::State& state, const std::string& table)
        : state_(state), first_warning_(state.warnings.size()) {
        state_.workload_table = table;
    }
    ~WorkloadScope() { state_.workload_table.clear(); }
    WorkloadScope(const WorkloadScope&) = delete;
    WorkloadScope& operator=(const WorkloadScope&) = delete;

    /// A message with the workload's own keys, or else with its name.
    std::string reworded(std::string_view message) const {
        const std::string& table = state_.workload_table;
        const std::string text = in_workload(table, message);
        return text.find(table + ".") == std::string::npos ? fmt::format("{}: {}", table, text)
                                                           : text;
    }
    void reword_warnings() const {
        for (std::size_t at = first_warning_; at < state_.warnings.size(); ++at) {
            state_.warnings[at] = reworded(state_.warnings[at]);
        }
    }

private:
    Config::State& state_;
    std::size_t first_warning_;
};

}  // namespace

std::vector<std::string> table_names(const Config& config, std::string_view section) {
    std::vector<std::string> names;
    for (const std::string& table : config.state().tables()) {
        if (table.starts_with(section)) {
            names.push_back(table.substr(section.size() + 1));
        }
    }
    return names;
}

void within_workload(const Config& config, const std::string& name,
                     const std::function<void()>& read) {
    if (name.empty()) {
        return read();
    }
    const WorkloadScope scope(config.state(), "workload." + name);
    try {
        read();
    } catch (const InvalidInput& error) {
        throw InvalidInput(scope.reworded(error.what()));
    }
    scope.reword_warnings();
}

}  // namespace cubenoc
