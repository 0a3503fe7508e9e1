#include <cubenoc/config.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "testbench/config/foreign_file.hpp"
#include "testbench/config/state.hpp"
#include "testbench/config/toml_file.hpp"

namespace cubenoc {
namespace {

/// Room for a mapping of every core of the largest network.
constexpr std::size_t kMaxConfigBytes = std::size_t{16} << 20U;

void require_config_size(std::uintmax_t bytes, const std::filesystem::path& name) {
    if (bytes > kMaxConfigBytes) {
        refuse("{}: it has {} bytes; the limit for a configuration is 16 MiB", name.string(),
               bytes);
    }
}

KeyValue use_value(Config::State& state, std::string_view name) {
    const Key& key = state.declared(name);
    KeyValue value = state.given(key);
    state.used.insert(key.name);
    return value;
}

template <class Type>
std::vector<Type> use_items(Config::State& state, std::string_view name) {
    std::vector<Type> items;
    for (const KeyValue::Item& item : use_value(state, name).items) {
        if (!std::holds_alternative<Type>(item)) {
            throw std::logic_error(fmt::format("the key {} is read as another type", name));
        }
        items.push_back(std::get<Type>(item));
    }
    return items;
}

template <class Type>
Type use_item(const Config& config, std::string_view name) {
    const std::vector<Type> items = use_items<Type>(config.state(), name);
    if (items.size() != 1) {
        config.refuse(name, "one value is needed here");
    }
    return items.front();
}

void load_by_ending(Config::State& state, std::string_view text,
                    const std::filesystem::path& name) {
    const std::string ending = typed::lower(name.extension().string());
    if (ending == ".toml" || (ending.empty() && is_toml(text))) {
        // A pipe has no folder of its own.
        const bool piped = ending.empty() && (name.string().starts_with("/dev/") ||
                                              name.string().starts_with("/proc/"));
        ++state.last_order;
        load_toml(state, text, name, piped ? "" : name.parent_path());
        return;
    }
    if (ending == ".json" || ending == ".xml" || ending == ".csv") {
        refuse("{0}: it is not a configuration; for a workload, write traffic.file={0}",
               name.string());
    }
    BookSimSettings booksim = state.booksim.value_or(BookSimSettings());
    booksim.load(text, name.string(), ++state.last_order);
    state.booksim = std::move(booksim);
    state.translated.reset();
}

}  // namespace

const Key& require_key(std::string_view name) {
    if (const Key* const key = find_key(typed::lower(name))) {
        return *key;
    }
    const std::string lowered = typed::lower(name);
    if (const std::string fault = table_fault(lowered); !fault.empty()) {
        refuse("unknown key '{}'; {}", typed::shown(name), fault);
    }
    const std::string table(table_of(lowered));
    std::vector<std::string> names;
    for (const Key* key : table.empty() ? all_keys() : keys_with({table})) {
        names.push_back(key->name);
    }
    const std::string nearest = typed::suggestion(name, names);
    refuse("unknown key '{}'{} `cubenoc keys` lists them all", typed::shown(name),
           nearest.empty() ? ";" : nearest);
}

std::string at_place(std::string_view place, std::string_view message) {
    return place.empty() ? std::string(message) : fmt::format("{}: {}", place, message);
}

const Key& Config::State::declared(std::string_view name) const {
    const Key* const key =
        workload_table.empty() ? find_key(name) : find_key(in_workload(workload_table, name));
    if (key == nullptr) {
        throw std::logic_error(fmt::format("the key {} is not declared", name));
    }
    return *key;
}

Imported& Config::State::imported() {
    if (!translated) {
        translated = booksim ? booksim->translate(warnings) : Imported();
    }
    return *translated;
}

std::set<std::string> Config::State::tables() {
    std::set<std::string> found;
    for (const auto* const keys : {&settings, &imported().keys}) {
        for (const auto& entry : *keys) {
            found.emplace(table_of(entry.first));
        }
    }
    found.erase("");
    return found;
}

const KeySetting* Config::State::setting(std::string_view name) {
    const Key& key = declared(name);
    const auto own = settings.find(key.name);
    const KeySetting* latest = own == settings.end() ? nullptr : &own->second;
    const auto other = imported().keys.find(key.name);
    if (other != imported().keys.end() &&
        (latest == nullptr || other->second.order > latest->order)) {
        latest = &other->second;
    }
    return latest == nullptr ? nullptr : unless_overruled(key, *latest);
}

const KeySetting* Config::State::unless_overruled(const Key& key, const KeySetting& setting) {
    if (key.implied_by.empty() || setting.varied || setting.value.list) {
        return &setting;
    }
    // By order, and within one file the implication that is listed first.
    std::map<std::uint64_t, const Implication*> later;
    for (const Implication& implication : key.implied_by) {
        const auto cause = settings.find(implication.key);
        // On one command line, traffic.kind is there to choose among traffic.load and its like.
        const bool chooses =
            setting.place.empty() && declared(implication.key).type != KeyType::kPath;
        if (cause != settings.end() && cause->second.order > setting.order && !chooses &&
            !waives(implication)) {
            later.try_emplace(cause->second.order, &implication);
        }
    }
    const KeySetting* winner = &setting;
    for (const auto& [order, implication] : later) {
        const auto* const word = std::get_if<std::string>(&winner->value.items.front());
        if (word != nullptr && *word != "auto" &&
            std::ranges::count(implication->values, *word) == 0) {
            winner = &(overruled[key.name] = {parse_value(key, implication->values.front()),
                                              settings.at(implication->key).place, order, true});
        }
    }
    return winner;
}

bool Config::State::waives(const Implication& implication) {
    const KeySetting* const file =
        implication.unless == nullptr ? nullptr : setting(implication.unless_key);
    if (file == nullptr || file->value.items.empty()) {
        return false;
    }
    const auto* const path = std::get_if<std::filesystem::path>(&file->value.items.front());
    return path != nullptr && implication.unless(*path);
}

KeyValue Config::State::given(const Key& key) {
    const KeySetting* const found = setting(key.name);
    return found == nullptr ? parse_value(key, key.fallback) : found->value;
}

KeyValue Config::State::effective(const Key& key) {
    const auto found = resolved.find(key.name);
    return found == resolved.end() ? given(key) : found->second;
}

void Config::State::store(const Key& key, KeyValue value, std::string place) {
    resolved.erase(key.name);
    if (!value.doubt.empty()) {
        warnings.push_back(at_place(place, value.doubt));
    }
    if (value.items.empty() && !value.list) {
        settings.erase(key.name);
    } else {
        settings[key.name] = {std::move(value), std::move(place), last_order};
    }
}

Config::Config() : state_(std::make_unique<State>()) {}
Config::Config(const Config& other) : state_(std::make_unique<State>(*other.state_)) {}
Config::~Config() = default;

Config& Config::operator=(const Config& other) {
    *state_ = *other.state_;
    return *this;
}

void Config::load(const std::filesystem::path& file) {
    std::error_code unreadable;
    const std::uintmax_t bytes = std::filesystem::file_size(file, unreadable);
    require_config_size(unreadable ? 0 : bytes, file);
    load_text(read_file(file), file);
}

void Config::load_text(std::string_view text, const std::filesystem::path& name) {
    require_config_size(text.size(), name);
    if (text.find('\0') != std::string_view::npos) {
        cubenoc::refuse("{}: it is not UTF-8 text; if it is UTF-16, save it as UTF-8",
                        name.string());
    }
    try {
        load_by_ending(*state_, text, name);
    } catch (const InvalidInput&) {
        refuse_foreign_file(text, name);
        throw;
    }
}

void Config::set(std::string_view setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
        cubenoc::refuse("'{}' is not of the form key=value", typed::shown(setting));
    }
    set(typed::trim(setting.substr(0, equals)), setting.substr(equals + 1));
}

void Config::set(std::string_view key, std::string_view value) {
    if (state_->booksim && key.find('.') == std::string_view::npos) {
        state_->booksim->set(key, value, "", ++state_->last_order);
        state_->translated.reset();
        return;
    }
    const Key& declared = require_key(key);
    ++state_->last_order;
    state_->store(declared, parse_value(declared, value), "");
}

bool Config::is_set(std::string_view key) const {
    state_->asked.insert(state_->declared(key).name);
    return state_->setting(key) != nullptr;
}

bool Config::is(std::string_view key, std::string_view word) const {
    const KeyValue value = use_value(*state_, key);
    return !value.list && value.items == std::vector<KeyValue::Item>{std::string(word)};
}

bool Config::is_list(std::string_view key) const { return use_value(*state_, key).list; }

std::int64_t Config::signed_integer(std::string_view key) const {
    return use_item<std::int64_t>(*this, key);
}

double Config::real(std::string_view key) const { return use_item<double>(*this, key); }
bool Config::boolean(std::string_view key) const { return use_item<bool>(*this, key); }

std::string Config::text(std::string_view key) const {
    return value_text(state_->declared(key), use_value(*state_, key));
}

std::filesystem::path Config::path(std::string_view key) const {
    return paths(key).empty() ? std::filesystem::path()
                              : use_item<std::filesystem::path>(*this, key);
}

std::vector<std::int64_t> Config::signed_integers(std::string_view key) const {
    return use_items<std::int64_t>(*state_, key);
}

std::vector<std::string> Config::texts(std::string_view key) const {
    return use_items<std::string>(*state_, key);
}

std::vector<std::filesystem::path> Config::paths(std::string_view key) const {
    return use_items<std::filesystem::path>(*state_, key);
}

std::string Config::read_input(const std::filesystem::path& file) const {
    std::string contents = read_file(file);
    state_->input_hashes[resolved_path(file)] = content_hash(contents);
    return contents;
}

void Config::resolve(std::string_view key, std::string_view value) const {
    const Key& declared = state_->declared(key);
    state_->resolved[declared.name] = parse_value(declared, value);
    state_->used.insert(declared.name);
}

void forget_default(const Config& config, std::string_view key) {
    if (!config.is_set(key)) {
        config.state().used.erase(config.state().declared(key).name);
    }
}

void forget_settings(Config& config, const std::function<bool(const std::string&)>& forgotten) {
    Config::State& state = config.state();
    const auto is_forgotten = [&](const auto& entry) { return forgotten(entry.first); };
    std::erase_if(state.settings, is_forgotten);
    std::erase_if(state.imported().keys, is_forgotten);
    std::erase_if(state.resolved, is_forgotten);
}

void approximate(const Config& config, const std::string& setting, std::string warning) {
    config.state().imported().approximations.insert(setting);
    config.warn(std::move(warning));
}

void Config::refuse(std::string_view key, std::string_view why) const {
    const Key& declared = state_->declared(key);
    const KeySetting* const setting = state_->setting(key);
    const std::string value = typed::shown(value_text(declared, state_->given(declared)));
    throw InvalidInput(at_place(
        setting == nullptr ? "" : setting->place,
        fmt::format("{} is {}; {}", declared.name, value.empty() ? "not set" : value, why)));
}

void Config::warn(std::string message) const { state_->warnings.push_back(std::move(message)); }

std::vector<std::string> Config::warnings() const {
    std::vector<std::string> distinct;
    std::set<std::string_view> seen;
    for (const std::string& warning : state_->warnings) {
        if (seen.insert(warning).second) {
            distinct.push_back(warning);
        }
    }
    return distinct;
}

std::vector<std::string> Config::unused_keys() const {
    std::vector<std::string> unused;
    for (const Key* key : state_->keys()) {
        const KeySetting* const setting = state_->setting(key->name);
        if (setting != nullptr && !setting->derived && !state_->used.contains(key->name)) {
            unused.push_back(key->name);
        }
    }
    return unused;
}

std::string Config::to_toml() const { return effective_toml(*state_); }

}  // namespace cubenoc
