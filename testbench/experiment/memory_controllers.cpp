#include "testbench/experiment/memory_controllers.hpp"

#include "traffic/collectives/bound.hpp"

namespace cubenoc {

MemoryControllers::MemoryControllers(const Workloads& workloads, bool recorded)
    : cores_(workloads.design.topology->cores()),
      by_number_(workloads.design.topology->memories()),
      recorded_(recorded) {
    for (const Workload& workload : workloads.list) {
        const auto* const requests = std::get_if<MemoryWorkload>(&workload.traffic);
        if (requests == nullptr) {
            continue;
        }
        const ControllerParameters& parameters = requests->controller;
        // A whole queue of this workload's requests may be served before another network's turn.
        patience_cycles_ += whole_cycles(parameters.service_cycles(requests->traffic.bytes) *
                                         (parameters.queue_requests + 1));
        const Memory& memory = requests->memory;
        std::vector<MemoryController>& controllers = by_memory_[memory.name];
        controllers.reserve(memory.routers.size());
        while (controllers.size() < memory.routers.size()) {
            const auto number = static_cast<std::uint32_t>(memory.first + controllers.size());
            by_number_[number] = &controllers.emplace_back(CoreId{cores_ + number}, parameters);
        }
    }
}

SinkStall MemoryControllers::stalls(SinkStall cores) {
    return [this, cores = std::move(cores)](CoreId endpoint, unsigned vnet, Cycle now) {
        if (index(endpoint) < cores_) {
            return cores && cores(endpoint, vnet, now);
        }
        const MemoryController* const controller = by_number_[index(endpoint) - cores_];
        const bool refuses = controller != nullptr && controller->refuses(vnet, now);
        if (refuses && recorded_) {
            refusals_.add(endpoint, vnet, now, now + 1);
        }
        return refuses;
    };
}

}  // namespace cubenoc
