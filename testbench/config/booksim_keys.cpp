// What BookSim's settings come to in cubenoc's keys, with BookSim's defaults and conventions.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/config/booksim.hpp"
#include "testbench/config/booksim_lists.hpp"
#include "testbench/config/state.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kExpectOthers =
    "Expect other figures than BookSim's, most of all near saturation";

class BookSimTranslation {
public:
    BookSimTranslation(const BookSimSettings& settings, std::vector<std::string>& warnings)
        : settings_(settings), warnings_(warnings) {}

    Config::State::ByName<KeySetting> run() {
        network();
        name_differences();
        routing();
        pipeline();
        pattern();
        if (choice("sim_type", {"latency", "throughput", "batch"}) == "batch") {
            put("traffic.packets", count("batch_size"), "batch_size");
            // BookSim dates a core's packets one cycle apart, however long they are.
            derive("traffic.packet_interval_cycles", 1, "sim_type");
        } else {
            sources();
            measurement();
        }
        if (text("seed") == "time") {
            warn("seed", "runs are repeatable, so the seed is 1", "Give a number for another");
        } else {
            put("seed", text("seed"), "seed");
        }
        name_unread();
        return std::move(keys_);
    }

private:
    const std::string& text(std::string_view name) const {
        read_.emplace(name);
        return settings_.at(name).value;
    }

    std::string described(std::string_view name) const {
        return fmt::format("{} = {}{}", name, typed::shown(text(name)),
                           settings_.at(name).given ? "" : " (BookSim's default)");
    }

    [[noreturn]] void fail(std::string_view name, std::string_view why) const {
        throw InvalidInput(
            at_place(settings_.at(name).place, fmt::format("{}: {}", described(name), why)));
    }

    void warn_about(std::string_view name, std::string_view what) const {
        warnings_.push_back(
            at_place(settings_.at(name).place, fmt::format("{} {}", described(name), what)));
    }

    void warn(std::string_view name, std::string_view instead,
              std::string_view advice = kExpectOthers) const {
        warn_about(name, fmt::format("is not modelled: {}. {}", instead, advice));
    }

    /// Some settings may list a value for each class, and there is one class.
    std::string first_class(std::string_view name) const {
        constexpr std::array kByClass{"traffic", "injection_process", "injection_rate",
                                      "packet_size", "use_read_write"};
        std::vector<std::string> items;
        try {
            items = booksim_items(text(name));
        } catch (const InvalidInput& error) {
            fail(name, error.what());
        }
        if (items.size() > 1) {
            if (std::ranges::count(kByClass, name) == 0) {
                fail(name, "it takes one value, and no list");
            }
            warn_about(name,
                       fmt::format("lists a value for each class, and there is one class, so as "
                                   "in BookSim only {} counts. Remove the others",
                                   typed::shown(items[0])));
        }
        return items.empty() ? "" : items.front();
    }

    double number(std::string_view name) const {
        // A packet's size is a list once more, of the sizes in its class.
        const std::vector<std::string> items = booksim_items(first_class(name));
        const std::string bare = items.size() == 1 ? items.front() : "";
        const std::optional<double> value = typed::real(bare);
        if (!value) {
            fail(name, "cubenoc needs one number here");
        }
        return *value;
    }

    std::int64_t count(std::string_view name) const {
        const double value = number(name);
        if (value < 0 || value > 0x1p31 ||
            value != static_cast<double>(static_cast<std::int64_t>(value))) {
            fail(name, "it must be an integer from 0 to 2^31");
        }
        if (const std::string doubt = thousands_doubt(name, text(name)); !doubt.empty()) {
            warnings_.push_back(at_place(settings_.at(name).place, doubt));
        }
        return static_cast<std::int64_t>(value);
    }

    std::string choice(std::string_view name, const std::vector<std::string>& choices) const {
        std::string word = call(name).name;
        if (std::ranges::find(choices, word) == choices.end()) {
            fail(name, fmt::format("cubenoc runs {}{}", fmt::join(choices, ", "),
                                   typed::suggestion(word, choices)));
        }
        return word;
    }

    BookSimCall call(std::string_view name) const {
        const std::string first = first_class(name);
        try {
            return booksim_call(first);
        } catch (const InvalidInput& error) {
            fail(name, error.what());
        }
    }

    /// `example` shows the call with several arguments.
    std::vector<std::string> arguments(std::string_view name, std::string_view example) const {
        const BookSimCall found = call(name);
        if (found.has_unread_text) {
            warn_about(name,
                       fmt::format("is read as in BookSim, which takes only {} from it. "
                                   "Put all arguments into one pair of braces: {}",
                                   typed::shown(fmt::to_string(fmt::join(found.arguments, ","))),
                                   example));
        }
        return found.arguments;
    }

    template <class Value>
    void put(std::string_view key, const Value& value, std::string_view source) {
        const BookSimSettings::Entry& entry = settings_.at(source);
        try {
            keys_[std::string(key)] = {parse_value(require_key(key), fmt::format("{}", value)),
                                       entry.place, entry.order, !entry.given};
        } catch (const InvalidInput& error) {
            fail(source, error.what());
        }
    }

    /// For a key that is no translation of the user's setting, but only goes with it.
    template <class Value>
    void derive(const std::string& key, const Value& value, std::string_view source) {
        put(key, value, source);
        keys_[key].derived = true;
    }

    void name_differences() {
        for (const BookSimOption& option : booksim_options()) {
            if (option.use != BookSimOption::Use::kRequired &&
                option.use != BookSimOption::Use::kFixed) {
                continue;
            }
            const std::string value = first_class(option.name);
            const bool same =
                value == option.modelled ||
                (typed::real(value) && typed::real(value) == typed::real(option.modelled));
            if (option.use == BookSimOption::Use::kRequired && !same) {
                fail(option.name, fmt::format("cubenoc cannot run this; {}", option.note));
            } else if (!same) {
                warn(option.name, option.note,
                     fmt::format("To compare like with like, set {} = {} in both programs",
                                 option.name, option.modelled));
            }
        }
    }

    void name_unread() {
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
    }

    void network() {
        torus_ = choice("topology", {"mesh", "torus"}) == "torus";
        put("topology.kind", torus_ ? "torus" : "mesh", "topology");
        put("topology.k", count("k"), "k");
        put("topology.n", count("n"), "n");
        put("router.vcs", count("num_vcs"), "num_vcs");
        put("router.buffer_flits", count("vc_buf_size"), "vc_buf_size");
        put("traffic.packet_flits", count("packet_size"), "packet_size");
    }

    void routing() {
        const std::string name =
            choice("routing_function", {"dim_order", "dor", "dim_order_ni", "dim_order_pni",
                                        "dim_order_bal", "min_adapt", "valiant", "valiant_ni"});
        const bool valiant = name.starts_with("valiant");
        const bool adaptive = name == "min_adapt";
        put("router.routing", valiant ? "valiant" : (adaptive ? "duato" : "dor"),
            "routing_function");
        if (torus_) {
            derive("router.ties", "random", "routing_function");
        }
        if (adaptive) {
            warn("routing_function",
                 "the nearest is duato, which reuses an adaptive VC only when empty");
        } else if (name != "dim_order" && name != "dor" && name != "valiant") {
            warn("routing_function",
                 "the paths are the same, but VCs are divided only at datelines");
        }
    }

    /// Stages past cubenoc's three go into the links, which keeps the time of a hop.
    void pipeline() {
        const std::int64_t allocation =
            count("speculative") != 0 ? std::max(count("vc_alloc_delay"), count("sw_alloc_delay"))
                                      : count("vc_alloc_delay") + count("sw_alloc_delay");
        const std::int64_t depth = count("routing_delay") + allocation + count("st_prepare_delay") +
                                   count("st_final_delay");
        const std::int64_t stages = std::clamp<std::int64_t>(depth, 1, 3);
        const std::int64_t extra = std::max<std::int64_t>(depth - stages, 0);
        const std::int64_t wire = torus_ && count("use_noc_latency") != 0 ? 2 : 1;
        put("router.stages", stages, "routing_delay");
        put("link.latency_cycles", wire + extra, "use_noc_latency");
        std::vector<std::string> unlike;
        for (const auto& [name, modelled] : {std::pair("routing_delay", 0),
                                             {"speculative", 0},
                                             {"vc_alloc_delay", 1},
                                             {"sw_alloc_delay", 1},
                                             {"st_prepare_delay", 0},
                                             {"st_final_delay", 1}}) {
            if (count(name) != modelled) {
                unlike.push_back(described(name));
            }
        }
        if (!unlike.empty()) {
            warnings_.push_back(fmt::format(
                "{} is approximated: a hop takes the same time, with router.stages={} and "
                "link.latency_cycles={}. {}",
                fmt::join(unlike, ", "), stages, wire + extra, kExpectOthers));
        }
    }

    void pattern() {
        const std::string name =
            choice("traffic", {"uniform", "transpose", "bitcomp", "bitrev", "shuffle", "tornado",
                               "neighbor", "randperm", "hotspot"});
        put("traffic.pattern", name, "traffic");
        if (name == "randperm") {
            warn("traffic", "cubenoc draws another permutation, from `seed`",
                 "Compare means over several seeds");
        } else if (name == "hotspot") {
            hotspots(arguments("traffic", "hotspot({{3,5},{1,2}})"));
        } else if (!call("traffic").arguments.empty()) {
            warn("traffic", "the pattern follows the network's shape, and takes no arguments",
                 "Remove them to compare the two programs");
        }
    }

    std::vector<std::int64_t> hotspot_numbers(const std::string& list) const {
        std::vector<std::int64_t> numbers;
        for (const std::string& item : booksim_items(list)) {
            const std::optional<std::int64_t> number = typed::integer(item);
            if (!number) {
                fail("traffic", fmt::format("'{}' is not an integer", typed::shown(item)));
            }
            numbers.push_back(*number);
        }
        if (numbers.empty()) {
            fail("traffic", "a list in it is empty");
        }
        return numbers;
    }

    /// The arguments are the cores and their weights. A core's weight is how often it is listed.
    void hotspots(const std::vector<std::string>& given) {
        constexpr std::int64_t kMostListed = 1 << 16;
        derive("traffic.hotspot_share", 1, "traffic");
        const std::vector<std::int64_t> cores = hotspot_numbers(given.empty() ? "-1" : given[0]);
        std::vector<std::int64_t> weights = hotspot_numbers(given.size() > 1 ? given[1] : "1");
        weights.resize(cores.size(), weights.back());
        if (std::ranges::min(weights) < 1) {
            fail("traffic", "a hot spot's weight must be 1 or more");
        }
        if (cores.size() == 1 && given.size() > 1 && !given[0].starts_with('{')) {
            warn_about("traffic",
                       fmt::format("is read as in BookSim: one hot spot, core {0}, of weight {1}. "
                                   "For two hot spots, write hotspot({{{{{0},{1}}}}})",
                                   cores[0], weights[0]));
        }
        if (std::ranges::min(cores) < 0) {
            warn("traffic", "the hot spot is core 0, not one drawn at random",
                 "Name it: hotspot(5)");
        }
        const std::int64_t unit = std::accumulate(weights.begin(), weights.end(), std::int64_t{0},
                                                  std::gcd<std::int64_t, std::int64_t>);
        std::vector<std::int64_t> listed;
        for (std::size_t spot = 0; spot < cores.size(); ++spot) {
            if (weights[spot] / unit > kMostListed - std::ssize(listed)) {
                fail("traffic", fmt::format("the weights may add up to {}", kMostListed));
            }
            listed.insert(listed.end(), weights[spot] / unit,
                          std::max<std::int64_t>(cores[spot], 0));
        }
        put("traffic.hotspots", fmt::format("[{}]", fmt::join(listed, ",")), "traffic");
    }

    void sources() {
        const double flits = count("injection_rate_uses_flits") != 0 ? 1 : number("packet_size");
        const double load = number("injection_rate") * flits;
        if (load > 1 && load <= number("packet_size")) {
            warn("injection_rate",
                 fmt::format("it is {:.6g} flits a cycle, and a port takes 1", load),
                 "The load is 1, so lower the rate for a figure below saturation");
        }
        // Twelve digits make 0.005 packets of 20 flits exactly 0.1.
        put("traffic.load",
            fmt::format("{:.12g}", load <= number("packet_size") ? std::min(load, 1.0) : load),
            "injection_rate");
        if (choice("injection_process", {"bernoulli", "on_off"}) == "on_off") {
            bursts(load / number("packet_size"));
        }
    }

    /// Two of alpha (off to on), beta (on to off) and r1 (the rate while on) fix the third.
    void bursts(double packet_rate) {
        std::vector<double> values{number("burst_alpha"), number("burst_beta"), number("burst_r1")};
        const std::vector<std::string> given =
            arguments("injection_process", "on_off({0.01,0.04,-1})");
        for (std::size_t i = 0; i < std::min(given.size(), values.size()); ++i) {
            values[i] = typed::real(given[i]).value_or(0);
        }
        if (std::ranges::count_if(values, [](double value) { return value < 0; }) != 1 ||
            std::ranges::count(values, 0) != 0) {
            fail("injection_process",
                 "two of burst_alpha, burst_beta and burst_r1 must be positive, "
                 "and the third negative");
        }
        const double off_to_on_time = (values[2] - packet_rate) / packet_rate;
        const double alpha = values[0] < 0 ? values[1] / off_to_on_time : values[0];
        const double beta = values[1] < 0 ? values[0] * off_to_on_time : values[1];
        put("traffic.injection", "onoff", "injection_process");
        put("traffic.on_cycles", 1 / beta, "injection_process");
        put("traffic.off_cycles", 1 / alpha, "injection_process");
    }

    /// BookSim stops early once its figures settle; cubenoc always measures for the longest time.
    void measurement() {
        const std::int64_t warmup = count("warmup_periods");
        if (warmup == 0) {
            warn("warmup_periods", "the warm-up is 3 periods, however latency moves",
                 "Set run.warmup_cycles for another length");
        }
        const std::int64_t periods = warmup == 0 ? 3 : warmup;
        put("run.warmup_cycles", periods * count("sample_period"), "sample_period");
        put("run.measure_cycles",
            std::max<std::int64_t>(count("max_samples") - periods, 1) * count("sample_period"),
            "sample_period");
    }

    const BookSimSettings& settings_;
    std::vector<std::string>& warnings_;
    Config::State::ByName<KeySetting> keys_;
    mutable std::set<std::string, std::less<>> read_;
    bool torus_ = false;
};

}  // namespace

std::map<std::string, KeySetting, std::less<>> BookSimSettings::translate(
    std::vector<std::string>& warnings) const {
    return BookSimTranslation(*this, warnings).run();
}

}  // namespace cubenoc
