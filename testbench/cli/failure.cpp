#include "testbench/cli/failure.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <set>

#include "rtl/cosim/module.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/config/state.hpp"
#include "traffic/formats/typed.hpp"

namespace cubenoc {

Json failure_result(std::string_view kind) {
    Json result = envelope(kind);
    try {
        throw;
    } catch (const InvalidInput& error) {
        set_failure(result, Status::kInvalid, error.what());
    } catch (const AssertionFailure& error) {
        set_failure(result, Status::kAssertion, error.what());
    } catch (const ProtocolError& error) {
        set_failure(result, Status::kProtocolError, error.what());
    } catch (const std::bad_alloc&) {
        set_failure(result, Status::kError, "out of memory; try a smaller network or workload");
    } catch (const std::exception& error) {
        set_failure(result, Status::kError, without_draft_folder(error.what()));
    } catch (...) {
        set_failure(result, Status::kError, "an exception of unknown type");
    }
    // Ctrl-C also ends the tools that cubenoc runs, so it can surface as any error.
    if (interrupted()) {
        set_failure(result, Status::kInterrupted, Interrupted().what());
    }
    return result;
}

void print_warning(const std::string& message) {
    static std::set<std::string> printed;
    if (printed.insert(message).second) {
        clear_progress();
        std::fputs(fmt::format("cubenoc: warning: {}\n", message).c_str(), stderr);
    }
}

std::vector<std::string> config_warnings(const Config& config,
                                         const std::vector<std::string>& unused_keys) {
    std::vector<std::string> warnings = config.warnings();
    for (const std::string& name : unused_keys) {
        const KeySetting* const setting = config.state().setting(name);
        warnings.push_back(at_place(setting == nullptr ? "" : setting->place,
                                    fmt::format("{} is set, but has no effect here", name)));
    }
    return warnings;
}

}  // namespace cubenoc
