// An initiator on a plain tlm_utils socket, which runs a script of blocking and non-blocking
// accesses and notes how each ended.
#pragma once

#include "tests/tlm/memory.hpp"

#include <tlm_utils/simple_initiator_socket.h>

#include <functional>

namespace cubenoc::test {

struct Access : Payload {
    std::vector<unsigned char> data;
    std::vector<unsigned char> enables;
    sc_core::sc_time began, accepted, ended;
    bool done = false;
    unsigned freed = 0;
};

class Master : public sc_core::sc_module, tlm::tlm_mm_interface {
public:
    tlm_utils::simple_initiator_socket<Master> socket{"socket"};
    std::function<void()> script = [] {};
    std::deque<Access> accesses;
    /// In the order of their responses.
    std::vector<Access*> answered;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> invalidated;
    /// It takes a response after a random time up to this, in each of the three ways.
    unsigned hesitation_ns = 0;

    explicit Master(const sc_core::sc_module_name& name) : sc_module(name) {
        socket.register_nb_transport_bw(this, &Master::backward);
        socket.register_invalidate_direct_mem_ptr(this, &Master::invalidate);
        SC_THREAD(run);
        SC_METHOD(end_response);
        sensitive << respond_;
        dont_initialize();
    }

    Access& make(tlm::tlm_command command, std::uint64_t address, unsigned bytes) {
        Access& access = accesses.emplace_back();
        access.data.assign(bytes, 0xa5);
        access.set_command(command);
        access.set_address(address);
        access.set_data_ptr(access.data.data());
        access.set_data_length(bytes);
        access.set_streaming_width(bytes);
        return access;
    }

    Access& block(Access& access, sc_core::sc_time delay = {}) {
        access.began = sc_core::sc_time_stamp() + delay;
        socket->b_transport(access, delay);
        finish(access, delay);
        wait(delay);
        return access;
    }

    /// Returns at END_REQ.
    Access& post(Access& access, sc_core::sc_time delay = {}) {
        access.set_mm(this);
        access.acquire();
        access.began = sc_core::sc_time_stamp() + delay;
        requesting_ = &access;
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        socket->nb_transport_fw(access, phase, delay);
        while (requesting_ != nullptr) {
            wait(changed_);
        }
        access.accepted = sc_core::sc_time_stamp();
        return access;
    }

    Access& await(Access& access) {
        while (!access.done) {
            wait(changed_);
        }
        return access;
    }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Master;

    void run() { std::exchange(script, {})(); }
    void free(Payload* payload) override { ++static_cast<Access*>(payload)->freed; }
    void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) {
        invalidated.emplace_back(first, last);
    }

    void finish(Access& access, const sc_core::sc_time& delay) {
        access.ended = sc_core::sc_time_stamp() + delay;
        access.done = true;
        answered.push_back(&access);
    }

    tlm::tlm_sync_enum backward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
        requesting_ = requesting_ == &payload ? nullptr : requesting_;
        changed_.notify(delay);
        if (phase == tlm::END_REQ) {
            return tlm::TLM_ACCEPTED;
        }
        finish(static_cast<Access&>(payload), delay);
        const sc_core::sc_time pause = ns(random_.below(hesitation_ns + 1));
        const unsigned way = random_.below(3);
        if (way == 0) {
            responding_ = &payload;
            respond_.notify(delay + pause);
            return tlm::TLM_ACCEPTED;
        }
        payload.release();
        delay += pause;
        phase = tlm::END_RESP;
        return way == 1 ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
    }

    void end_response() {
        tlm::tlm_phase phase = tlm::END_RESP;
        sc_core::sc_time delay;
        socket->nb_transport_fw(*responding_, phase, delay);
        responding_->release();
    }

    Random random_{11};
    Payload* requesting_ = nullptr;
    Payload* responding_ = nullptr;
    sc_core::sc_event changed_;
    sc_core::sc_event respond_;
};

}  // namespace cubenoc::test
