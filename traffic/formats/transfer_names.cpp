#include "traffic/formats/transfer_names.hpp"

#include "traffic/formats/text.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/pools.hpp"

namespace cubenoc {

TransferId TransferNames::mention(std::string_view name) {
    // Spreadsheets and data frames turn 7 into 7.0 in one column and not in another.
    const std::optional<std::uint64_t> number = numbered_name(name);
    const auto [found, added] = stand_ins_.try_emplace(number ? Name(*number) : std::string(name),
                                                       static_cast<TransferId>(entries_.size()));
    if (added) {
        entries_.push_back({&found->first, std::nullopt});
    }
    return found->second;
}

void TransferNames::define(Schedule& schedule, std::string_view name) {
    const TransferId stand_in = mention(name);
    std::optional<TransferId>& transfer = entries_[stand_in].transfer;
    if (transfer) {
        refuse("{}:{}: the id '{}' is already used on line {}", schedule.file,
               schedule.lines.back(), excerpt(name), schedule.lines[*transfer]);
    }
    transfer = static_cast<TransferId>(schedule.transfers.size() - 1);
    any_defined_ = true;
    if (name != std::to_string(*transfer)) {
        schedule.ids.resize(schedule.transfers.size());
        schedule.ids.back() = name;
    }
}

void TransferNames::resolve(Schedule& schedule, bool positions) const {
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        for (TransferId& earlier : pool_items(schedule.after_pool, schedule.transfers[id].after)) {
            const Entry& entry = entries_[earlier];
            const std::uint64_t* const number = std::get_if<std::uint64_t>(entry.name);
            std::optional<std::uint64_t> target = entry.transfer;
            if (positions && !any_defined_ && number != nullptr) {
                target = *number;
            }
            if (!target || *target >= schedule.transfers.size()) {
                refuse("{}:{}: after names '{}', but no transfer has that id", schedule.file,
                       schedule.lines[id],
                       number != nullptr ? std::to_string(*number)
                                         : excerpt(std::get<std::string>(*entry.name)));
            }
            earlier = static_cast<TransferId>(*target);
        }
    }
}

}  // namespace cubenoc
