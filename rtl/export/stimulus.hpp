// Records a run of the model as the files that cubenoc_replay plays into an exported network.
//
// A message waits for all that had reached its source when the model sent it, and then for as many
// cycles as it did there. So the replay keeps the workload's order in a network of any speed.
#pragma once

#include <cubenoc/fabric.hpp>

#include <map>
#include <set>

#include "rtl/export/network_pins.hpp"
#include "rtl/own/router_choice.hpp"

namespace cubenoc {

inline constexpr std::uint64_t kMaxReplayFlits = 1U << 20U;

class Stimulus final : public Observer {
public:
    /// All three are of the exported network, and must outlive it.
    Stimulus(const Design& design, const HeaderLayout& layout, const PinChoice& pins,
             std::uint64_t seed);

    /// This, and the steps of that fabric, throw InvalidInput for what cannot be replayed.
    void record(Fabric& fabric);
    /// Ends the recording. Messages that have not arrived are expected all the same.
    void finish();

    /// By their names: flits.hex, packets.hex, arrivals.hex and sinks.hex.
    std::map<std::string, std::string> files() const;
    /// The bits that an arriving flit must have as it was sent, off the trees and on them.
    FlitWord compared_bits(bool on_tree) const;

    std::size_t flits() const { return flits_; }
    std::size_t packets() const { return packets_.size(); }
    std::size_t arrivals() const;
    std::size_t places() const { return places_.size(); }
    /// That in which the model's last message arrived.
    Cycle last_cycle() const { return last_cycle_; }

    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;

private:
    /// A run of lines of flits.hex.
    struct Span {
        std::uint32_t first = 0;
        std::uint32_t flits = 0;
    };
    struct Packet {
        Span span;
        std::uint32_t queue = 0;
        unsigned vc = 0;
        /// It waits for so many arrivals at that place, and then for `delay` cycles.
        std::uint32_t place = 0;
        std::size_t awaited = 0;
        Cycle delay = 0;
    };
    /// An endpoint, or all cores of a node that share a port.
    struct Place {
        std::vector<Span> arrivals;
        Cycle last_arrival = 0;
        /// In a user's format, the recent heads for this place, so that no two are alike.
        std::set<FlitWord> heads;
    };
    /// The packets of a message that is under way, and where they go.
    struct Pending {
        std::uint32_t place = 0;
        std::vector<Span> spans;
    };

    std::uint32_t place_of(CoreId endpoint) const;
    unsigned vc_of(const Message& message, std::uint32_t queue);
    FlitWord plain_word(const Header& header, std::span<const std::byte> payload) const;
    FlitWord own_word(const Header& header, unsigned packet_flits, Place& destination);
    void add_flit(const FlitWord& word);
    std::vector<Span> add_flits(const Message& message);

    const Design& design_;
    const HeaderLayout& layout_;
    bool direct_;
    std::optional<FlitEncoder> encoder_;
    unsigned word_bits_;
    Random random_;
    NetworkPins network_;
    /// Of the recorded run.
    unsigned packet_flits_ = 0;

    std::string flit_lines_;
    std::uint32_t flits_ = 0;
    std::vector<Packet> packets_;
    std::vector<Place> places_;
    std::map<MessageSlot, Pending> pending_;
    /// By endpoint, the number of its next message; by queue, the turn of its VCs.
    std::vector<std::uint32_t> numbers_;
    std::map<std::uint32_t, unsigned> turns_;
    /// The further receivers of the multicast that is being sent.
    std::size_t copies_to_come_ = 0;
    Cycle last_cycle_ = 0;
};

}  // namespace cubenoc
