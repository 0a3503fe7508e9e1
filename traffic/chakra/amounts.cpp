#include "traffic/chakra/amounts.hpp"

#include <cmath>

#include "traffic/schedule/dependencies.hpp"

namespace cubenoc::chakra {
namespace {

/// A rounding error above a whole number does not count.
double rounded_up(double amount) { return std::ceil(amount * (1 - 1e-14)); }

bool has_share_as_input(CollectiveKind kind) {
    return kind == CollectiveKind::allgather || kind == CollectiveKind::gather;
}

}  // namespace

bool is_timed_by_ops(const Node& node) {
    return node.type == NodeType::compute && node.duration_micros == 0 && node.num_ops > 0;
}

double busy_cycles(const Node& node, const Rates& rates) {
    if (is_timed_by_ops(node)) {
        return rounded_up(static_cast<double>(node.num_ops) / rates.ops_per_cycle * rates.scale);
    }
    const bool timed = node.type == NodeType::compute || node.type == NodeType::memory_load ||
                       node.type == NodeType::memory_store;
    const double nanoseconds = timed ? 1000 * static_cast<double>(node.duration_micros) : 0;
    return rounded_up(nanoseconds / rates.clock_period_ns * rates.scale);
}

double send_bytes(const Node& send, const Rates& rates) {
    return rounded_up(static_cast<double>(send.comm_size.value_or(0)) * rates.scale);
}

double call_bytes(const Call& call, const Rates& rates) {
    const double elements =
        rounded_up(static_cast<double>(call.comm_size) * rates.scale / kElementBytes);
    const double shares =
        has_share_as_input(call.kind) ? static_cast<double>(call.nodes.size()) : 1;
    return elements * kElementBytes * shares;
}

double buffer_bytes(const Program& program, const Rates& rates) {
    double bytes = 0;
    for (const Call& call : program.calls) {
        const bool one_buffer =
            call.kind == CollectiveKind::scatter || call.kind == CollectiveKind::gather;
        bytes +=
            call_bytes(call, rates) * (one_buffer ? 1 : static_cast<double>(call.nodes.size()));
    }
    return bytes;
}

void require_amounts_fit(const Program& program, const Rates& rates, unsigned flit_bytes) {
    const std::uint64_t most_bytes = std::min(kMaxBytes, std::uint64_t{kNoIndex} * flit_bytes);
    const auto at_most = [&](const Node& node, double amount, std::uint64_t limit,
                             std::string_view unit) {
        if (amount > static_cast<double>(limit)) {
            refuse_node(program.set, node,
                        "it comes to {:.0f} {}, and the limit is {}; lower traffic.scale", amount,
                        unit, limit);
        }
    };
    for (const Node& node : program.set.nodes) {
        at_most(node, busy_cycles(node, rates), kMaxStartCycle, "cycles");
        if (node.type == NodeType::send) {
            at_most(node, send_bytes(node, rates), most_bytes, "bytes");
        }
    }
    for (const Call& call : program.calls) {
        at_most(program.set.nodes[call.nodes.front()], call_bytes(call, rates), most_bytes,
                "bytes");
    }
}

}  // namespace cubenoc::chakra
