// Named extensions: topologies, routing functions, patterns and algorithms register themselves
// here, from inside the library or from a program that links it.
#pragma once

#include <cubenoc/types.hpp>

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace cubenoc {

/// All registered values of type `Entry`, by name.
template <class Entry>
class Registry {
public:
    static void add(const std::string& name, Entry entry) {
        if (defaults().erase(name) == 0 && entries().contains(name)) {
            throw std::logic_error("'" + name + "' is registered twice");
        }
        entries().insert_or_assign(name, std::move(entry));
    }

    /// For a stock entry that is newer than 0.1.0. A program's own entry of that name wins.
    static void add_default(const std::string& name, Entry entry) {
        if (entries().emplace(name, std::move(entry)).second) {
            defaults().insert(name);
        }
    }

    /// In alphabetical order.
    static std::vector<std::string> names() {
        std::vector<std::string> all;
        for (const auto& entry : entries()) {
            all.push_back(entry.first);
        }
        return all;
    }

    static const Entry& get(const std::string& name) {
        const auto found = entries().find(name);
        if (found == entries().end()) {
            std::string message = "'" + name + "' is not one of:";
            for (const std::string& known : names()) {
                message += " " + known;
            }
            throw InvalidInput(message);
        }
        return found->second;
    }

private:
    static std::map<std::string, Entry>& entries() {
        static std::map<std::string, Entry> all;
        return all;
    }

    static std::set<std::string>& defaults() {
        static std::set<std::string> names;
        return names;
    }
};

/// Define one at namespace scope to register an entry before `main` starts.
template <class Entry>
struct Registration {
    Registration(const std::string& name, Entry entry) {
        Registry<Entry>::add(name, std::move(entry));
    }
};

/// The same for Registry::add_default.
template <class Entry>
struct DefaultRegistration {
    DefaultRegistration(const std::string& name, Entry entry) {
        Registry<Entry>::add_default(name, std::move(entry));
    }
};

}  // namespace cubenoc
