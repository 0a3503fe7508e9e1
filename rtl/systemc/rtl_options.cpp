#include "rtl/systemc/rtl_options.hpp"

#include "hw/base/require.hpp"
#include "io/files.hpp"

namespace cubenoc {
namespace {

/// Calls `add` for each value of an option, and puts the option's name before what it refuses.
template <class Values, class Add>
void add_each(RtlSources& sources, const char* option, const Values& values, Add add) {
    try {
        std::ranges::for_each(values, [&](const auto& value) { add(sources, value); });
    } catch (const InvalidInput& error) {
        refuse("RtlOptions::{}: {}", option, error.what());
    }
}

RouterChoice own_router(const RtlOptions& options) {
    RouterChoice choice;
    RtlSources& sources = choice.sources;
    add_each(sources, "include_dirs", options.include_dirs, add_folder);
    add_each(sources, "sources", options.sources,
             [](RtlSources& into, const auto& file) { add_source(into, file, read_file); });
    if (sources.files.empty()) {
        refuse(
            "RtlOptions::sources names no source file; top, include_dirs, defines and parameters "
            "are for a router of your own");
    }
    // These come after the file lists, and so win over them.
    add_each(sources, "defines", options.defines, add_define);
    add_each(sources, "parameters", options.parameters, add_parameter);
    if (!options.top.empty()) {
        choice.top = options.top;
    } else if (!sources.top.empty()) {
        choice.top = sources.top;
    }
    if (!is_identifier(choice.top)) {
        refuse("RtlOptions::top is '{}'; it must be the name of a module", choice.top);
    }
    return choice;
}

}  // namespace

CosimOptions cosim_options(const RtlOptions& options) {
    const bool stock = options == RtlOptions{.lockstep = options.lockstep, .seed = options.seed};
    return {.lockstep = options.lockstep.value_or(stock),
            .router = stock ? RouterChoice{} : own_router(options),
            .seed = options.seed};
}

}  // namespace cubenoc
