// Liberty files, and the toggles of a circuit that is small enough for a hand calculation.
#include "io/files.hpp"
#include "rtl/power/gate_simulator.hpp"
#include "rtl/power/toggle_energy.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

std::string three_cells() {
    return read_file(CUBENOC_SOURCE_DIR "/tests/fuzz/inputs/liberty/seed");
}

std::string three_cells_with(std::string_view old, std::string_view with) {
    std::string text = three_cells();
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
        text.replace(at, old.size(), with);
    }
    return text;
}

/// The flip-flop takes n = NAND(a, q), and y is NOT q.
constexpr Net kClock = 2;
constexpr Net kA = 3;
constexpr Net kN = 4;
constexpr Net kQ = 5;
constexpr Net kY = 6;
constexpr const char* kToggler = R"({"modules": {"toggler": {
    "netnames": {"all": {"bits": [2, 3, 4, 5, 6]}},
    "ports": {"clk_i": {"direction": "input", "bits": [2]}, "a": {"direction": "input", "bits": [3]},
              "y": {"direction": "output", "bits": [6]}},
    "cells": {"g1": {"type": "NAND", "connections": {"A": [3], "B": [5], "Y": [4]}},
              "g2": {"type": "INV", "connections": {"A": [5], "Y": [6]}},
              "g3": {"type": "DFF", "connections": {"CLK": [2], "D": [4], "Q": [5]}}}}}})";

/// Of six cycles, in the first four of which a is high.
std::vector<double> toggles_of(const Netlist& netlist, unsigned lanes) {
    GateSimulator simulator(netlist);
    simulator.settle(0);
    for (unsigned cycle = 0; cycle < 6; ++cycle) {
        for (unsigned lane = 0; lane < 64; ++lane) {
            simulator.set(kA, lane, cycle < 4);
        }
        simulator.settle((Lanes{1} << lanes) - 1);
        simulator.clock();
    }
    return {simulator.toggles().begin(), simulator.toggles().end()};
}

GateEnergy total_of(const std::string& liberty) {
    const CellLibrary library(liberty, "three.lib");
    const Netlist netlist = read_netlist(kToggler, library);
    std::vector<double> toggles = toggles_of(netlist, 1);
    toggles[kClock] = 12;
    GateEnergy total;
    for (const GateEnergy& gate : weigh_toggles(netlist, library.volts(), toggles)) {
        total.switching_pj += gate.switching_pj;
        total.internal_pj += gate.internal_pj;
    }
    return total;
}

TEST(Weighing, CountsTheTogglesOfEachCountedLane) {
    const CellLibrary library(three_cells(), "three.lib");
    const std::vector<double> toggles = toggles_of(read_netlist(kToggler, library), 3);
    // q is 0 1 0 1 0 1, and n is 1 0 1 0 1 1.
    EXPECT_EQ(toggles[kA], 3 * 2);
    EXPECT_EQ(toggles[kQ], 3 * 5);
    EXPECT_EQ(toggles[kY], 3 * 5);
    EXPECT_EQ(toggles[kN], 3 * 4);
}

TEST(Weighing, AgreesWithAHandCalculation) {
    // At 2 V a toggle takes 2 fJ for each fF. The nets a, q, n and the clock have 2, 4, 4 and 5 fF.
    const double switching_fj = 2 * (2 * 2 + 5 * 4 + 4 * 4 + 12 * 5);
    // Into 4 fF, the NAND's edges take 18 and 6 fJ after A, and 28 and 8 after B. A toggles twice
    // and B five times.
    const double nand_fj = 4 * (2 * 12 + 5 * 18) / 7.0;
    // The edges of q last 180 and 100 ps, and at their mean the unloaded inverter takes 18 fJ.
    const double inverter_fj = 5 * 18;
    const double flip_flop_fj = 4 * 3 + 12 * 7 + 5 * 50;
    const GateEnergy total = total_of(three_cells());
    EXPECT_NEAR(1000 * total.switching_pj, switching_fj, 1e-6);
    EXPECT_NEAR(1000 * total.internal_pj, nand_fj + inverter_fj + flip_flop_fj, 1e-6);
}

TEST(Weighing, TakesNoTransitionForSlowerThanItsTable) {
    const CellTable table{{0.1, 0.2}, {0, 1}, {1, 2, 3, 4}};
    EXPECT_DOUBLE_EQ(table.at(9, 0), 3);
    EXPECT_DOUBLE_EQ(table.at(0.15, 3), 5);
}

TEST(Weighing, FollowsTheLibrarysUnits) {
    const double plain = total_of(three_cells()).total_pj();
    EXPECT_NEAR(total_of(three_cells_with("(1, ff)", "(1, pF)")).total_pj(), 1000 * plain, 1e-6);
    EXPECT_NEAR(total_of(three_cells_with("\"1V\"", "\"100mV\"")).total_pj(), plain / 100, 1e-9);
    const CellLibrary library(three_cells_with("1nW", "10uW"), "three.lib");
    EXPECT_DOUBLE_EQ(library.cell("DFF").leakage_mw, 0.1);
    EXPECT_DOUBLE_EQ(library.cell("INV").leakage_mw, 0.01 * (1 + 5) / 2);
}

TEST(Liberty, ReadsAFileFromWindowsAlike) {
    EXPECT_EQ(total_of("\xef\xbb\xbf" + three_cells_with("\n", "\r\n")).total_pj(),
              total_of(three_cells()).total_pj());
}

TEST(Liberty, NamesWhatIsDamagedOrMissing) {
    const auto with = [](const char* old, const char* text) {
        return [=] { total_of(three_cells_with(old, text)); };
    };
    EXPECT_THAT(with("nom_voltage : 2;", ""), Refuses("three.lib:2", "nom_voltage is missing"));
    EXPECT_THAT(with("(1, ff)", "(1, kg)"), Refuses("capacitive_load_unit"));
    EXPECT_THAT(with("\"6, 6\"", "\"6\""), Refuses("three.lib:33", "1 value", "need 2"));
    EXPECT_THAT(with("\"6, 6\"", "\"6, six\""), Refuses("three.lib:33", "`six`"));
    EXPECT_THAT(with("\"100, 200\"", "\"200, 100\""), Refuses("index_1", "does not rise"));
    EXPECT_THAT(with("template (by_load)", "template (other)"), Refuses("no template"));
    EXPECT_THAT(with("capacitance : 3;", ""), Refuses("three.lib:26", "capacitance is missing"));
    EXPECT_THAT(with("!(A B)", "!(A B"), Refuses("no Boolean function"));
    EXPECT_THAT(with("!(A B)", "!(A C)"), Refuses("the pin C"));
    EXPECT_THAT(with("internal_power", "other"), Refuses("no cell has an internal_power table"));
    EXPECT_THAT(with(" power (by_slew_and_load)", " other (by_slew_and_load)"),
                Refuses("the cell INV has no internal_power table"));
}

TEST(Liberty, RefusesAFileThatIsCutAnywhere) {
    const std::string whole = three_cells();
    for (std::size_t length = 0; length < whole.rfind('}'); length += 7) {
        EXPECT_THAT([&] { CellLibrary(whole.substr(0, length), "three.lib"); },
                    Refuses("three.lib"));
    }
}

}  // namespace
}  // namespace cubenoc::test
