// What a Config holds: the settings with their places, and the record of what was read.
#pragma once

#include <cubenoc/config.hpp>

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "testbench/config/booksim.hpp"
#include "testbench/config/value.hpp"

namespace cubenoc {

struct KeySetting {
    KeyValue value;
    /// "FILE:LINE". Empty for the command line.
    std::string place;
    /// Of two settings of one key, the higher wins.
    std::uint64_t order = 0;
    /// It follows from a default or from another setting, so the user never set this key.
    bool derived = false;
    /// A sweep labels its point with this value, so no other key may overrule it.
    bool varied = false;
};

/// What an imported file comes to.
struct Imported {
    std::map<std::string, KeySetting, std::less<>> keys;
    /// The names of its settings that are not modelled exactly, and so can move a result.
    std::set<std::string> approximations;
};

struct Config::State {
    template <class Value>
    using ByName = std::map<std::string, Value, std::less<>>;

    ByName<KeySetting> settings;
    /// The settings of one file share a number.
    std::uint64_t last_order = 0;
    /// What `Key::implied_by` has put in place of a setting.
    ByName<KeySetting> overruled;

    /// Present once a BookSim file is loaded. Its settings depend on each other, so they are
    /// translated only when a key is read, with all overrides in.
    std::optional<BookSimSettings> booksim;
    std::optional<Imported> translated;

    std::set<std::string, std::less<>> used;
    /// The keys of which `is_set` was asked.
    std::set<std::string, std::less<>> asked;
    ByName<KeyValue> resolved;
    ByName<std::string> input_hashes;
    std::vector<std::string> warnings;

    /// During `within_workload`: the table whose keys stand in for traffic.*.
    std::string workload_table;

    /// The key that is meant by a name in the program's code.
    const Key& declared(std::string_view name) const;
    /// The named tables in which a key is set, such as "memory.hbm".
    std::set<std::string> tables();
    /// The declared keys, and those of these tables.
    std::vector<const Key*> keys() { return keys_with(tables()); }

    /// Empty without a BookSim file.
    Imported& imported();
    /// The user's, or null.
    const KeySetting* setting(std::string_view name);
    /// The user's value or the default, without noting an effect.
    KeyValue given(const Key& key);
    /// The same, or what it was resolved to.
    KeyValue effective(const Key& key);
    /// Whether its `unless` holds.
    bool waives(const Implication& implication);
    /// With the order `last_order`.
    void store(const Key& key, KeyValue value, std::string place);

private:
    const KeySetting* unless_overruled(const Key& key, const KeySetting& setting);
};

/// Refuses an unknown name, with the nearest known ones.
const Key& require_key(std::string_view name);
/// Unless the user has set the key, it counts as not read so far.
void forget_default(const Config& config, std::string_view key);
/// Removes the settings of the keys for which `forgotten` holds, also those of an imported file.
void forget_settings(Config& config, const std::function<bool(const std::string&)>& forgotten);
/// Warns that a setting of an imported file is not modelled exactly, and lists it in the result.
void approximate(const Config& config, const std::string& setting, std::string warning);
/// "PLACE: MESSAGE", or the message alone.
std::string at_place(std::string_view place, std::string_view message);

}  // namespace cubenoc
