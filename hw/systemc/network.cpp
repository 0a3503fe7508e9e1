#include <cubenoc/network.hpp>

#include <utility>

#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "hw/systemc/core_channels.hpp"

namespace cubenoc {

Network::Network(const sc_core::sc_module_name& name, Design design, const sc_core::sc_time& period,
                 unsigned threads)
    : sc_module(name),
      fabric_(std::move(design), threads),
      channels_(std::make_unique<CoreChannels>(fabric_, [this] { wake(); })),
      period_(period) {
    if (period == sc_core::SC_ZERO_TIME) {
        refuse("the clock period of {} is less than the simulation's time resolution",
               this->name());
    }
    SC_METHOD(tick);
    sensitive << edge_;
    dont_initialize();
    fabric_.on_wake([this] { wake(); });
    wake();
}

Network::~Network() = default;

CoreInterface& Network::core(CoreId core, unsigned queue_messages) {
    return channels_->open(core, queue_messages);
}

void Network::reset() {
    fabric_.reset();
    origin_ = sc_core::sc_time_stamp();
    edge_.cancel();
    wake();
}

void Network::wake() {
    if (stepping_) {
        return;
    }
    const Cycle next_edge = ceil_div((sc_core::sc_time_stamp() - origin_).value(), period_.value());
    if (fabric_.idle()) {
        fabric_.skip_to(next_edge);
    } else if (next_edge > fabric_.now()) {
        // It was stopped with flits under way, and so was its clock.
        origin_ += sc_core::sc_time::from_value((next_edge - fabric_.now()) * period_.value());
    }
    schedule(fabric_.now());
}

// A pending notification gives way only to an earlier one.
void Network::schedule(Cycle cycle) {
    Cycle ticks = 0;
    if (__builtin_mul_overflow(cycle, period_.value(), &ticks) ||
        __builtin_add_overflow(ticks, origin_.value(), &ticks)) {
        refuse("cycle {} is past the end of SystemC's time at a clock period of {}", cycle,
               period_.to_string());
    }
    next_cycle_ = cycle;
    edge_.notify(sc_core::sc_time::from_value(ticks - sc_core::sc_time_stamp().value()));
}

void Network::tick() {
    Cycle next = kNever;
    try {
        stepping_ = true;
        fabric_.skip_to(next_cycle_);
        next = fabric_.step();
        stepping_ = false;
        if (next != kNever) {
            schedule(next);
            return;
        }
    } catch (...) {
        stepping_ = false;
        if (!owns_kernel_) {
            throw;
        }
        failure_ = std::current_exception();
    }
    finished_.notify(sc_core::SC_ZERO_TIME);
    if (owns_kernel_) {
        sc_core::sc_pause();
    }
}

void Network::run() {
    wake();
    owns_kernel_ = true;
    sc_core::sc_start();
    owns_kernel_ = false;
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
}

}  // namespace cubenoc
