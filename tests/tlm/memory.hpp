// A memory on a plain tlm_utils socket, which answers in each way that the base protocol allows.
#pragma once

#include <cubenoc/random.hpp>

#include "tests/tlm/checker.hpp"

#include <tlm_utils/simple_target_socket.h>

#include <deque>

namespace cubenoc::test {

inline sc_core::sc_time ns(double count) { return {count, sc_core::SC_NS}; }

/// What a flat memory does with a payload whose address is `address` there.
inline void access(std::vector<unsigned char>& bytes, std::uint64_t address, const Payload& payload,
                   unsigned char* data) {
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
        const unsigned char* const enables = payload.get_byte_enable_ptr();
        if (enables != nullptr && enables[i % payload.get_byte_enable_length()] == 0) {
            continue;
        }
        unsigned char& cell = bytes.at(address + i % payload.get_streaming_width());
        if (payload.is_write()) {
            cell = data[i];
        } else {
            data[i] = cell;
        }
    }
}

struct Stamp : tlm::tlm_extension<Stamp> {
    unsigned visits = 0;
    tlm_extension_base* clone() const override { return new Stamp(*this); }
    void copy_from(const tlm_extension_base& /*other*/) override {}
};

class Memory : public sc_core::sc_module {
public:
    enum class Style {
        /// Only b_transport: one annotates its delay, and one waits.
        annotating,
        waiting,
        /// Only nb_transport: TLM_COMPLETED at once; END_REQ on the return path; all four phases.
        completing,
        updating,
        four_phase,
        /// No END_REQ while its earlier response has not been taken.
        holding
    };
    static constexpr unsigned kStyles = 6;

    tlm_utils::simple_target_socket<Memory> socket{"socket"};
    std::vector<unsigned char> bytes;
    /// Each answer takes this long, and a random time up to `jitter_ns` more.
    sc_core::sc_time service;
    unsigned jitter_ns = 0;

    Memory(const sc_core::sc_module_name& name, Style style, std::size_t size)
        : sc_module(name), bytes(size), style_(style) {
        if (style == Style::annotating || style == Style::waiting) {
            socket.register_b_transport(this, &Memory::blocking);
        } else {
            socket.register_nb_transport_fw(this, &Memory::forward);
        }
        socket.register_transport_dbg(this, &Memory::debug);
        socket.register_get_direct_mem_ptr(this, &Memory::pointer);
        SC_THREAD(accept);
        SC_THREAD(answer);
    }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Memory;

    sc_core::sc_time pause() {
        return service + ns(jitter_ns == 0 ? 0 : random_.below(10 * jitter_ns) / 10.0);
    }

    void execute(Payload& payload) {
        if (auto* stamp = payload.get_extension<Stamp>()) {
            ++stamp->visits;
        }
        if (payload.get_address() >= bytes.size()) {
            payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
            return;
        }
        access(bytes, payload.get_address(), payload, payload.get_data_ptr());
        payload.set_dmi_allowed(true);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    void blocking(Payload& payload, sc_core::sc_time& delay) {
        if (style_ == Style::waiting) {
            wait(std::exchange(delay, {}) + pause());
        } else {
            delay += pause();
        }
        execute(payload);
    }

    tlm::tlm_sync_enum forward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
        if (phase == tlm::END_RESP) {
            response_taken_.notify(delay);
            return tlm::TLM_COMPLETED;
        }
        if (style_ == Style::completing) {
            execute(payload);
            delay += pause();
            return tlm::TLM_COMPLETED;
        }
        const sc_core::sc_time due = sc_core::sc_time_stamp() + delay;
        changed_.notify(sc_core::SC_ZERO_TIME);
        if (style_ == Style::updating) {
            accepted_.emplace_back(&payload, due);
            phase = tlm::END_REQ;
            return tlm::TLM_UPDATED;
        }
        requests_.emplace_back(&payload, due);
        return tlm::TLM_ACCEPTED;
    }

    using Queue = std::deque<std::pair<Payload*, sc_core::sc_time>>;

    Payload& next_of(const Queue& queue) {
        while (queue.empty()) {
            wait(changed_);
        }
        wait(std::max(queue.front().second, sc_core::sc_time_stamp()) - sc_core::sc_time_stamp());
        return *queue.front().first;
    }

    void accept() {
        for (;;) {
            Payload& payload = next_of(requests_);
            while (style_ == Style::holding && !accepted_.empty()) {
                wait(changed_);
            }
            requests_.pop_front();
            accepted_.emplace_back(&payload, sc_core::sc_time_stamp());
            changed_.notify(sc_core::SC_ZERO_TIME);
            tlm::tlm_phase phase = tlm::END_REQ;
            sc_core::sc_time delay;
            socket->nb_transport_bw(payload, phase, delay);
        }
    }

    void answer() {
        for (;;) {
            Payload& payload = next_of(accepted_);
            wait(pause());
            execute(payload);
            tlm::tlm_phase phase = tlm::BEGIN_RESP;
            sc_core::sc_time delay;
            if (socket->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED) {
                wait(response_taken_);
            }
            accepted_.pop_front();
            changed_.notify(sc_core::SC_ZERO_TIME);
        }
    }

    unsigned debug(Payload& payload) {
        std::copy_n(&bytes.at(payload.get_address()), payload.get_data_length(),
                    payload.get_data_ptr());
        return payload.get_data_length();
    }

    bool pointer(Payload& /*payload*/, tlm::tlm_dmi& dmi) {
        dmi.set_dmi_ptr(bytes.data());
        dmi.set_end_address(bytes.size() - 1);
        dmi.allow_read_write();
        return true;
    }

    Style style_;
    Random random_{7};
    Queue requests_;
    Queue accepted_;
    sc_core::sc_event changed_;
    sc_core::sc_event response_taken_;
};

}  // namespace cubenoc::test
