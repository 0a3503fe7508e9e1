#include "traffic/formats/msccl_program.hpp"

#include "hw/base/require.hpp"
#include "traffic/formats/text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace cubenoc::msccl {
namespace {

constexpr std::array<StepType, 9> kStepTypes{{
    {.name = "s", .reads = true, .sends = true},
    {.name = "r", .receives = true, .writes = true},
    {.name = "rcs", .receives = true, .writes = true, .sends = true},
    {.name = "rrc", .receives = true, .reads = true, .writes = true},
    {.name = "rrs", .receives = true, .reads = true, .sends = true},
    {.name = "rrcs", .receives = true, .reads = true, .writes = true, .sends = true},
    {.name = "cpy", .reads = true, .writes = true},
    {.name = "re", .reads = true, .writes = true, .accumulates = true},
    {.name = "nop"},
}};

constexpr std::array<std::string_view, 4> kPlainKinds{"custom", "alltoallv", "send", "recv"};

class XmlReader {
public:
    XmlReader(std::string_view text, const std::string& file) : file_(file), lines_(text) {
        const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
        if (!result) {
            refuse("{}:{}: this is not well-formed XML, or it is cut short: {}", file,
                   lines_.line_at(result.offset), result.description());
        }
    }

    Program program() && {
        const pugi::xml_node algo = document_.document_element();
        if (std::string_view(algo.name()) != "algo") {
            fail(algo,
                 fmt::format("an MSCCL file starts with <algo>, not <{}>", excerpt(algo.name())));
        }
        Program program{.name = excerpt(algo.attribute("name").value()), .kind = kind(algo)};
        const std::uint32_t ranks = number(algo, "ngpus", 1, kMaxCores);
        program.chunks = number(algo, "nchunksperloop", 1, kMaxChunkMoves / ranks);
        if (!algo.attribute("root").empty()) {
            program.root = number(algo, "root", 0, ranks - 1);
        }
        program.in_place = number_or_zero(algo, "inplace", 1) == 1;
        const std::vector<pugi::xml_node> gpus = numbered_children(algo, "gpu", "id");
        if (gpus.size() != ranks) {
            fail(algo, fmt::format("ngpus is {}, but the file has {} <gpu> elements", ranks,
                                   gpus.size()));
        }
        for (const pugi::xml_node node : gpus) {
            program.gpus.push_back(gpu(node, ranks, !program.kind));
        }
        program.warnings = std::move(warnings_);
        return program;
    }

private:
    std::uint32_t line(pugi::xml_node node) const { return lines_.line_at(node.offset_debug()); }

    [[noreturn]] void fail(pugi::xml_node node, std::string_view why) const {
        refuse("{}:{}: {}", file_, line(node), why);
    }

    std::optional<CollectiveKind> kind(pugi::xml_node algo) const {
        const std::string coll = excerpt(word(algo, "coll"));
        if (std::ranges::count(kPlainKinds, plain_name(coll)) > 0) {
            return std::nullopt;
        }
        CollectiveKind found{};
        try {
            found = collective_kind(coll);
        } catch (const InvalidInput& error) {
            fail(algo, fmt::format("{}, {}", error.what(), fmt::join(kPlainKinds, ", ")));
        }
        if (found == CollectiveKind::barrier) {
            fail(algo, "MSCCL has no barrier");
        }
        return found;
    }

    std::string_view word(pugi::xml_node node, const char* name) const {
        const pugi::xml_attribute attribute = node.attribute(name);
        if (attribute.empty()) {
            fail(node, fmt::format("<{}> lacks the attribute {}", node.name(), name));
        }
        return typed::trim(attribute.value());
    }

    std::uint32_t number(pugi::xml_node node, const char* name, std::uint64_t low,
                         std::uint64_t high) const {
        const std::string_view text = word(node, name);
        const std::optional<std::uint64_t> value = whole_number(text);
        if (!value || *value < low || *value > high) {
            fail(node, fmt::format("{} is '{}'; it must be a whole number from {} to {}", name,
                                   excerpt(text), low, high));
        }
        return static_cast<std::uint32_t>(*value);
    }

    std::uint32_t number_or_zero(pugi::xml_node node, const char* name, std::uint64_t high) const {
        return node.attribute(name).empty() ? 0 : number(node, name, 0, high);
    }

    /// -1 stands for none.
    std::optional<std::uint32_t> reference(pugi::xml_node node, const char* name,
                                           std::size_t count) const {
        if (node.attribute(name).empty() || word(node, name) == "-1") {
            return std::nullopt;
        }
        return number(node, name, 0, count - 1);
    }

    /// MSCCL skips an element that it does not expect. One that looks like a slip gets a warning.
    void skip(pugi::xml_node node, std::string_view expected) {
        const auto is_step = [](pugi::xml_node inner) {
            return std::string_view(inner.name()) == "step";
        };
        if (node.type() == pugi::node_element &&
            (!typed::suggestion(node.name(), {"gpu", "tb", "step"}).empty() ||
             !node.find_node(is_step).empty()) &&
            warned_of_.insert(node.name()).second) {
            warnings_.push_back(fmt::format(
                "{}:{}: <{}> is skipped, as it is by MSCCL, because only <{}> has a meaning inside "
                "<{}>; rename, move or remove it",
                file_, line(node), excerpt(node.name()), expected, node.parent().name()));
        }
    }

    /// The children that are `element`s, which are numbered from 0 in any order.
    std::vector<pugi::xml_node> numbered_children(pugi::xml_node parent, const char* element,
                                                  const char* attribute) {
        const auto named = parent.children(element);
        std::vector<pugi::xml_node> children(std::distance(named.begin(), named.end()));
        for (const pugi::xml_node child : parent) {
            if (std::string_view(child.name()) != element) {
                skip(child, element);
                continue;
            }
            const std::uint32_t position = number(child, attribute, 0, children.size() - 1);
            if (!std::exchange(children[position], child).empty()) {
                fail(child,
                     fmt::format("a second <{}> has {}=\"{}\"", element, attribute, position));
            }
        }
        return children;
    }

    Address address(pugi::xml_node node, const char* buffer, const char* offset) const {
        const std::string letter = plain_name(word(node, buffer));
        const std::size_t found = std::string_view("ios").find(letter);
        if (letter.size() != 1 || found == std::string_view::npos) {
            fail(node, fmt::format("{} is '{}'; it must be i, o or s", buffer, excerpt(letter)));
        }
        return {static_cast<Buffer>(found), number(node, offset, 0, kMaxChunkMoves)};
    }

    Step step(pugi::xml_node node, const Block& block, std::size_t blocks) const {
        const std::string type = plain_name(word(node, "type"));
        const auto* found = std::ranges::find(kStepTypes, type, &StepType::name);
        if (found == kStepTypes.end()) {
            fail(node, fmt::format("type is '{}'; it must be one of: s, r, rcs, rrc, rrs, rrcs, "
                                   "cpy, re, nop",
                                   excerpt(type)));
        }
        if ((found->sends && !block.send_peer) || (found->receives && !block.receive_peer)) {
            fail(node, fmt::format("a step of type {} needs a peer that its <tb> lacks", type));
        }
        Step step{.line = line(node), .type = *found};
        if (found->reads) {
            step.src = address(node, "srcbuf", "srcoff");
        }
        if (found->writes) {
            step.dst = address(node, "dstbuf", "dstoff");
        }
        if (found->reads || found->writes) {
            step.count = number(node, "cnt", 1, kMaxChunkMoves);
        }
        step.awaited_block = reference(node, "depid", blocks);
        step.awaited_step = step.awaited_block ? number(node, "deps", 0, kMaxTransfers) : 0;
        step.signals = number_or_zero(node, "hasdep", 1) == 1;
        return step;
    }

    Gpu gpu(pugi::xml_node node, std::uint32_t ranks, bool plain) {
        Gpu gpu{line(node), number_or_zero(node, "s_chunks", kMaxChunkMoves)};
        if (plain) {
            gpu.input_chunks = number_or_zero(node, "i_chunks", kMaxChunkMoves);
            gpu.output_chunks = number_or_zero(node, "o_chunks", kMaxChunkMoves);
        }
        const std::vector<pugi::xml_node> blocks = numbered_children(node, "tb", "id");
        for (const pugi::xml_node element : blocks) {
            Block block{line(element), reference(element, "send", ranks),
                        reference(element, "recv", ranks),
                        number_or_zero(element, "chan", kMaxTransfers)};
            for (const pugi::xml_node child : numbered_children(element, "step", "s")) {
                block.steps.push_back(step(child, block, blocks.size()));
            }
            gpu.blocks.push_back(std::move(block));
        }
        return gpu;
    }

    const std::string& file_;
    LineIndex lines_;
    pugi::xml_document document_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_of_;
};

}  // namespace

Program parse(std::string_view text, const std::string& file) {
    return XmlReader(text, file).program();
}

}  // namespace cubenoc::msccl
