#include "traffic/schedule/buffers.hpp"

#include "traffic/schedule/blame.hpp"

#include <cubenoc/random.hpp>

namespace cubenoc {
namespace {

/// Element e of a member's input is the member's weight times an odd number that depends on the
/// collective, the chunk and e. So any sum of inputs is known from the sum of the weights, without
/// the schedule and without adding P buffers.
class InputPattern {
public:
    InputPattern(std::uint32_t collective, std::uint32_t chunk, std::uint32_t weight)
        : start_(static_cast<std::uint32_t>(Random(collective, chunk).next())), weight_(weight) {}

    std::uint32_t operator[](std::uint32_t element) const {
        return word_of(start_ + element * kSpread);
    }

    void fill(std::span<std::uint32_t> words) const {
        for (std::uint32_t spread = start_; std::uint32_t & word : words) {
            word = word_of(spread);
            spread += kSpread;
        }
    }

    /// Without an early exit the loop runs on vectors.
    bool matches(std::span<const std::uint32_t> words) const {
        std::uint32_t difference = 0;
        for (std::uint32_t spread = start_; const std::uint32_t word : words) {
            difference |= word ^ word_of(spread);
            spread += kSpread;
        }
        return difference == 0;
    }

private:
    static constexpr std::uint32_t kSpread = 0x9e3779b9U;

    std::uint32_t word_of(std::uint32_t spread) const {
        return ((spread ^ (spread >> 15U)) | 1U) * weight_;
    }

    std::uint32_t start_;
    std::uint32_t weight_;
};

std::uint32_t member_weight(std::uint32_t member) {
    return static_cast<std::uint32_t>(Random(member, 1).next()) | 1U;
}

void add_words(std::span<std::uint32_t> sum, const std::uint32_t* more) {
    for (std::uint32_t& word : sum) {
        word += *more++;
    }
}

/// Calls `visit(chunk, its words)` for each of `chunks`, which `words` holds.
template <class Visit>
void each_chunk(const Definition& definition, Slice chunks, std::span<std::uint32_t> words,
                const Visit& visit) {
    // Without sizes, chunks differ by at most one element. So they are equal if they can be.
    const bool equal = definition.collective().sizes.empty() && words.size() % chunks.size == 0;
    const std::size_t each = words.size() / chunks.size;
    for (std::uint32_t chunk = chunks.first; !words.empty(); ++chunk) {
        const std::size_t size = equal ? each : definition.bytes({chunk, 1}) / kElementBytes;
        visit(chunk, words.first(size));
        words = words.subspan(size);
    }
}

void require_room_for_values(const Plan::Parts& plan) {
    std::uint64_t inputs = 0;
    std::uint64_t results = 0;
    for (const ChunkValue& value : plan.flow.values) {
        const Definition& definition = plan.flow.definitions[value.collective];
        inputs += value.adds_input ? definition.bytes(value.chunks) : 0;
        results += value.results.size > 0 ? definition.bytes(value.results) : 0;
        if (std::max(inputs, results) > kMaxDataBytes) {
            refuse_schedule(
                plan.schedule,
                "the buffers of all {} ranks together pass the limit of {} GiB for a run. "
                "run.data=false gives the same cycles without moving data",
                plan.schedule.ranks, kMaxDataBytes >> 30U);
        }
    }
}

}  // namespace

void require_data_fits(const Plan& plan) { require_room_for_values(plan.parts()); }

Buffers::Buffers(const Plan::Parts& plan) : plan_(plan), flow_(plan.flow) {
    require_room_for_values(plan);
    for (const Definition& definition : flow_.definitions) {
        std::uint32_t sum = 0;
        for (auto member = definition.collective().servers; member < definition.members();
             ++member) {
            sum += member_weight(member);
        }
        worker_weights_.push_back(sum);
    }
}

void Buffers::reset() {
    words_.assign(flow_.values.size(), {});
    uses_.resize(flow_.values.size());
    const auto transfers = static_cast<WaitNode>(plan_.schedule.transfers.size());
    for (ValueId id = 0; id < uses_.size(); ++id) {
        uses_[id] = static_cast<std::uint32_t>(flow_.graph.followers[transfers + id].size()) + 1;
    }
    wrong_data_.clear();
}

std::size_t Buffers::words_in(ValueId value, Slice chunks) const {
    return flow_.definitions[flow_.values[value].collective].bytes(chunks) / kElementBytes;
}

Buffers::Words& Buffers::open(ValueId value) {
    Words& words = words_[value];
    if (!words.empty()) {
        return words;
    }
    const ChunkValue& about = flow_.values[value];
    words.resize(words_in(value, about.chunks));
    if (about.adds_input) {
        const Definition& definition = flow_.definitions[about.collective];
        const std::uint32_t weight = member_weight(definition.member(about.rank));
        each_chunk(definition, about.chunks, words, [&](std::uint32_t chunk, auto own) {
            InputPattern(about.collective, chunk, weight).fill(own);
        });
    }
    return words;
}

std::span<std::uint32_t> Buffers::open(ValueId value, Slice chunks) {
    const std::span<std::uint32_t> words = open(value);
    const Slice all = flow_.values[value].chunks;
    return chunks.size == all.size
               ? words
               : words.subspan(words_in(value, {all.first, chunks.first - all.first}),
                               words_in(value, chunks));
}

void Buffers::release(ValueId value) {
    if (--uses_[value] == 0) {
        words_[value] = Words();
    }
}

Buffers::Words Buffers::pack(TransferId transfer) {
    const std::span<const ChunkMove> moves = moves_of(flow_, transfer);
    if (moves.size() == 1 && uses_[moves[0].from] == 1 &&
        moves[0].chunks.size == flow_.values[moves[0].from].chunks.size) {
        return std::exchange(open(moves[0].from), {});
    }
    Words packed;
    packed.reserve(plan_.bytes[transfer] / kElementBytes);
    for (const ChunkMove& move : sent_moves(plan_, transfer)) {
        const std::span<const std::uint32_t> words = open(move.from, move.chunks);
        packed.insert(packed.end(), words.begin(), words.end());
    }
    for (const ChunkMove& move : moves) {
        release(move.from);
    }
    return packed;
}

void Buffers::unpack(TransferId transfer, Words words) {
    const std::span<const ChunkMove> moves = moves_of(flow_, transfer);
    if (moves.empty() || moves[0].to == kNoIndex) {
        return;
    }
    // A transfer covers each value that it writes, so one of the same size is the whole message.
    const ValueId first = moves[0].to;
    if (words_[first].empty() && !flow_.values[first].adds_input &&
        words_in(first, flow_.values[first].chunks) == words.size()) {
        words_[first] = std::move(words);
        return;
    }
    const std::uint32_t* next = words.data();
    for (const ChunkMove& move : moves) {
        const std::span<std::uint32_t> sum = open(move.to, move.chunks);
        add_words(sum, next);
        next += sum.size();
    }
}

void Buffers::complete(ValueId value) {
    const ChunkValue& about = flow_.values[value];
    if (about.adds_previous) {
        add_words(open(value), open(about.previous, about.chunks).data());
        release(about.previous);
    }
    // An input that nothing was added to has not been near the network.
    if (about.results.size > 0 && !(about.adds_input && words_[value].empty())) {
        each_chunk(flow_.definitions[about.collective], about.results, open(value, about.results),
                   [&](std::uint32_t chunk, auto words) { verify(about, chunk, words); });
    }
    release(value);
}

void Buffers::verify(const ChunkValue& value, std::uint32_t chunk,
                     std::span<const std::uint32_t> words) {
    const Slice sources = flow_.definitions[value.collective].sources(chunk);
    const InputPattern expected(
        value.collective, chunk,
        sources.size == 1 ? member_weight(sources.first) : worker_weights_[value.collective]);
    if (!wrong_data_.empty() || expected.matches(words)) {
        return;
    }
    std::uint32_t element = 0;
    while (words[element] == expected[element]) {
        ++element;
    }
    wrong_data_ = fmt::format(
        "rank {} ended the {} with {:#010x} in element {} of {}, where {:#010x} is right",
        value.rank, name(plan_.schedule.collectives[value.collective].kind), words[element],
        element, place_name(plan_.schedule, value.rank, chunk), expected[element]);
}

}  // namespace cubenoc
