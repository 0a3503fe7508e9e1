// From the keys cosim.* that describe the pins and the flits of a user's module.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/own/router_choice.hpp"

namespace cubenoc {

/// `everywhere` says that the user's module stands for all routers, and nothing else is RTL.
PinChoice pin_choice_from(const Config& config, const Design& design, bool everywhere);

/// For a key that is true, false or auto.
bool resolved_flag(const Config& config, const char* key, bool automatic);

/// A setting NAME=VALUE, with each {KEY} replaced by that key's value. Throws InvalidInput.
std::string with_key_values(const Config& config, const std::string& setting);

/// Calls `add` for each value of a key, and puts the key's place before what it refuses.
template <class Values, class Add>
void add_each(const Config& config, const char* key, const Values& values, Add add) {
    try {
        for (const auto& value : values) {
            add(value);
        }
    } catch (const InvalidInput& error) {
        config.refuse(key, error.what());
    }
}

}  // namespace cubenoc
