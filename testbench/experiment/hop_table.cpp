#include "testbench/experiment/hop_table.hpp"

#include "hw/design/port_vcs.hpp"
#include "hw/kernel/datapath.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

const TableFormat kHopsTable{
    "hops.csv",
    {"src_core", "dst_core", "message", "offset", "workload", "hop", "router", "cycle", "in_port",
     "in_vc", "out_cycle", "out_port", "out_vc"}};

}  // namespace

HopTable::HopTable(const std::filesystem::path& folder, const Bench& bench)
    : table_(folder, kHopsTable), bench_(bench), topology_(*bench.fabric.design().topology) {
    const auto is_head = [vcs = unicast_vcs(bench.fabric.design().router)](const FlitPins& flit) {
        return flit.valid && flit.header.head && flit.vc < vcs;
    };
    for (std::uint32_t number = 0; number < topology_.routers(); ++number) {
        const RouterId router{number};
        bench.fabric.datapath().probe(router,
                                      [this, router, is_head](Cycle now, auto in, auto out) {
                                          for (unsigned port = 0; port < in.size(); ++port) {
                                              if (is_head(in[port].flit)) {
                                                  enter({router, port}, in[port].flit, now);
                                              }
                                          }
                                          for (unsigned port = 0; port < out.size(); ++port) {
                                              if (is_head(out[port].flit)) {
                                                  leave({router, port}, out[port].flit, now);
                                              }
                                          }
                                      });
    }
}

void HopTable::on_sent(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    workloads_[{message.source, message.id}] =
        &bench_.workloads.list[bench_.monitor.latency().workload_of(message)];
}

void HopTable::on_delivered(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    workloads_.erase({message.source, message.id});
}

void HopTable::enter(PortId input, const FlitPins& head, Cycle now) {
    const Header& header = head.header;
    const auto [entry, fresh] =
        packets_.try_emplace({header.source, header.message, header.offset});
    Packet& packet = entry->second;
    if (fresh) {
        const auto sent = workloads_.find({header.source, header.message});
        packet.workload = sent == workloads_.end() ? nullptr : sent->second;
        packet.destination = endpoint_at(topology_, header.destination, header.core);
    }
    packet.input = input;
    packet.vc = head.vc;
    packet.cycle = now;
}

void HopTable::begin_row(const PacketId& id, const Packet& packet) {
    const auto [source, message, offset] = id;
    const PortId input = packet.input.value();
    table_->cell(index(source)).cell(index(packet.destination)).cell(message).cell(offset);
    table_->cell(packet.workload == nullptr ? "" : packet.workload->name).cell(packet.hop);
    table_->cell(index(input.router)).cell(packet.cycle).cell(input.port).cell(packet.vc);
}

void HopTable::leave(PortId output, const FlitPins& head, Cycle now) {
    const auto entry = packets_.find({head.header.source, head.header.message, head.header.offset});
    // A faulty router may send what it never got. The checkers report that.
    if (entry == packets_.end() || !entry->second.input) {
        return;
    }
    Packet& packet = entry->second;
    begin_row(entry->first, packet);
    table_->row(now, output.port, unsigned{head.vc});
    packet.input.reset();
    ++packet.hop;
    if (!topology_.peer(output)) {
        packets_.erase(entry);
    }
}

void HopTable::commit() {
    for (const auto& [id, packet] : packets_) {
        if (packet.input) {
            begin_row(id, packet);
            table_->row("", "", "");
        }
    }
    table_.commit();
}

}  // namespace cubenoc
