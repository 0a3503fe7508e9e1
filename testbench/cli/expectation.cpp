#include "testbench/cli/expectation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/config/value.hpp"

namespace cubenoc {
namespace {

bool is_equality(const Expectation& expectation) {
    return expectation.relation == "==" || expectation.relation == "!=";
}

Expectation parse_expectation(std::string_view text) {
    constexpr std::array<std::string_view, 7> kRelations{"<=", ">=", "==", "!=", "<", ">", "="};
    const std::size_t start = std::min(text.find_first_of("<>=!"), text.size());
    const std::size_t end = std::min(text.find_first_not_of("<>=!", start), text.size());
    const std::string_view relation = text.substr(start, end - start);
    Expectation expectation{std::string(typed::trim(text.substr(0, start))),
                            std::string(relation == "=" ? "==" : relation),
                            std::string(typed::unquote(text.substr(end)))};
    if (expectation.field.empty() || expectation.value.empty() ||
        std::ranges::find(kRelations, relation) == kRelations.end()) {
        refuse(
            "--expect is '{}'; it must be a field, one of <= >= == != < >, and a value, in quotes "
            "for the shell: 'cycles<=40000'",
            typed::shown(text));
    }
    if (!is_equality(expectation) && !typed::real(expectation.value)) {
        refuse("--expect is '{}'; {} needs a number on its right", typed::shown(text), relation);
    }
    return expectation;
}

bool equals_text(const Json& actual, const std::string& wanted) {
    // A digest can look like a number.
    return actual.is_string()
               ? actual == wanted
               : wanted.size() < 4096 && actual == Json::parse(wanted, nullptr, false);
}

bool is_met(const Expectation& expectation, const Json& actual) {
    const std::optional<double> limit = typed::real(expectation.value);
    if (is_equality(expectation)) {
        const bool equal = equals_text(actual, expectation.value) ||
                           (actual.is_number_float() && limit == actual.get<double>()) ||
                           (actual.is_number_integer() &&
                            typed::integer(expectation.value) == actual.get<std::int64_t>());
        return equal == (expectation.relation == "==");
    }
    if (actual.is_null()) {
        return false;
    }
    if (!actual.is_number()) {
        refuse("{} is not a number, so it cannot be compared with {}", expectation.field,
               expectation.relation);
    }
    const auto number = actual.get<double>();
    return (number < limit && expectation.relation.starts_with('<')) ||
           (number > limit && expectation.relation.starts_with('>')) ||
           (number == limit && expectation.relation.ends_with('='));
}

void collect_field_names(const Json& json, const std::string& prefix,
                         std::vector<std::string>& names) {
    for (const auto& field : json.items()) {
        if (field.value().is_object()) {
            collect_field_names(field.value(), prefix + field.key() + ".", names);
        } else {
            names.push_back(prefix + field.key());
        }
    }
}

}  // namespace

std::vector<Expectation> parse_expectations(const std::vector<std::string>& texts) {
    std::vector<Expectation> expectations;
    std::ranges::transform(texts, std::back_inserter(expectations), parse_expectation);
    return expectations;
}

void add_premises(std::vector<Expectation>& expectations,
                  const std::vector<std::string>& premises) {
    for (const Expectation& premise : parse_expectations(premises)) {
        if (!expectations.empty() &&
            std::ranges::count(expectations, premise.field, &Expectation::field) == 0) {
            expectations.insert(expectations.begin(), premise);
        }
    }
}

Json require_field(const Json& result, std::string_view path) {
    if (const Json* const field = find_field(result, path)) {
        return *field;
    }
    // A workload's name is in lower case here, however the configuration spells it.
    if (const Json* const field = find_field(result, typed::lower(path))) {
        return *field;
    }
    for (std::size_t dot = path.find('.'); dot != std::string_view::npos;
         dot = path.find('.', dot + 1)) {
        const Json* const outer = find_field(result, path.substr(0, dot));
        if (outer != nullptr && outer->is_null()) {
            return nullptr;
        }
    }
    std::vector<std::string> names;
    collect_field_names(result, "", names);
    // All names with the same last part count as equally near, and a comparison has hundreds. Those
    // that share most of their start and their end with the path go first.
    std::ranges::stable_sort(names, std::greater(), [path](const std::string& name) {
        const auto start = std::mismatch(name.begin(), name.end(), path.begin(), path.end()).first;
        const auto end =
            std::mismatch(name.rbegin(), name.rend(), path.rbegin(), path.rend()).first;
        return 2 * ((start - name.begin()) + (end - name.rbegin())) - std::ssize(name);
    });
    const std::string nearest = typed::suggestion(path, names);
    refuse("the result has no field '{}'{}", typed::shown(path),
           nearest.empty() ? "; --json shows them all" : nearest);
}

void apply_expectations(const std::vector<Expectation>& expectations, Json& result) {
    if (expectations.empty() || exit_status(status_of(result)) != 0) {
        return;
    }
    Json outcomes = Json::array();
    std::vector<std::string> failures;
    try {
        for (const Expectation& expectation : expectations) {
            const std::string text = expectation.field + expectation.relation + expectation.value;
            const Json actual = require_field(result, expectation.field);
            if (actual.is_number_integer()) {
                print_warning(thousands_doubt("--expect " + expectation.field, expectation.value));
            }
            const bool met = is_met(expectation, actual);
            outcomes.push_back({{"expect", text}, {"actual", actual}, {"met", met}});
            if (!met) {
                failures.push_back(fmt::format("expected {}, but it is {}", text,
                                               typed::shown(typed::trim(json_text(actual)))));
            }
        }
    } catch (const InvalidInput& error) {
        set_failure(result, Status::kInvalid, fmt::format("--expect: {}", error.what()));
        return;
    }
    result["expectations"] = std::move(outcomes);
    if (!failures.empty()) {
        set_failure(result, Status::kUnmet, fmt::format("{}", fmt::join(failures, "; ")));
    }
}

}  // namespace cubenoc
