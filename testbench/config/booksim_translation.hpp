// The means of translating BookSim's settings into cubenoc's keys: reading a setting as BookSim
// does, setting a key from it, and saying what is refused or only approximated.
#pragma once

#include <fmt/format.h>

#include "testbench/config/booksim_lists.hpp"
#include "testbench/config/state.hpp"

namespace cubenoc {

class BookSimTranslation {
public:
    BookSimTranslation(const BookSimSettings& settings, std::vector<std::string>& warnings)
        : settings_(settings), warnings_(warnings) {}

    /// From here on, lists give their value for this one of `classes`. If there are several, the
    /// keys traffic.* stand for those of that class's workload.
    void select_class(unsigned number, unsigned classes);

    // Each of these notes that the setting was read.

    const BookSimSettings::Entry& entry(std::string_view name) const;
    const std::string& text(std::string_view name) const { return entry(name).value; }
    /// The value, or the selected class's in a list of them.
    std::string own(std::string_view name) const;
    double number(std::string_view name) const;
    std::int64_t count(std::string_view name) const;
    /// The integers in `list`, which is a part of that setting. There is at least one.
    std::vector<std::int64_t> integers(std::string_view name, const std::string& list) const;
    BookSimCall call(std::string_view name) const;
    /// The name of the call. `where` ends the refusal of any other, as in " on a torus".
    std::string choice(std::string_view name, const std::vector<std::string>& choices,
                       std::string_view where = "") const;
    /// `example` shows the call with several arguments.
    std::vector<std::string> arguments(std::string_view name, std::string_view example) const;

    /// Sets a key from the setting `source`.
    template <class Value>
    void put(std::string_view key, const Value& value, std::string_view source) {
        set_key(key, fmt::format("{}", value), source);
    }
    /// For a key that is no translation of the user's setting, but only goes with it.
    template <class Value>
    void derive(std::string_view key, const Value& value, std::string_view source) {
        set_key(key, fmt::format("{}", value), source).derived = true;
    }

    [[noreturn]] void fail(std::string_view name, std::string_view why) const;
    void warn_about(std::string_view name, std::string_view what) const;
    /// Warns that the setting is not modelled. `approximate` also lists it in the result.
    void warn(std::string_view name, std::string_view instead, std::string_view advice) const;
    void approximate(std::string_view name, std::string_view instead,
                     std::string_view advice =
                         "Expect other figures than BookSim's, most of all near saturation");

    /// Warns of the settings that were given, but never read.
    Imported finish() &&;

private:
    std::string described(std::string_view name) const;
    KeySetting& set_key(std::string_view key, const std::string& value, std::string_view source);

    const BookSimSettings& settings_;
    std::vector<std::string>& warnings_;
    Imported imported_;
    mutable std::set<std::string, std::less<>> read_;
    unsigned class_ = 0;
    unsigned classes_ = 1;
};

/// What the other settings need to know of the topology and the routing function.
struct BookSimNetwork {
    std::string topology;
    /// Of a link between neighbours.
    std::int64_t link_cycles = 1;
    /// Every link has that latency.
    bool equal_links = true;
    /// The routing function divides a packet's VCs into so many parts.
    unsigned vc_classes = 1;
    /// The nodes are numbered by their tiles on the chip, and not router by router.
    bool tiled = false;
    /// BookSim's tornado and neighbor move along the same coordinates as cubenoc's.
    bool same_coordinates = true;
};

/// The virtual networks that stand for the VCs of the kinds of packet and of the priorities.
struct BookSimVnets {
    /// Those of a read's request and reply, and of a write's.
    std::array<unsigned, 4> of_kind{};
    std::vector<unsigned> of_class;
};

inline constexpr std::array<std::string_view, 4> kBookSimPacketKinds{
    "read_request", "read_reply", "write_request", "write_reply"};

// The parts of the translation, each in the file of its name.
BookSimNetwork translate_network(BookSimTranslation& from);
void translate_router(BookSimTranslation& from, const BookSimNetwork& network);
BookSimVnets translate_vcs(BookSimTranslation& from, const BookSimNetwork& network,
                           unsigned classes);
void translate_pattern(BookSimTranslation& from, const BookSimNetwork& network);
/// For the selected class, which is `number` of `classes`.
void translate_sources(BookSimTranslation& from, const BookSimVnets& vnets, unsigned number,
                       unsigned classes);

}  // namespace cubenoc
