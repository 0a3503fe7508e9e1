// What the nodes of one of BookSim's classes send, and when: packet sizes, replies and the rate.
#include <algorithm>
#include <cmath>

#include "io/typed.hpp"
#include "testbench/config/booksim_translation.hpp"

namespace cubenoc {
namespace {

struct BookSimPackets {
    /// What one packet puts into the network, with its reply.
    double mean_flits = 0;
    /// By this BookSim divides a rate that is given in flits.
    double rate_flits = 0;
};

void put_mix(BookSimTranslation& from, const std::vector<std::string>& kinds,
             std::string_view source) {
    from.put("traffic.mix", fmt::format("[{}]", fmt::join(kinds, ",")), source);
}

BookSimPackets put_sizes(BookSimTranslation& from) {
    const std::vector<std::int64_t> sizes = from.integers("packet_size", from.own("packet_size"));
    if (std::ranges::min(sizes) < 1) {
        from.fail("packet_size", "a packet has at least one flit");
    }
    if (sizes.size() == 1) {
        from.put("traffic.packet_flits", sizes.front(), "packet_size");
        return {static_cast<double>(sizes.front()), static_cast<double>(sizes.front())};
    }
    std::vector<std::int64_t> weights =
        from.integers("packet_size_rate", from.own("packet_size_rate"));
    weights.resize(sizes.size(), weights.back());
    if (std::ranges::min(weights) < 0 || std::ranges::max(weights) == 0) {
        from.fail("packet_size_rate", "no rate may be negative, and one must be above 0");
    }
    std::vector<std::string> kinds;
    double flits = 0;
    double packets = 0;
    for (std::size_t kind = 0; kind < sizes.size(); ++kind) {
        kinds.push_back(fmt::format("flits={} weight={}", sizes[kind], weights[kind]));
        flits += static_cast<double>(sizes[kind]) * static_cast<double>(weights[kind]);
        packets += static_cast<double>(weights[kind]);
    }
    put_mix(from, kinds, "packet_size");
    return {flits / packets, flits / packets};
}

BookSimPackets put_exchanges(BookSimTranslation& from, const BookSimVnets& vnets, double writes) {
    std::vector<std::string> kinds;
    BookSimPackets packets;
    std::int64_t all_flits = 0;
    for (const std::size_t request : {0, 2}) {
        const std::int64_t there = from.count(fmt::format("{}_size", kBookSimPacketKinds[request]));
        const std::int64_t back =
            from.count(fmt::format("{}_size", kBookSimPacketKinds[request + 1]));
        const double share = request == 0 ? 1 - writes : writes;
        if (there == 0 || back == 0) {
            from.fail(fmt::format("{}_size", kBookSimPacketKinds[request + (there == 0 ? 0 : 1)]),
                      "a packet has at least one flit");
        }
        if (share > 0) {
            kinds.push_back(
                fmt::format("flits={} weight={:.12g} vnet={} reply_flits={} reply_vnet={}", there,
                            share, vnets.of_kind[request], back, vnets.of_kind[request + 1]));
        }
        packets.mean_flits += share * static_cast<double>(there + back);
        all_flits += there + back;
    }
    put_mix(from, kinds, "use_read_write");
    // BookSim takes half the sum of the four sizes, rounded down, whatever the share of writes.
    packets.rate_flits = std::floor(static_cast<double>(all_flits) / 2);
    return packets;
}

/// Two of alpha (off to on), beta (on to off) and r1 (the rate while on) fix the third.
void put_on_off(BookSimTranslation& from, double packet_rate) {
    std::vector<double> values{from.number("burst_alpha"), from.number("burst_beta"),
                               from.number("burst_r1")};
    const std::vector<std::string> given =
        from.arguments("injection_process", "on_off({0.01,0.04,-1})");
    for (std::size_t i = 0; i < std::min(given.size(), values.size()); ++i) {
        values[i] = typed::real(given[i]).value_or(0);
    }
    if (std::ranges::count_if(values, [](double value) { return value < 0; }) != 1 ||
        std::ranges::count(values, 0) != 0) {
        from.fail("injection_process",
                  "two of burst_alpha, burst_beta and burst_r1 must be positive, "
                  "and the third negative");
    }
    const double off_to_on_time = (values[2] - packet_rate) / packet_rate;
    const double alpha = values[0] < 0 ? values[1] / off_to_on_time : values[0];
    const double beta = values[1] < 0 ? values[0] * off_to_on_time : values[1];
    from.put("traffic.injection", "onoff", "injection_process");
    from.put("traffic.on_cycles", 1 / beta, "injection_process");
    from.put("traffic.off_cycles", 1 / alpha, "injection_process");
}

void put_load(BookSimTranslation& from, const BookSimPackets& packets) {
    const double rate = from.number("injection_rate");
    const double load = rate * (from.count("injection_rate_uses_flits") != 0
                                    ? packets.mean_flits / packets.rate_flits
                                    : packets.mean_flits);
    const bool too_much = load > 1 && load <= packets.mean_flits;
    if (too_much) {
        from.warn("injection_rate",
                  fmt::format("it is {:.6g} flits a cycle, and a port takes 1", load),
                  "The load is 1, so lower the rate for a figure below saturation");
    }
    // Twelve digits make 0.005 packets of 20 flits exactly 0.1.
    from.put("traffic.load", fmt::format("{:.12g}", too_much ? 1 : load), "injection_rate");
    if (from.choice("injection_process", {"bernoulli", "on_off"}) == "on_off") {
        put_on_off(from, load / packets.mean_flits);
    }
}

/// In BookSim a node's batch counts the packets of all classes, and the replies that it sends.
void put_batch(BookSimTranslation& from, unsigned sharers) {
    from.put("traffic.packets",
             std::max<std::int64_t>(from.count("batch_size") / sharers, sharers > 1 ? 1 : 0),
             "batch_size");
    // BookSim dates a core's packets one cycle apart, however long they are.
    from.derive("traffic.packet_interval_cycles", 1, "sim_type");
    if (sharers > 1) {
        from.approximate("batch_size",
                         "each class and its replies have an equal share of the batch");
    }
    if (from.count("batch_count") != 1) {
        from.approximate("batch_count", "one batch is sent");
    }
    if (from.number("max_outstanding_requests") > 0) {
        from.approximate("max_outstanding_requests", "sources do not wait for replies");
    }
}

}  // namespace

void translate_sources(BookSimTranslation& from, const BookSimVnets& vnets, unsigned number,
                       unsigned classes) {
    const bool batch = from.choice("sim_type", {"latency", "throughput", "batch"}) == "batch";
    const bool replies = from.count("use_read_write") != 0;
    const BookSimPackets packets =
        replies ? put_exchanges(from, vnets, std::clamp(from.number("write_fraction"), 0.0, 1.0))
                : put_sizes(from);
    if (vnets.of_class[number] != 0) {
        from.put("traffic.vnet", vnets.of_class[number], "classes");
    }
    if (batch) {
        put_batch(from, classes * (replies ? 2 : 1));
    } else {
        put_load(from, packets);
    }
}

}  // namespace cubenoc
