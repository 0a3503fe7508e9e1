// A command of the `cubenoc` program. Register one beside the code that it runs:
//
//     const Registration<Command> kCheck{"check", {.help = "...", .run = run_check}};
//
// The front end parses the arguments and loads the configuration. Afterwards it applies --expect,
// prints warnings and the report, stores result.json and config.toml in --out, and exits by the
// result's `status`. An InvalidInput becomes `invalid`, a ProtocolError `protocol_error`, and any
// other exception `error`.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/registry.hpp>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "testbench/cli/progress.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {

struct Flag {
    /// With its dashes: "--flits".
    std::string name;
    std::string help;
    /// What follows the flag, such as "FILE". Empty for a switch.
    std::string value;
    /// It is refused without --out.
    bool needs_out = false;
    /// What it makes the command write, as in Command::files.
    std::vector<std::string> files;
};

struct Invocation {
    Config config;
    /// One for each of the command's `operands`; empty for one that was left out.
    std::vector<std::string> operands;
    /// The files and `key=value` settings from which `config` came.
    std::vector<std::string> settings;
    /// The --out folder, already made and checked against the overwrite rule. Empty without --out.
    std::filesystem::path out;
    /// Where the command writes its files, which the front end then moves into `out`.
    std::filesystem::path draft;
    bool json = false;
    /// The values of each flag that was given, by its name with dashes.
    std::map<std::string, std::vector<std::string>> flags;

    bool flag(const std::string& name) const { return flags.contains(name); }
    /// The last value given.
    std::optional<std::string> option(const std::string& name) const;
    std::vector<std::string> options(const std::string& name) const;
    /// Refuses what is not an integer from `low` to `high`.
    std::optional<std::uint64_t> integer_option(const std::string& name, std::uint64_t low,
                                                std::uint64_t high) const;
};

struct Report {
    /// Starts as `envelope(kind)`. The front end adds `config` and `inputs` if they are missing.
    Json json;
    /// For a person: whole lines, the answer first. The front end prints `error.message` itself.
    std::string text;
    /// If not empty, --json prints this in place of `json` while the status is ok: for a document
    /// too large to hold as a tree.
    std::string json_document;
    /// Expectations that --expect adds to the user's, unless one of those names the same field.
    std::vector<std::string> premises;
};

enum class OutFolder { kNone, kOptional, kRequired };

/// The keys that a command has no use for, whatever the configuration.
struct IgnoredKeys {
    /// The starts of their names: "run.".
    std::vector<std::string> keys;
    /// "`predict` simulates nothing".
    std::string because;
};

struct Operand {
    /// "DIR".
    std::string name;
    std::string help;
    /// Only the last can be.
    bool optional = false;
};

struct Command {
    /// One line for --help.
    std::string help;
    std::vector<Flag> flags;
    /// If there are any, the command takes these arguments and no configuration.
    std::vector<Operand> operands;
    OutFolder out = OutFolder::kOptional;
    /// What it may write into --out, beside result.json and config.toml; * stands for any text.
    std::vector<std::string> files;
    /// The command applies --expect, the overwrite rule and the check for unused keys itself.
    bool runs_many = false;
    /// It takes --junit, and so --expect even if it has operands.
    bool junit = false;
    /// For --help.
    std::string sample_expectation = "cycles<=40000";
    /// Called before --out is touched, to refuse a folder that the command must keep out of.
    void (*check_out)(const Invocation&) = nullptr;
    Report (*run)(Invocation&) = nullptr;
    /// Called with the draft folder once result.json is there, to write report.html.
    void (*after_storing)(const std::filesystem::path&) = nullptr;
    IgnoredKeys ignored;
};

}  // namespace cubenoc
