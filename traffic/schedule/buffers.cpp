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
    InputPattern(const ChunkValue& value, std::uint32_t weight)
        : start_(static_cast<std::uint32_t>(Random(value.collective, value.chunk).next())),
          weight_(weight) {}

    std::uint32_t operator[](std::size_t element) const {
        const std::uint32_t spread = start_ + static_cast<std::uint32_t>(element) * 0x9e3779b9U;
        return ((spread ^ (spread >> 15U)) | 1U) * weight_;
    }

private:
    std::uint32_t start_;
    std::uint32_t weight_;
};

std::uint32_t member_weight(std::uint32_t member) {
    return static_cast<std::uint32_t>(Random(member, 1).next()) | 1U;
}

void add_words(Buffers::Words& sum, const std::uint32_t* more) {
    for (std::uint32_t& word : sum) {
        word += *more++;
    }
}

void require_room_for_values(const Plan::Parts& plan) {
    std::uint64_t inputs = 0;
    std::uint64_t results = 0;
    for (const ChunkValue& value : plan.flow.values) {
        inputs += value.adds_input ? value.bytes : 0;
        results += value.result ? value.bytes : 0;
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

Buffers::Words& Buffers::open(ValueId value) {
    Words& words = words_[value];
    const ChunkValue& about = flow_.values[value];
    if (words.empty()) {
        words.resize(about.bytes / kElementBytes);
        if (about.adds_input) {
            const InputPattern input(
                about, member_weight(flow_.definitions[about.collective].member(about.rank)));
            for (std::size_t element = 0; element < words.size(); ++element) {
                words[element] = input[element];
            }
        }
    }
    return words;
}

void Buffers::release(ValueId value) {
    if (--uses_[value] == 0) {
        words_[value] = Words();
    }
}

Buffers::Words Buffers::pack(TransferId transfer) {
    const std::span<const ChunkMove> moves = moves_of(flow_, transfer);
    if (moves.size() == 1 && uses_[moves[0].from] == 1) {
        return std::exchange(open(moves[0].from), {});
    }
    Words packed;
    packed.reserve(plan_.bytes[transfer] / kElementBytes);
    for (const ChunkMove& move : sent_moves(plan_, transfer)) {
        const Words& words = open(move.from);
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
    if (moves.size() == 1 && words_[moves[0].to].empty() && !flow_.values[moves[0].to].adds_input) {
        words_[moves[0].to] = std::move(words);
        return;
    }
    const std::uint32_t* next = words.data();
    for (const ChunkMove& move : moves) {
        Words& sum = open(move.to);
        add_words(sum, next);
        next += sum.size();
    }
}

void Buffers::complete(ValueId value) {
    const ChunkValue& about = flow_.values[value];
    if (about.adds_previous) {
        add_words(open(value), open(about.previous).data());
        release(about.previous);
    }
    // An input that nothing was added to has not been near the network.
    if (about.result && wrong_data_.empty() && !(about.adds_input && words_[value].empty())) {
        verify(value);
    }
    release(value);
}

void Buffers::verify(ValueId value) {
    const ChunkValue& about = flow_.values[value];
    const Slice sources = flow_.definitions[about.collective].sources(about.chunk);
    const InputPattern expected(about, sources.size == 1 ? member_weight(sources.first)
                                                         : worker_weights_[about.collective]);
    const Words& words = open(value);
    // Without an early exit the loop runs on vectors.
    std::uint32_t difference = 0;
    for (std::size_t element = 0; element < words.size(); ++element) {
        difference |= words[element] ^ expected[element];
    }
    if (difference == 0) {
        return;
    }
    std::size_t element = 0;
    while (words[element] == expected[element]) {
        ++element;
    }
    wrong_data_ = fmt::format(
        "rank {} ended the {} with {:#010x} in element {} of {}, where {:#010x} is right",
        about.rank, name(plan_.schedule.collectives[about.collective].kind), words[element],
        element, place_name(plan_.schedule, about.rank, about.chunk), expected[element]);
}

}  // namespace cubenoc
