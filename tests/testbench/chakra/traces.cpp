// The numbers of fields are those of schema/protobuf/et_def.proto in mlcommons/chakra.
#include "tests/testbench/chakra/traces.hpp"

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>
#define ZLIB_CONST
#include <zlib.h>

namespace cubenoc::test {
namespace {

std::string attribute_message(const std::string& name, const Value& value) {
    std::string message;
    protozero::pbf_writer fields(message);
    fields.add_string(1, name);
    if (const auto* const real = std::get_if<double>(&value)) {
        fields.add_double(3, *real);
    } else if (const auto* const number = std::get_if<std::int64_t>(&value)) {
        fields.add_int64(9, *number);
    } else if (const auto* const list = std::get_if<std::vector<bool>>(&value)) {
        protozero::pbf_writer(fields, 28).add_packed_bool(1, list->begin(), list->end());
    } else if (const auto* const text = std::get_if<std::string>(&value)) {
        fields.add_string(29, *text);
    }
    return message;
}

/// As in every writer of protobuf, a field that is zero is absent.
std::string node_message(const TraceNode& node) {
    std::string message;
    protozero::pbf_writer fields(message);
    if (node.id != 0) {
        fields.add_uint64(1, node.id);
    }
    fields.add_enum(3, static_cast<std::int32_t>(node.type));
    fields.add_packed_uint64(4, node.ctrl_deps.begin(), node.ctrl_deps.end());
    fields.add_packed_uint64(5, node.data_deps.begin(), node.data_deps.end());
    if (node.micros != 0) {
        fields.add_uint64(7, node.micros);
    }
    if (!node.inputs.empty()) {
        protozero::pbf_writer(fields, 8).add_string(1, node.inputs);
    }
    for (const auto& [name, value] : node.attributes) {
        fields.add_message(10, attribute_message(name, value));
    }
    return message;
}

}  // namespace

TraceNode TraceNode::with(const std::string& name, Value value) const {
    TraceNode node = *this;
    node.attributes[name] = std::move(value);
    return node;
}

TraceNode TraceNode::without(const std::string& name) const {
    TraceNode node = *this;
    node.attributes.erase(name);
    return node;
}

TraceNode TraceNode::after(Ids ids) const {
    TraceNode node = *this;
    node.data_deps = std::move(ids);
    return node;
}

TraceNode compute(std::uint64_t id, std::uint64_t micros) { return {.id = id, .micros = micros}; }

TraceNode collective(std::uint64_t id, std::int64_t comm_type, std::int64_t bytes) {
    return TraceNode{id, Type::collective}.with("comm_type", comm_type).with("comm_size", bytes);
}

TraceNode send(std::uint64_t id, std::int64_t to, std::int64_t bytes) {
    return TraceNode{id, Type::send}.with("comm_dst", to).with("comm_size", bytes);
}

TraceNode receive(std::uint64_t id, std::int64_t from, std::int64_t bytes) {
    return TraceNode{id, Type::receive}.with("comm_src", from).with("comm_size", bytes);
}

std::string framed(const std::string& message) {
    std::string length;
    protozero::add_varint_to_buffer(&length, message.size());
    return length + message;
}

std::string encoded(const Trace& trace) {
    std::string metadata;
    protozero::pbf_writer(metadata).add_string(1, "1.0.0");
    std::string contents = framed(metadata);
    for (const TraceNode& node : trace) {
        contents += framed(node_message(node));
    }
    return contents;
}

std::string gzipped(const std::string& contents) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, contents.size()), '\0');
    stream.next_in = reinterpret_cast<const Bytef*>(contents.data());
    stream.avail_in = contents.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string ChakraTest::set_of(const Traces& ranks) const {
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        folder.write(fmt::format("w.{}.et", rank), encoded(ranks[rank]));
    }
    return kMesh + "traffic.file=" + (folder.path() / "w.0.et").string() + " ";
}

std::string ChakraTest::groups(std::string_view json) const {
    return " traffic.process_groups=" + folder.write("groups.json", json).string() + " ";
}

double ChakraTest::cycles(const std::string& settings) {
    const Json result = run(settings);
    EXPECT_EQ(result["status"], "ok") << settings;
    return number(result, "cycles");
}

std::string ChakraTest::warnings(const std::string& settings) {
    const Config config = config_of(settings);
    run_experiment(config, {.plain = true});
    return fmt::to_string(fmt::join(config.warnings(), "\n"));
}

}  // namespace cubenoc::test
