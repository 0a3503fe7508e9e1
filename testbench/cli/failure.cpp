#include "testbench/cli/failure.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <set>

#include "io/typed.hpp"
#include "rtl/cosim/module.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/config/state.hpp"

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
    if (!message.empty() && printed.insert(message).second) {
        clear_progress();
        std::fputs(fmt::format("cubenoc: warning: {}\n", message).c_str(), stderr);
    }
}

std::string unused_key_warning(const std::string& name, const Command& command) {
    const std::string lead = name + " is set, but has no effect here, because ";
    const auto covers = [&name](const std::string& start) { return name.starts_with(start); };
    if (std::ranges::any_of(command.ignored.keys, covers)) {
        return lead + command.ignored.because + ". Leave the key out for this command";
    }
    const std::string& applies = require_key(name).applies;
    return lead + (applies.empty() ? "nothing reads it. Remove the key"
                                   : "it applies only " + applies + ". Use it there, or remove it");
}

void print_config_warnings(const Config& config, const Command& command, bool all_read) {
    const std::vector<std::string> unused = config.unused_keys();
    std::ranges::for_each(config.warnings(), print_warning);
    for (const std::string& name : all_read ? unused : std::vector<std::string>()) {
        print_warning(
            at_place(config.state().setting(name)->place, unused_key_warning(name, command)));
    }
}

}  // namespace cubenoc
