#include "tlm/peers.hpp"

#include <algorithm>

namespace cubenoc {

Peers::Peers(const InterconnectParameters& parameters, ZeroLoad& zero_load)
    : map_(parameters.map, parameters.design.topology->cores()),
      zero_load_(zero_load),
      dmi_(parameters.dmi.value_or(parameters.timing == Timing::loosely_timed)),
      dmi_access_bytes_(parameters.dmi_access_bytes),
      initiators_(parameters.design.topology->cores()),
      targets_(initiators_.size()) {}

void Peers::connect(CoreId core, Initiator& initiator, Target& target) {
    initiators_[index(core)] = &initiator;
    targets_[index(core)] = &target;
}

const Region* Peers::decode(const tlm::tlm_generic_payload& payload) const {
    // A streaming access goes over its first `width` addresses again and again.
    const unsigned width = payload.get_streaming_width();
    const unsigned length = payload.get_data_length();
    const Region* const region =
        map_.find(payload.get_address(), width == 0 ? length : std::min(width, length));
    return region != nullptr && target(region->core).size() > 0 ? region : nullptr;
}

void Peers::hand_back(tlm::tlm_generic_payload& payload, std::uint64_t address) const {
    payload.set_address(address);
    payload.set_dmi_allowed(dmi_ && payload.is_dmi_allowed());
}

unsigned Peers::debug(tlm::tlm_generic_payload& payload) const {
    const std::uint64_t address = payload.get_address();
    const Region* const region = map_.find(address);
    if (region == nullptr || target(region->core).size() == 0) {
        return 0;
    }
    const unsigned length = payload.get_data_length();
    const std::uint64_t offset = address - region->base;
    payload.set_address(offset);
    payload.set_data_length(std::min<std::uint64_t>(length, region->bytes - offset));
    const unsigned done = target(region->core)->transport_dbg(payload);
    payload.set_address(address);
    payload.set_data_length(length);
    return done;
}

bool Peers::get_pointer(CoreId from, tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) const {
    const auto deny = [&dmi](std::uint64_t first, std::uint64_t last) {
        dmi.init();
        dmi.allow_read_write();
        dmi.set_start_address(first);
        dmi.set_end_address(last);
        return false;
    };
    if (!dmi_) {
        return deny(0, ~std::uint64_t{0});
    }
    const std::uint64_t address = payload.get_address();
    const Region* const region = map_.find(address);
    if (region == nullptr) {
        const AddressMap::Gap gap = map_.gap_at(address);
        return deny(gap.first, gap.last);
    }
    if (target(region->core).size() == 0) {
        return deny(region->base, last_address(*region));
    }

    payload.set_address(address - region->base);
    const bool granted = target(region->core)->get_direct_mem_ptr(payload, dmi);
    payload.set_address(address);
    dmi.set_start_address(region->base + dmi.get_start_address());
    dmi.set_end_address(region->base +
                        std::min<std::uint64_t>(dmi.get_end_address(), region->bytes - 1));

    const Journey journey{from, region->core};
    dmi.set_read_latency(dmi.get_read_latency() + dmi_latency(journey, tlm::TLM_READ_COMMAND));
    dmi.set_write_latency(dmi.get_write_latency() + dmi_latency(journey, tlm::TLM_WRITE_COMMAND));
    return granted;
}

sc_core::sc_time Peers::dmi_latency(const Journey& journey, tlm::tlm_command command) const {
    tlm::tlm_generic_payload access;
    access.set_command(command);
    access.set_data_length(dmi_access_bytes_);
    access.set_response_status(tlm::TLM_OK_RESPONSE);
    sc_core::sc_time time;
    for (const Leg leg : {Leg::request, Leg::response}) {
        const std::uint64_t bytes = dmi_access_bytes_ == 0 ? 0 : message_bytes(access, leg);
        time = zero_load_.arrival(journey, leg, bytes, time);
    }
    return dmi_access_bytes_ == 0 ? time : time / dmi_access_bytes_;
}

void Peers::invalidate(CoreId by, std::uint64_t first, std::uint64_t last) const {
    for (const Region& region : map_.regions()) {
        if (!dmi_ || region.core != by || first >= region.bytes) {
            continue;
        }
        for (Initiator* const initiator : initiators_) {
            if (initiator->size() > 0) {
                (*initiator)
                    ->invalidate_direct_mem_ptr(region.base + first,
                                                region.base + std::min(last, region.bytes - 1));
            }
        }
    }
}

}  // namespace cubenoc
