#include "traffic/formats/msccl_program.hpp"

#include "hw/base/require.hpp"
#include "traffic/formats/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <array>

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

class XmlReader {
public:
    XmlReader(std::string_view text, const std::string& file) : file_(file), lines_(text) {
        const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
        if (!result) {
            refuse("{}:{}: this is not well-formed XML, or it is cut short: {}", file,
                   lines_.line_at(result.offset), result.description());
        }
    }

    Program program() const {
        const pugi::xml_node algo = document_.document_element();
        if (std::string_view(algo.name()) != "algo") {
            fail(algo,
                 fmt::format("an MSCCL file starts with <algo>, not <{}>", excerpt(algo.name())));
        }
        Program program{.name = excerpt(algo.attribute("name").value())};
        const std::string kind = excerpt(word(algo, "coll"));
        try {
            program.kind = collective_kind(kind);
        } catch (const InvalidInput& error) {
            fail(algo, error.what());
        }
        if (program.kind == CollectiveKind::barrier) {
            fail(algo, "MSCCL has no barrier");
        }
        const std::uint32_t ranks = number(algo, "ngpus", 1, kMaxCores);
        program.chunks = number(algo, "nchunksperloop", 1, kMaxChunkMoves / ranks);
        program.root = number_or_zero(algo, "root", ranks - 1);
        program.in_place = number_or_zero(algo, "inplace", 1) == 1;
        const std::vector<pugi::xml_node> gpus = numbered_children(algo, "gpu", "id");
        if (gpus.size() != ranks) {
            fail(algo, fmt::format("ngpus is {}, but the file has {} <gpu> elements", ranks,
                                   gpus.size()));
        }
        for (const pugi::xml_node node : gpus) {
            program.gpus.push_back(gpu(node, ranks));
        }
        return program;
    }

private:
    std::uint32_t line(pugi::xml_node node) const { return lines_.line_at(node.offset_debug()); }

    [[noreturn]] void fail(pugi::xml_node node, std::string_view why) const {
        refuse("{}:{}: {}", file_, line(node), why);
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

    /// All children must be `element`s, numbered from 0 in any order.
    std::vector<pugi::xml_node> numbered_children(pugi::xml_node parent, std::string_view element,
                                                  const char* attribute) const {
        std::vector<pugi::xml_node> children(std::distance(parent.begin(), parent.end()));
        for (const pugi::xml_node child : parent) {
            if (child.name() != element) {
                fail(child,
                     fmt::format("<{}> may hold only <{}> elements", parent.name(), element));
            }
        }
        for (const pugi::xml_node child : parent) {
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

    Gpu gpu(pugi::xml_node node, std::uint32_t ranks) const {
        Gpu gpu{line(node), number_or_zero(node, "s_chunks", kMaxChunkMoves)};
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
};

}  // namespace

Program parse(std::string_view text, const std::string& file) {
    return XmlReader(text, file).program();
}

}  // namespace cubenoc::msccl
