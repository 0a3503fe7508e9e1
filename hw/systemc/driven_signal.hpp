// A signal between two parts of the library's own making. To everyone else it is an sc_signal that
// can be read, traced and waited for. Its value lies in the pins of the part that reads it, and the
// PinOutputs of its driver update that, so a cycle never touches the signal's own memory.
#pragma once

#include <systemc>

namespace cubenoc {

/// What the driver of a signal keeps of its changes.
struct SignalChanges {
    /// Call it in the update phase, with the kernel's `change_stamp`.
    void note_if(bool changed, sc_dt::uint64 stamp) {
        last_stamp = changed ? stamp : last_stamp;
        if (event != nullptr && changed) {
            event->notify(sc_core::SC_ZERO_TIME);
        }
    }

    sc_dt::uint64 last_stamp = ~sc_dt::uint64{1};
    /// Null until someone asks for it.
    sc_core::sc_event* event = nullptr;
};

template <class Pins>
class DrivenSignal final : public sc_core::sc_signal<Pins> {
public:
    explicit DrivenSignal(const char* name) : sc_core::sc_signal<Pins>(name) {}

    /// Until then it is idle for good. Both outlive its use.
    void drive(const Pins& value, SignalChanges& changes) {
        value_ = &value;
        changes_ = &changes;
    }

    const Pins& read() const override { return *value_; }
    const Pins& get_data_ref() const override { return *value_; }
    bool event() const override {
        return changes_ != nullptr && this->simcontext()->event_occurred(changes_->last_stamp);
    }
    const sc_core::sc_event& value_changed_event() const override {
        const sc_core::sc_event& changed = sc_core::sc_signal<Pins>::value_changed_event();
        if (changes_ != nullptr) {
            changes_->event = this->m_change_event_p;
        }
        return changed;
    }
    void write(const Pins& /*pins*/) override {
        SC_REPORT_ERROR(sc_core::SC_ID_MORE_THAN_ONE_SIGNAL_DRIVER_, this->name());
    }
    void print(std::ostream& stream) const override { stream << *value_; }
    void dump(std::ostream& stream) const override { stream << this->name() << " = " << *value_; }

private:
    const Pins* value_ = &this->m_cur_val;
    SignalChanges* changes_ = nullptr;
};

}  // namespace cubenoc
