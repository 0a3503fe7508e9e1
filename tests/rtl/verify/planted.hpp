// The example routers with bugs planted in them. One copy holds all bugs of a router, and its pin
// `bug` chooses one, so that they share a build.
#pragma once

#include <fmt/core.h>

#include "tests/rtl/verify/ready_example.hpp"

namespace cubenoc::test {

struct Planted {
    std::string name;
    std::string file;
    std::string right;
    /// In it, BUG is true where this bug is chosen, and TICKS counts the cycles since the reset.
    std::string wrong;
    /// A part of the message with which `verify` fails.
    std::string symptom;
};

inline void PrintTo(const Planted& bug, std::ostream* stream) { *stream << bug.name; }

inline const std::string kReadyRouter = "examples/ready_router/ready_router.sv";
inline const std::string kReadySwitch = "examples/ready_router/ready_switch.sv";
inline const std::string kCreditRouter = "examples/own_router/priority_router.sv";

inline const std::vector<Planted> kPlanted{
    {"FlipsABit", kReadyRouter, "= queued_flit[",
     "= (BUG && TICKS % 512 == 300 ? 34'h20000 : '0) ^ queued_flit[", "differs in bit 17"},
    {"TakesAFlitWithoutRoom", kReadyRouter, "= has_room[p]", "= BUG && p == 2 || has_room[p]",
     "is due"},
    {"SendsAFlitTwice", kReadyRouter, "sent[p] =", "sent[p] = !(BUG && TICKS % 256 == 77) &&",
     "(rule 5)"},
    {"IgnoresReady", kReadyRouter, "out_ready[p*V+v]", "(out_ready[p*V+v] || BUG && p == 4)",
     "is due"},
    {"IsNeverReadyAgain", "examples/ready_router/ready_fifo.sv",
     "in_ready =", "in_ready = !(BUG && DEPTH == 4 && TICKS > 200) &&", "it has taken no flit"},
    {"LosesShortPackets", kReadySwitch, "(in_valid[p])",
     "(in_valid[p] && !(BUG && &in_flit[p*FLIT_BITS+TAIL+:2] && TICKS % 64 == 5))",
     "seems to be lost"},
    {"FreesItsOutputEarly", kReadySwitch, "held <= !flit[TAIL]",
     "held <= !flit[TAIL] && !(BUG && p == 3 && !flit[HEAD])", "(rule 3)"},
    {"NeverFreesItsOutput", kReadySwitch,
     "if (taking[p]) held <=", "if (taking[p]) held <= BUG && p == 3 ||", "root of a hang"},
    {"Wedges", kReadySwitch, "request[i] =", "request[i] = !(BUG && i == 1 && TICKS > 300) &&",
     "root of a hang"},
    {"TakesIllegalTurns", kReadySwitch,
     "route =", "route = BUG && y != my_y && front[p*FLIT_BITS+8] ? (y < my_y ? SOUTH : NORTH) :",
     "router.routing allows only"},
    {"SendsPacketsRound", kReadySwitch, "route =",
     "route = BUG && x == 3 && y == 2 && p == 0 ? WEST : BUG && x == 1 && y == 1 ? NORTH :",
     "router.routing allows only"},
    {"EjectsOthersPackets", kReadySwitch,
     "route =", "route = BUG && x == 3 && y == 3 ? LOCAL :", "is ejected here"},
    {"LacksTheResetOfALock", kReadySwitch, "held <= 1'b0", "held <= BUG && held", ""},
    {"LacksTheResetOfAnArbiter", "examples/ready_router/ready_arbiter.sv", "last <= '0",
     "last <= BUG && N == 5 ? last : '0", "lacks a reset"},

    {"ForgetsMostCredits", kCreditRouter, "(credit_valid_i[p]",
     "(credit_valid_i[p] && !(BUG && TICKS > 200 && unused_credits[credit_vc_i[p]*4+:4] >= 2)",
     "using its last"},
    {"ForgetsAllCredits", kCreditRouter, "(credit_valid_i[p]",
     "(credit_valid_i[p] && !(BUG && p == 0 && send[p])", "forgotten"},
    {"ForgetsOneCredit", kCreditRouter, "(credit_valid_i[p]",
     "(credit_valid_i[p] && !(BUG && p == 4 && unused_credits[credit_vc_i[p]*4+:4] == 7)",
     "its last 1 credit."},
    {"KeepsACredit", kCreditRouter, "rst_ni && won", "rst_ni && won && !(BUG && TICKS == 400)",
     "a credit is missing"},
    {"WedgesAVc", kCreditRouter,
     "ready[v] =", "ready[v] = !(BUG && p == 1 && v == 1 && TICKS > 300) &&", "root of a hang"},
    {"ReturnsPackets", kCreditRouter, ".push_tag_i  (",
     ".push_tag_i  (BUG && flit_header_i[p*HEADER_BITS+DESTINATION_LSB+:4] == 7 ? 3'd1 : ",
     "router.routing allows only"},
};

class PlantedTest : public ReadyTest {
protected:
    PlantedTest() {
        add_choice(kReadyRouter, "clk", "reset", "my_x == 1 && my_y == 1");
        add_choice(kCreditRouter, "clk_i", "!rst_ni", "address_i == 5");
        for (std::size_t number = 0; number < kPlanted.size(); ++number) {
            const Planted& bug = kPlanted[number];
            const std::string top = bug.file == kCreditRouter ? "priority_router" : "ready_router";
            edit(bug.file, bug.right,
                 with_all(
                     with_all(bug.wrong, "BUG", fmt::format("({}.chosen == {})", top, number + 1)),
                     "TICKS", top + ".ticks"));
        }
    }

    /// The settings under which router 5 has that bug or, with `everywhere`, all routers have it.
    std::string choose(const std::string& name, bool everywhere = false) const {
        const auto bug = std::ranges::find(kPlanted, name, &Planted::name);
        const auto pin = fmt::format("bug={}", bug - kPlanted.begin() + 1 + (everywhere ? 128 : 0));
        if (bug->file == kCreditRouter) {
            return " topology.kind=mesh topology.k=4 router.vcs=2 cosim.top=priority_router "
                   "cosim.sources=examples/own_router/router.f cosim.pins=" +
                   pin + " ";
        }
        edit("examples/ready_router/router.toml", "\"clk=", '"' + pin + "\", \"clk=");
        return kAsRouters;
    }

private:
    static std::string with_all(std::string text, const std::string& word,
                                const std::string& value) {
        for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
            text.replace(at, word.size(), value);
        }
        return text;
    }

    void add_choice(const std::string& file, const char* clock, const char* reset,
                    const char* here) const {
        edit(file, ") (\n", ") (\n    input logic [7:0] bug,\n");
        edit(file, "\n);\n",
             fmt::format("\n);\n  int ticks;\n  wire [6:0] chosen = bug[7] || {} ? bug[6:0] : '0;\n"
                         "  always @(posedge {}) ticks <= {} ? 0 : ticks + 1;\n",
                         here, clock, reset));
    }
};

}  // namespace cubenoc::test
