#include "testbench/sweep/grid.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "testbench/config/state.hpp"
#include "traffic/chakra/file_set.hpp"

namespace cubenoc {
namespace {

/// A key names one file of a Chakra set, and a point depends on them all.
std::string chakra_set_hash(const std::filesystem::path& file) {
    std::string hashes;
    for (const auto& [rank, part] : chakra::find_file_set(file).files) {
        hashes += fmt::format("{} {}\n", rank, content_hash(read_file(part)));
    }
    return content_hash(hashes);
}

void require_sweep_size(std::size_t points) {
    if (points > kMaxSweepPoints) {
        refuse("the sweep has {} points or more; the limit is {}", points, kMaxSweepPoints);
    }
}

template <class Item>
bool has_repeats(std::vector<Item> items) {
    std::ranges::sort(items);
    return std::ranges::adjacent_find(items) != items.end();
}

}  // namespace

SweepGrid::SweepGrid(const Config& base, const std::vector<std::string>& cases,
                     const std::vector<std::string>& varied, std::optional<std::uint64_t> seeds)
    : base_(base) {
    std::vector<SweepSettings> listed;
    listed.reserve(cases.size());
    for (const std::string& text : cases) {
        listed.push_back(parse_case(text));
    }
    if (!listed.empty()) {
        add_axis(std::move(listed));
    }
    for (const std::string& text : varied) {
        add_varied(text);
    }
    if (seeds) {
        if (!seeds_.front().empty()) {
            refuse("--seeds and --vary seed both choose the seeds; give one");
        }
        seeds_.resize(*seeds);
    }
    require_sweep_size(points());
}

std::string SweepGrid::known_key(std::string_view name) const {
    name = typed::trim(name);
    if (base_.state().booksim && name.find('.') == std::string_view::npos) {
        Config(base_).set(name, "0");
        return typed::lower(name);
    }
    return require_key(name).name;
}

SweepSettings SweepGrid::parse_case(const std::string& text) const {
    SweepSettings settings;
    for (const std::string& word : typed::split(text, ' ')) {
        const std::size_t equals = word.find('=');
        if (equals != std::string::npos) {
            settings.emplace_back(known_key(word.substr(0, equals)), word.substr(equals + 1));
        } else if (!word.empty()) {
            settings.emplace_back(kCaseFile, typed::unquote(word));
            Config(base_).load(settings.back().second);
        }
    }
    return settings;
}

void SweepGrid::add_varied(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        refuse("--vary is '{}'; it must be key=a,b,c or key=from:to:step", typed::shown(text));
    }
    const std::string key = known_key(text.substr(0, equals));
    const std::vector<std::string> values = expand_values(key, text.substr(equals + 1));
    if (std::ranges::count(keys_, key) != 0 || (key == "seed" && !seeds_.front().empty())) {
        refuse("--vary {}: an earlier --vary or --case sets that key too", key);
    }
    if (has_repeats(values)) {
        refuse("--vary {}: a value is there twice", typed::shown(text));
    }
    if (key == "seed") {
        seeds_ = values;
        return;
    }
    std::vector<SweepSettings> axis;
    axis.reserve(values.size());
    for (const std::string& value : values) {
        axis.push_back({{key, value}});
    }
    add_axis(std::move(axis));
}

void SweepGrid::add_axis(std::vector<SweepSettings> axis) {
    groups_ *= axis.size();
    require_sweep_size(groups_);
    for (const SweepSettings& settings : axis) {
        for (const auto& setting : settings) {
            if (std::ranges::count(keys_, setting.first) == 0) {
                keys_.push_back(setting.first);
            }
        }
    }
    axes_.push_back(std::move(axis));
}

SweepSettings SweepGrid::settings(std::size_t group) const {
    SweepSettings all;
    std::size_t stride = groups_;
    for (const std::vector<SweepSettings>& axis : axes_) {
        stride /= axis.size();
        const SweepSettings& chosen = axis[group / stride % axis.size()];
        all.insert(all.end(), chosen.begin(), chosen.end());
    }
    return all;
}

Config SweepGrid::config(std::size_t point) const {
    Config config = base_;
    for (const auto& [key, value] : settings(point / seeds())) {
        if (key == kCaseFile) {
            config.load(value);
        } else {
            config.set(key, value);
            if (const auto own = config.state().settings.find(key);
                own != config.state().settings.end()) {
                own->second.varied = true;
            }
        }
    }
    const std::size_t repeat = point % seeds();
    if (!seeds_[repeat].empty()) {
        config.set("seed", seeds_[repeat]);
    } else if (repeat != 0) {
        config.set("seed", std::to_string(config.integer("seed") + repeat));
    }
    return config;
}

const std::string& SweepGrid::file_hash(const std::filesystem::path& file) const {
    const auto [entry, fresh] = file_hashes_.try_emplace(file);
    if (fresh) {
        try {
            entry->second =
                chakra::is_trace_file(file) ? chakra_set_hash(file) : content_hash(read_file(file));
        } catch (const InvalidInput&) {
            // The point itself will say what is wrong with the file, if it reads it.
        }
    }
    return entry->second;
}

std::string SweepGrid::description(std::size_t point) const {
    try {
        const Config settled = config(point);
        std::string text = fmt::format("seed={}\n", settled.integer("seed"));
        for (const Key* key : settled.state().keys()) {
            const KeySetting* const setting = settled.state().setting(key->name);
            if (setting == nullptr || key->name == "seed") {
                continue;
            }
            text += key->name + "=" + json_text(value_json(setting->value));
            for (const KeyValue::Item& item : setting->value.items) {
                if (const auto* const file = std::get_if<std::filesystem::path>(&item)) {
                    text += file_hash(*file);
                }
            }
        }
        for (const std::string& setting : settled.state().imported().approximations) {
            text += "\n" + setting;
        }
        return text;
    } catch (const InvalidInput& error) {
        return error.what();
    }
}

}  // namespace cubenoc
