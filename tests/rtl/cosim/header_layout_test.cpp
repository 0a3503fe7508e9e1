// The table of header fields, against a list of its own that follows docs/rtl.md.
#include "rtl/export/header_layout.hpp"

#include <cubenoc/random.hpp>

#include <gmock/gmock.h>

#include "rtl/export/parameters.hpp"

namespace cubenoc::test {
namespace {

constexpr std::array<Hop, 1> kOneHop{{{.port = 2, .vc_class = 5, .any_lane = true}}};

struct DocumentedField {
    const char* name;
    /// In the network of `HeaderTable`.
    unsigned bits;
    /// Gives the field a value other than 0, which is `packed` on the pins.
    void (*set)(Header&);
    std::uint32_t packed;
};

/// Router 18 of a 4x6 torus is at (2, 4), and router 4 at (0, 1).
constexpr std::array<DocumentedField, 16> kDocumentedFields{{
    {"head", 1, [](Header& header) { header.head = true; }, 1},
    {"tail", 1, [](Header& header) { header.tail = true; }, 1},
    {"last", 1, [](Header& header) { header.last = true; }, 1},
    {"phase", 1, [](Header& header) { header.phase = 1; }, 1},
    {"core", 4, [](Header& header) { header.core = 8; }, 8},
    {"eject", 2, [](Header& header) { header.eject = 2; }, 2},
    {"vc_class", 3, [](Header& header) { header.vc_class = 5; }, 5},
    {"destination", 5, [](Header& header) { header.destination = RouterId{18}; }, 0b100'10},
    {"ties", 2, [](Header& header) { header.ties = 3; }, 3},
    {"intermediate", 5, [](Header& header) { header.intermediate = RouterId{4}; }, 0b001'00},
    {"route", 3 * 7, [](Header& header) { header.route = kOneHop; }, 0b101'10'1'1},
    {"vnet", 1, [](Header& header) { header.vnet = 1; }, 1},
    {"operation", 2, [](Header& header) { header.operation = TreeOperation::minimum; }, 2},
    {"source", 8, [](Header& header) { header.source = CoreId{134}; }, 134},
    {"message", 32, [](Header& header) { header.message = 0x80000001; }, 0x80000001},
    {"offset", 11, [](Header& header) { header.offset = 0x401; }, 0x401},
}};

/// A network in which every field has bits.
class HeaderTable : public testing::Test {
protected:
    using Words = std::array<std::uint32_t, 5>;

    Header random_header(Random& random) {
        Header header;
        for_each_field(header, [&]<class Value>(const auto& row, Value& value) {
            const std::uint64_t limit = std::is_same_v<Value, RouterId>
                                            ? design_.topology->routers()
                                            : std::uint64_t{1} << layout_.field(row).bits;
            value = static_cast<Value>(random.next() % limit);
        });
        route_.resize(random.below(4));
        for (Hop& hop : route_) {
            hop = {static_cast<std::uint8_t>(random.below(4)),
                   static_cast<std::uint8_t>(random.below(6)), random.below(2) == 1};
        }
        header.route = route_;
        return header;
    }

    Design design_ = make_design(
        Topology(torus({4, 6}), {.cores = 9, .ports = 2}), "valiant",
        {.vcs = 6, .vnets = 2, .route_hops = 3, .route_classes = 6, .trees = 1}, Ties::random);
    HeaderLayout layout_{design_, {.message = 32, .offset = 11}};
    std::vector<Hop> route_;
};

TEST_F(HeaderTable, PacksEachFieldWhereTheManualSays) {
    ASSERT_EQ(kDocumentedFields.size(), kHeaderFieldCount);
    unsigned lsb = 0;
    for (const DocumentedField& field : kDocumentedFields) {
        Header header;
        field.set(header);
        Words packed{};
        Words expected{};
        layout_.pack(header, packed);
        write_field(expected, {lsb, field.bits}, field.packed);
        EXPECT_EQ(packed, expected) << field.name;
        lsb += field.bits;
    }
    EXPECT_EQ(layout_.bits(), lsb);
}

TEST_F(HeaderTable, SeesAndNamesADifferenceInEachField) {
    for (const DocumentedField& field : kDocumentedFields) {
        Header header;
        field.set(header);
        EXPECT_FALSE(header == Header{}) << field.name;
        EXPECT_EQ(header_difference({}, header).value_or(Difference{}).field, field.name);
    }
}

TEST_F(HeaderTable, ReportsAnotherFlitByItsIdentity) {
    EXPECT_THAT(header_difference({.head = true, .offset = 8}, {.offset = 9}),
                testing::Optional(testing::FieldsAre("offset", "8", "9")));
}

TEST_F(HeaderTable, UnpacksWhatItPackedAndLeavesTheBitsAroundAlone) {
    Random random(1);
    for (unsigned trial = 0; trial < 500; ++trial) {
        const Header header = random_header(random);
        const unsigned lsb = 1 + random.below(40);
        Words words;
        words.fill(~0U);
        layout_.pack(header, words, lsb);
        std::vector<Hop> hops;
        const Header unpacked = layout_.unpack(words, lsb, hops);
        ASSERT_TRUE(unpacked == header)
            << header_difference(header, unpacked).value_or(Difference{}).field;
        ASSERT_EQ(read_field(words, {lsb - 1, 1}), 1);
        ASSERT_EQ(read_field(words, {lsb + layout_.bits(), 1}), 1);
    }
}

TEST_F(HeaderTable, GivesTheRouterItsWidths) {
    std::vector<std::string> settings;
    for (const SvParameter& parameter : router_module(design_, layout_, RouterId{0}).parameters) {
        settings.push_back(parameter.name + '=' + parameter.value);
    }
    EXPECT_THAT(settings, testing::IsSupersetOf({"CORE_BITS=4", "EJECT_BITS=2", "CLASS_BITS=3",
                                                 "ADDRESS_BITS=5", "TIE_BITS=2",
                                                 "INTERMEDIATE_BITS=5", "HOP_PORT_BITS=2"}));
}

}  // namespace
}  // namespace cubenoc::test
