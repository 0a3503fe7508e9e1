// The numbers of fields are those of schema/protobuf/et_def.proto in mlcommons/chakra.
#include "traffic/chakra/node.hpp"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <cmath>

#include "hw/base/require.hpp"
#include "traffic/formats/text.hpp"

namespace cubenoc::chakra {
namespace {

using protozero::pbf_reader;
using WireType = protozero::pbf_wire_type;

enum class NodeField : std::uint32_t {
    id = 1,
    name = 2,
    type = 3,
    ctrl_deps = 4,
    data_deps = 5,
    duration_micros = 7,
    inputs = 8,
    attr = 10
};

enum class AttributeField : std::uint32_t {
    name = 1,
    double_val = 3,
    float_val = 5,
    int32_val = 7,
    int64_val = 9,
    uint32_val = 11,
    uint64_val = 13,
    sint32_val = 15,
    sint64_val = 17,
    fixed32_val = 19,
    fixed64_val = 21,
    sfixed32_val = 23,
    sfixed64_val = 25,
    bool_val = 27,
    bool_list = 28,
    string_val = 29,
    bytes_val = 31
};

/// Calls `read(field)` for each field of a message, and skips those for which it returns false.
template <class Read>
void each_field(std::string_view message, const Read& read) {
    try {
        for (pbf_reader field(message.data(), message.size()); field.next();) {
            if (!read(field)) {
                field.skip();
            }
        }
    } catch (const protozero::exception&) {
        refuse("a message is not valid protobuf");
    }
}

/// protozero leaves this check to its caller.
pbf_reader& as(WireType type, pbf_reader& field) {
    if (field.wire_type() != type) {
        refuse("field {} of a message has another type than in Chakra's schema", field.tag());
    }
    return field;
}

std::uint64_t varint_of(pbf_reader& field) { return as(WireType::varint, field).get_uint64(); }

std::string_view bytes_of(pbf_reader& field) {
    const protozero::data_view view = as(WireType::length_delimited, field).get_view();
    return {view.data(), view.size()};
}

/// A repeated number may be packed or stand alone.
void append_numbers(pbf_reader& field, std::vector<std::uint64_t>& numbers) {
    if (field.wire_type() == WireType::varint) {
        numbers.push_back(field.get_uint64());
        return;
    }
    for (const std::uint64_t number : as(WireType::length_delimited, field).get_packed_uint64()) {
        numbers.push_back(number);
    }
}

/// What does not fit becomes -1, which no size, rank or count may be.
std::int64_t rounded(double value) { return std::abs(value) < 9e18 ? std::llround(value) : -1; }

/// Writers differ in the type that they give an attribute, so any type of number serves.
std::optional<std::int64_t> number_of(pbf_reader& field) {
    switch (static_cast<AttributeField>(field.tag())) {
        using enum AttributeField;
        case int32_val:
        case int64_val:
        case uint32_val:
        case uint64_val:
        case bool_val:
            return static_cast<std::int64_t>(varint_of(field));
        case sint32_val:
        case sint64_val:
            return as(WireType::varint, field).get_sint64();
        case fixed32_val:
            return as(WireType::fixed32, field).get_fixed32();
        case sfixed32_val:
            return as(WireType::fixed32, field).get_sfixed32();
        case fixed64_val:
        case sfixed64_val:
            return as(WireType::fixed64, field).get_sfixed64();
        case double_val:
            return rounded(as(WireType::fixed64, field).get_double());
        case float_val:
            return rounded(as(WireType::fixed32, field).get_float());
        default:
            return std::nullopt;
    }
}

struct Attribute {
    std::string_view name;
    std::optional<std::int64_t> number;
    std::string_view text;
    std::string_view bool_list;
};

Attribute decode_attribute(std::string_view message) {
    Attribute attribute;
    each_field(message, [&](pbf_reader& field) {
        const auto tag = static_cast<AttributeField>(field.tag());
        if (tag == AttributeField::name) {
            attribute.name = bytes_of(field);
        } else if (tag == AttributeField::string_val || tag == AttributeField::bytes_val) {
            attribute.text = bytes_of(field);
        } else if (tag == AttributeField::bool_list) {
            attribute.bool_list = bytes_of(field);
        } else if (const std::optional<std::int64_t> number = number_of(field)) {
            attribute.number = number;
        } else {
            return false;
        }
        return true;
    });
    return attribute;
}

/// Nothing if it has no value.
std::optional<std::int64_t> number_in(const Attribute& attribute) {
    if (attribute.number || attribute.text.empty()) {
        return attribute.number;
    }
    const std::optional<std::int64_t> number = typed::integer(attribute.text);
    if (!number) {
        refuse("the attribute {} is '{}', and not a number", attribute.name,
               typed::shown(attribute.text));
    }
    return number;
}

std::optional<std::uint32_t> dimensions_in(std::string_view bool_list) {
    std::vector<std::uint64_t> involved;
    each_field(bool_list, [&](pbf_reader& field) {
        append_numbers(field, involved);
        return true;
    });
    if (std::ranges::count(involved, 0) == 0) {
        return std::nullopt;
    }
    std::uint32_t bits = 0;
    for (std::size_t at = 0; at < std::min<std::size_t>(involved.size(), 32); ++at) {
        bits |= involved[at] == 0 ? 0 : 1U << at;
    }
    return bits;
}

void apply_attribute(const Attribute& attribute, Node& node) {
    constexpr std::size_t kLongestGroupName = 256;
    const std::string_view key = attribute.name;
    const auto number = [&] { return number_in(attribute).value_or(0); };
    if (key == "is_cpu_op") {
        node.is_cpu_op = number() != 0;
    } else if (key == "num_ops") {
        node.num_ops = static_cast<std::uint64_t>(number());
    } else if (key == "comm_type") {
        node.comm_type = number();
    } else if (key == "comm_size") {
        node.comm_size = number_in(attribute);
    } else if (key == (node.type == NodeType::receive ? "comm_src" : "comm_dst")) {
        node.peer = number();
    } else if (key == "comm_tag") {
        node.comm_tag = number();
    } else if (key == "pg_name" || key == "comm_group") {
        node.pg_name = attribute.number ? std::to_string(*attribute.number)
                                        : std::string(attribute.text.substr(0, kLongestGroupName));
    } else if (key == "involved_dim") {
        node.dimensions = dimensions_in(attribute.bool_list);
    }
}

NodeType node_type(std::uint64_t number) {
    if (number > static_cast<std::uint64_t>(NodeType::collective)) {
        refuse("a node has the type {}, which Chakra's schema does not have", number);
    }
    return static_cast<NodeType>(number);
}

std::string_view input_values(std::string_view inputs) {
    std::string_view values;
    each_field(inputs, [&](pbf_reader& field) {
        if (field.tag() != 1) {
            return false;
        }
        values = bytes_of(field);
        return true;
    });
    return values;
}

}  // namespace

DecodedNode decode_node(std::string_view message) {
    DecodedNode decoded;
    Node& node = decoded.node;
    std::string_view inputs;
    // An attribute's meaning depends on the node's type, which may come later.
    std::vector<std::string_view> attributes;
    each_field(message, [&](pbf_reader& field) {
        switch (static_cast<NodeField>(field.tag())) {
            case NodeField::id:
                node.id = varint_of(field);
                return true;
            case NodeField::name:
                node.name = typed::shown(bytes_of(field));
                return true;
            case NodeField::type:
                node.type = node_type(varint_of(field));
                return true;
            case NodeField::ctrl_deps:
                append_numbers(field, decoded.ctrl_deps);
                return true;
            case NodeField::data_deps:
                append_numbers(field, decoded.data_deps);
                return true;
            case NodeField::duration_micros:
                node.duration_micros = varint_of(field);
                return true;
            case NodeField::inputs:
                inputs = bytes_of(field);
                return true;
            case NodeField::attr:
                attributes.push_back(bytes_of(field));
                return true;
        }
        return false;
    });
    for (const std::string_view attribute : attributes) {
        apply_attribute(decode_attribute(attribute), node);
    }
    if (node.type == NodeType::metadata || node.name.starts_with("## process_group:init")) {
        decoded.group_list = input_values(inputs);
    }
    return decoded;
}

void check_metadata(std::string_view message) {
    each_field(message, [](const pbf_reader& field) {
        if (field.tag() <= static_cast<std::uint32_t>(NodeField::type) &&
            field.wire_type() != WireType::length_delimited) {
            refuse(
                "a node stands where the metadata belongs, as in Chakra's schema 0.0.1. Write the "
                "trace in schema 0.0.4 or later");
        }
        return false;
    });
}

std::string node_words(const Node& node) {
    return node.name.empty() ? fmt::format("node {}", node.id)
                             : fmt::format("node {} ('{}')", node.id, node.name);
}

}  // namespace cubenoc::chakra
