// The ids by which a file's transfers name each other, forwards as well as backwards.
#pragma once

#include <cubenoc/schedule.hpp>

#include <unordered_map>
#include <variant>

namespace cubenoc {

class TransferNames {
public:
    /// A stand-in for the transfer of this name, to be put in an `after` until `resolve`.
    TransferId mention(std::string_view name);
    /// Names the schedule's last transfer.
    void define(Schedule& schedule, std::string_view name);
    /// Replaces the stand-ins. With `positions`, a file that defines no id may name transfers by
    /// their positions.
    void resolve(Schedule& schedule, bool positions) const;

private:
    /// A number stays one, because consecutive numbers then lie side by side in the table.
    using Name = std::variant<std::uint64_t, std::string>;
    struct Entry {
        const Name* name;
        std::optional<TransferId> transfer;
    };

    std::unordered_map<Name, TransferId> stand_ins_;
    std::vector<Entry> entries_;
    bool any_defined_ = false;
};

}  // namespace cubenoc
