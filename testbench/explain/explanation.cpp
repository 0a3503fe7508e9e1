#include "testbench/explain/explanation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cubenoc {

Explanation::Explanation(const Bench& bench, std::span<const std::unique_ptr<FiniteDriver>> drivers)
    : bench_(bench), drivers_(drivers), paths_(bench) {
    const auto done = [](const auto& driver) { return driver->done(); };
    for (auto at = std::ranges::max_element(drivers, {}, done); at != drivers.end();) {
        const FiniteDriver& later = **at;
        path_.insert(path_.begin(), &later);
        at = std::ranges::find_if(drivers, [&](const auto& earlier) {
            return earlier->done() == later.start() &&
                   std::ranges::count(later.workload().after, earlier->place()) > 0;
        });
    }
}

void Explanation::add_fields(Json& result) {
    const FiniteDriver& first = *path_.front();
    Account whole = paths_.account(first.place(), idle_leg(0, first.start()));
    std::vector<Account> accounts;
    for (const auto& driver : drivers_) {
        accounts.push_back(paths_.account(driver->place(), driver->chain()));
        if (std::ranges::count(path_, driver.get()) > 0) {
            whole += accounts.back();
        }
    }
    for (std::size_t number = 0; !bench_.workloads.simple && number < drivers_.size(); ++number) {
        result["workloads"][drivers_[number]->workload().name]["critical_path"] =
            paths_.json(accounts[number]);
    }
    result["critical_path"] = paths_.json(whole);
}

void Explanation::write_table(const std::filesystem::path& folder) {
    CsvFile table(folder, kCriticalPathTable);
    const auto write = [&](const FiniteDriver& driver, const Leg& leg) {
        const Account account = paths_.account(driver.place(), leg);
        const auto cell_if = [&](bool known, std::uint64_t value) {
            known ? table->cell(value) : table->cell("");
        };
        const bool has_ends = leg.crosses || leg.transfer;
        table->cell(driver.workload().name).cell(leg.repeat);
        cell_if(leg.transfer.has_value(), leg.transfer.value_or(0));
        cell_if(leg.transfer.has_value(), leg.step);
        cell_if(has_ends, index(leg.message.source));
        cell_if(has_ends, index(leg.message.destination));
        table->cell(leg.message.bytes).cell(leg.count).cell(leg.whole.begin).cell(leg.whole.end);
        for (const Cycle cycles : account.parts) {
            table->cell(cycles);
        }
        const auto [cause, place] = paths_.main_cause(account);
        table->row(cause, place);
    };
    if (const FiniteDriver& first = *path_.front(); first.start() > 0) {
        write(first, idle_leg(0, first.start()));
    }
    for (const FiniteDriver* const driver : path_) {
        for (const Leg& leg : driver->chain()) {
            write(*driver, leg);
        }
    }
    table.commit();
}

}  // namespace cubenoc
