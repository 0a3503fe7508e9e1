#include "testbench/config/booksim_translation.hpp"

#include <algorithm>
#include <array>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

/// These may list a value for each class.
constexpr std::array kByClass{"traffic",         "injection_process",  "injection_rate",
                              "packet_size",     "packet_size_rate",   "use_read_write",
                              "write_fraction",  "class_priority",     "read_request_size",
                              "read_reply_size", "write_request_size", "write_reply_size"};

/// `take_apart` throws InvalidInput without naming the setting.
template <class Parts>
Parts parts_of(const BookSimTranslation& from, std::string_view name, std::string_view text,
               Parts (*take_apart)(std::string_view)) {
    try {
        return take_apart(text);
    } catch (const InvalidInput& error) {
        from.fail(name, error.what());
    }
}

}  // namespace

void BookSimTranslation::select_class(unsigned number, unsigned classes) {
    class_ = number;
    classes_ = classes;
}

const BookSimSettings::Entry& BookSimTranslation::entry(std::string_view name) const {
    read_.emplace(name);
    return settings_.at(name);
}

std::string BookSimTranslation::own(std::string_view name) const {
    const std::vector<std::string> items = parts_of(*this, name, text(name), booksim_items);
    if (items.size() > 1 && std::ranges::count(kByClass, name) == 0) {
        fail(name, "it takes one value, and no list");
    }
    if (items.size() > classes_) {
        warn_about(name, fmt::format("lists a value for each class, and there {}, so as in BookSim "
                                     "only {} {}. Remove the others",
                                     classes_ == 1 ? "is one class"
                                                   : fmt::format("are {} classes", classes_),
                                     typed::shown(fmt::to_string(
                                         fmt::join(items.begin(), items.begin() + classes_, ","))),
                                     classes_ == 1 ? "counts" : "count"));
    }
    return items.empty() ? "" : items[std::min<std::size_t>(class_, items.size() - 1)];
}

double BookSimTranslation::number(std::string_view name) const {
    const std::optional<double> value = typed::real(own(name));
    if (!value) {
        fail(name, "cubenoc needs one number here");
    }
    return *value;
}

std::int64_t BookSimTranslation::count(std::string_view name) const {
    const double value = number(name);
    if (value < 0 || value > 0x1p31 ||
        value != static_cast<double>(static_cast<std::int64_t>(value))) {
        fail(name, "it must be an integer from 0 to 2^31");
    }
    if (const std::string doubt = thousands_doubt(name, text(name)); !doubt.empty()) {
        warnings_.push_back(at_place(entry(name).place, doubt));
    }
    return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> BookSimTranslation::integers(std::string_view name,
                                                       const std::string& list) const {
    std::vector<std::int64_t> numbers;
    for (const std::string& item : parts_of(*this, name, list, booksim_items)) {
        const std::optional<std::int64_t> number = typed::integer(item);
        if (!number) {
            fail(name, fmt::format("'{}' is not an integer", typed::shown(item)));
        }
        numbers.push_back(*number);
    }
    if (numbers.empty()) {
        fail(name, "a list in it is empty");
    }
    return numbers;
}

BookSimCall BookSimTranslation::call(std::string_view name) const {
    return parts_of(*this, name, own(name), booksim_call);
}

std::string BookSimTranslation::choice(std::string_view name,
                                       const std::vector<std::string>& choices,
                                       std::string_view where) const {
    std::string word = call(name).name;
    if (std::ranges::find(choices, word) == choices.end()) {
        fail(name, fmt::format("cubenoc runs {}{}{}", fmt::join(choices, ", "), where,
                               typed::suggestion(word, choices)));
    }
    return word;
}

std::vector<std::string> BookSimTranslation::arguments(std::string_view name,
                                                       std::string_view example) const {
    const BookSimCall found = call(name);
    if (found.has_unread_text) {
        warn_about(name, fmt::format("is read as in BookSim, which takes only {} from it. "
                                     "Put all arguments into one pair of braces: {}",
                                     typed::shown(fmt::to_string(fmt::join(found.arguments, ","))),
                                     example));
    }
    return found.arguments;
}

KeySetting& BookSimTranslation::set_key(std::string_view key, const std::string& value,
                                        std::string_view source) {
    const std::string name = classes_ == 1
                                 ? std::string(key)
                                 : in_workload(fmt::format("workload.class{}", class_), key);
    const BookSimSettings::Entry& given = entry(source);
    try {
        return imported_.keys[name] = {parse_value(require_key(name), value), given.place,
                                       given.order, !given.given};
    } catch (const InvalidInput& error) {
        fail(source, error.what());
    }
}

std::string BookSimTranslation::described(std::string_view name) const {
    return fmt::format("{} = {}{}", name, typed::shown(text(name)),
                       entry(name).given ? "" : " (BookSim's default)");
}

void BookSimTranslation::fail(std::string_view name, std::string_view why) const {
    throw InvalidInput(at_place(entry(name).place, fmt::format("{}: {}", described(name), why)));
}

void BookSimTranslation::warn_about(std::string_view name, std::string_view what) const {
    warnings_.push_back(at_place(entry(name).place, fmt::format("{} {}", described(name), what)));
}

void BookSimTranslation::warn(std::string_view name, std::string_view instead,
                              std::string_view advice) const {
    warn_about(name, fmt::format("is not modelled: {}. {}", instead, advice));
}

void BookSimTranslation::approximate(std::string_view name, std::string_view instead,
                                     std::string_view advice) {
    warn(name, instead, advice);
    imported_.approximations.emplace(name);
}

Imported BookSimTranslation::finish() && {
    std::vector<std::string_view> ignored;
    for (const BookSimOption& option : booksim_options()) {
        if (settings_.at(option.name).given && !read_.contains(option.name)) {
            ignored.push_back(option.name);
        }
    }
    if (!ignored.empty()) {
        warnings_.push_back(
            fmt::format("these BookSim settings have no effect: {}. They are for other "
                        "networks, for other kinds of run, or for BookSim's own output and its "
                        "tests of convergence, so you can remove them",
                        fmt::join(ignored, ", ")));
    }
    return std::move(imported_);
}

}  // namespace cubenoc
