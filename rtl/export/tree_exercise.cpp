#include "rtl/export/tree_exercise.hpp"

#include <cubenoc/random.hpp>

#include <cstring>

#include "hw/design/tree_table.hpp"
#include "hw/pins/device_makers.hpp"

namespace cubenoc {
namespace {

/// As `stir` in cubenoc_exerciser.
constexpr std::uint32_t stir(std::uint32_t word) {
    return (word ^ (word >> 15U)) * 0x9e3779b1U + 1;
}

}  // namespace

/// An interface whose arrivals from trees go into the checksum.
class TreeExercise::Tap final : public InterfaceDevice {
public:
    struct Place {
        std::uint32_t sink;
        unsigned first_tree_vc;
        bool timed;
    };

    Tap(std::unique_ptr<InterfaceDevice> watched, TreeExercise& test, Place place, SharedCycle now)
        : watched_(std::move(watched)), test_(test), place_(place), now_(std::move(now)) {}

    void reset() override { watched_->reset(); }
    void clock(const PortPins& in, PortPins& out) override { watched_->clock(in, out); }
    void inject(CorePins& cores) override { watched_->inject(cores); }
    void eject(CorePins& cores) override {
        watched_->eject(cores);
        if (!cores.arrival.valid || cores.arrival.vc < place_.first_tree_vc) {
            return;
        }
        std::uint32_t mark =
            stir(place_.sink) + (place_.timed ? static_cast<std::uint32_t>(*now_) : 0);
        for (std::size_t at = 0; at < cores.arrival.payload.size(); at += sizeof mark) {
            std::uint32_t word = 0;
            std::memcpy(&word, &cores.arrival.payload[at], sizeof word);
            mark = stir(mark ^ word);
        }
        test_.checksum_ += mark;
        ++test_.flits_;
        test_.last_cycle_ = *now_;
    }

private:
    std::unique_ptr<InterfaceDevice> watched_;
    TreeExercise& test_;
    Place place_;
    SharedCycle now_;
};

void TreeExercise::watch(Fabric& fabric, bool timed) {
    const Design& design = fabric.design();
    std::uint32_t sink = 0;
    const auto tapped = [&](std::span<const InterfaceSite> sites, const SharedCycle& now) {
        Interfaces all = model_interfaces(sites);
        all.front() =
            std::make_unique<Tap>(std::move(all.front()), *this,
                                  Tap::Place{sink, unicast_vcs(design.router), timed}, now);
        sink += static_cast<std::uint32_t>(all.size());
        return all;
    };
    wire_from_devices(
        fabric,
        {.router = [&](RouterId router) { return model_router(design, router); },
         .link = [&](PortId end) { return model_link(design.topology->link(end), design.router); },
         .interfaces = tapped});
}

std::vector<Message> TreeExercise::messages(const Design& design, std::uint32_t first_record,
                                            std::uint32_t most_flits, std::uint64_t seed) {
    const unsigned flit_bytes = design.topology->link().flit_bytes;
    std::vector<Message> all;
    const auto add = [&](Message message, CoreId source, std::uint32_t flits) {
        std::vector<std::uint32_t>& words = payloads_.emplace_back();
        for (std::uint32_t offset = 0; offset < flits; ++offset) {
            std::uint32_t word =
                (first_record + static_cast<std::uint32_t>(all.size())) * 64 + offset;
            for (unsigned byte = 0; byte < flit_bytes; byte += sizeof word) {
                words.push_back(word = stir(word));
            }
        }
        message.source = source;
        message.bytes = std::uint64_t{flits} * flit_bytes;
        message.data = std::as_bytes(std::span(words)).data();
        all.push_back(message);
    };
    Random random(seed, 1);
    for (TreeId tree = 0; tree < trees_of(design).size(); ++tree) {
        const std::vector<CoreId>& members = trees_of(design)[tree].members;
        const std::uint32_t flits = 1 + random.below(most_flits);
        add({.tree = tree}, members[random.below(members.size())], flits);
        for (const CoreId member : members) {
            add({.tree = tree, .operation = TreeOperation::sum}, member, flits);
            add({.tree = tree,
                 .operation = tree % 2 == 0 ? TreeOperation::maximum : TreeOperation::minimum,
                 .to_root = true},
                member, flits);
        }
    }
    return all;
}

}  // namespace cubenoc
