// An MSCCL algorithm as its XML file states it: GPUs, their thread blocks and the blocks' steps.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc::msccl {

enum class Buffer : std::uint8_t { input, output, scratch };

struct Address {
    Buffer buffer = Buffer::input;
    std::uint32_t offset = 0;
};

/// What a type of step does, in this order, to the chunks that it has in hand.
struct StepType {
    std::string_view name;
    bool receives = false;
    /// Takes `src` or, after receiving, adds it.
    bool reads = false;
    /// To `dst`.
    bool writes = false;
    /// `writes` adds to `dst`.
    bool accumulates = false;
    bool sends = false;
};

struct Step {
    std::uint32_t line = 0;
    StepType type;
    Address src;
    Address dst;
    std::uint32_t count = 0;
    /// `depid` and `deps`.
    std::optional<std::uint32_t> awaited_block;
    std::uint32_t awaited_step = 0;
    /// `hasdep`: other blocks can see that it has finished.
    bool signals = false;
};

struct Block {
    std::uint32_t line = 0;
    std::optional<std::uint32_t> send_peer;
    std::optional<std::uint32_t> receive_peer;
    std::uint32_t channel = 0;
    std::vector<Step> steps;
};

struct Gpu {
    std::uint32_t line = 0;
    std::uint32_t scratch_chunks = 0;
    /// `i_chunks` and `o_chunks`. They are read only where no collective fixes the sizes.
    std::uint32_t input_chunks = 0;
    std::uint32_t output_chunks = 0;
    std::vector<Block> blocks;
};

struct Program {
    std::string name;
    /// None for `custom`, `alltoallv`, `send` and `recv`, whose results the file does not define.
    std::optional<CollectiveKind> kind;
    /// MSCCL takes the root from its caller, so few files state one.
    std::optional<std::uint32_t> root;
    /// `nchunksperloop`: of the larger of input and output.
    std::uint32_t chunks = 0;
    bool in_place = false;
    std::vector<Gpu> gpus;
    std::vector<std::string> warnings;
};

/// GPUs, blocks and steps come in the order of their numbers.
Program parse(std::string_view text, const std::string& file);

}  // namespace cubenoc::msccl
