#include "rtl/own/own_flits.hpp"

#include <fmt/format.h>

#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"

namespace cubenoc {

OwnFlits::OwnFlits(const Design& design, FlitFormat format, std::uint64_t seed)
    : encoder_(design, std::move(format)),
      packet_flits_(design.packet_flits),
      flit_bytes_(design.topology->link().flit_bytes),
      seed_(seed),
      random_(seed) {}

void OwnFlits::clear() {
    random_ = Random(seed_);
    by_bits_.clear();
    by_identity_.clear();
    cuts_.clear();
}

FlitWord OwnFlits::kept(FlitWord word) const {
    std::ranges::transform(word, encoder_.kept_bits(), word.begin(), std::bit_and());
    return word;
}

OwnFlits::ByBits::iterator OwnFlits::add(const Header& header) {
    constexpr unsigned kDraws = 1000;
    const Cut& cut = cuts_.at({header.source, header.message});
    const std::uint64_t head = header.offset - header.offset % cut.packet_flits;
    const auto flits = std::min<std::uint64_t>(cut.packet_flits, cut.flits - head);
    for (unsigned draw = 0; draw < kDraws; ++draw) {
        const FlitWord word = encoder_.encode(header, flits, random_);
        if (const auto [known, is_new] = by_bits_.try_emplace(kept(word), Known{.word = word});
            is_new) {
            return known;
        }
    }
    refuse(
        "the payload that cosim.flit_bits and its fields leave is too narrow to tell apart the {} "
        "flits that are under way",
        by_bits_.size());
}

const FlitWord& OwnFlits::word_of(const FlitPins& flit) {
    auto found = by_identity_.find(identity_of(flit.header));
    if (found == by_identity_.end()) {
        found = by_identity_.emplace(identity_of(flit.header), add(flit.header)).first;
    }
    Known& known = found->second->second;
    known.flit = flit;
    return known.word;
}

void OwnFlits::identify(unsigned port, const FlitWord& word, FlitPins& flit) {
    const auto found = by_bits_.find(kept(word));
    if (found == by_bits_.end()) {
        throw UnknownFlit(port, unknown_words(word));
    }
    found->second.word = word;
    flit.header = found->second.flit.header;
    flit.payload = found->second.flit.payload;
}

/// A flit that differs in very few bits is no likeness by chance.
std::string OwnFlits::unknown_words(const FlitWord& word) const {
    const FlitWord fixed = kept(word);
    const Known* nearest = nullptr;
    std::vector<unsigned> fewest;
    for (const auto& [other, known] : by_bits_) {
        std::vector<unsigned> changed;
        for (unsigned part = 0; part < other.size(); ++part) {
            for (const unsigned position : Bits{other[part] ^ fixed[part]}) {
                changed.push_back(32 * part + position);
            }
        }
        if (changed.size() <= 1 + bits() / 32 &&
            (nearest == nullptr || changed.size() < fewest.size())) {
            nearest = &known;
            fewest = std::move(changed);
        }
    }
    if (nearest == nullptr) {
        return fmt::format(
            "a flit leaves as {}, which no flit in the network is. It is damaged, a copy or made "
            "up",
            word_text(word, bits()));
    }
    return fmt::format("{} leaves as {}; it should be {}, which differs in bit {}",
                       flit_name(nearest->flit.header), word_text(word, bits()),
                       word_text(nearest->word, bits()), fmt::join(fewest, " and "));
}

void OwnFlits::on_sent(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    cuts_[{message.source, message.id}] = {
        flits_for(message.bytes, flit_bytes_),
        message.packet_flits == 0 ? packet_flits_ : message.packet_flits};
}

void OwnFlits::on_flit(const Arrival& arrival) {
    if (const auto arrived = by_identity_.extract(identity_of(arrival.header))) {
        by_bits_.erase(arrived.mapped());
    }
}

void OwnFlits::on_delivered(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    cuts_.erase({message.source, message.id});
}

}  // namespace cubenoc
