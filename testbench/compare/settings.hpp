// The keys and the input files in which results differ.
#pragma once

#include <nlohmann/json.hpp>

#include <set>

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

/// It collects the differences of one pair of results, or of all pairs of two sweeps' points.
class SettingChanges {
public:
    /// `alike` says that the two have the same figures.
    void add(const Json& a, const Json& b, bool alike);

    /// `keys` and `inputs`. Both are null if no pair had a `config` on both sides.
    Json fields() const;

private:
    void add_lone_key(const std::string& name, const Json& a, const Json& b, bool alike);
    void add_inputs(const Json& a, const Json& b);
    void note(Json& list, const std::string& name, Json entry);

    bool known_ = false;
    std::set<std::string> noted_;
    Json differing_ = Json::array();
    Json defaults_ = Json::array();
    Json new_ = Json::array();
    Json inputs_ = Json::array();
};

}  // namespace cubenoc::compare
