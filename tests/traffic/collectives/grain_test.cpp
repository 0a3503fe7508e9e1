// The check of whole runs of chunks, against the check of single chunks.
#include <set>

#include "tests/traffic/collectives/rig.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/choose.hpp"
#include "traffic/schedule/data_flow.hpp"
#include "traffic/schedule/progress.hpp"
#include "traffic/schedule/structure.hpp"

namespace cubenoc::test {
namespace {

using Waits = std::set<std::pair<TransferId, TransferId>>;

/// Which transfer directly waits for which. Nothing if the schedule is refused.
std::optional<Waits> waits_at(const Schedule& schedule, Grain grain) {
    DataFlow flow;
    try {
        check_structure(schedule);
        flow = check_data_flow(schedule, grain);
    } catch (const InvalidInput&) {
        return std::nullopt;
    }
    Waits waits;
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        std::vector<WaitNode> reached{id};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const WaitNode follower : flow.graph.followers[reached[next]]) {
                if (follower < schedule.transfers.size()) {
                    waits.emplace(id, follower);
                } else if (std::ranges::count(reached, follower) == 0) {
                    reached.push_back(follower);
                }
            }
        }
    }
    return waits;
}

Transfer& any_transfer(Schedule& schedule, Random& random) {
    return schedule.transfers[random.below(static_cast<std::uint32_t>(schedule.transfers.size()))];
}

/// The same data in two messages, so that runs overlap in ways that no algorithm makes.
void split_a_transfer(Schedule& schedule, Random& random) {
    Transfer& whole = any_transfer(schedule, random);
    if (whole.count > 1) {
        Transfer head = whole;
        head.count = 1 + random.below(whole.count - 1);
        whole.chunk += head.count;
        whole.count -= head.count;
        add(schedule, head);
    }
}

/// Most of these changes make the schedule wrong.
void plant_a_fault(Schedule& schedule, Random& random) {
    Transfer& transfer = any_transfer(schedule, random);
    const std::uint32_t nudge = random.below(2) == 0 ? 1 : -1U;
    const std::array<std::function<void()>, 9> faults{
        [&] { transfer = {.op = Op::send}; },
        [&] { schedule.transfers.push_back(Transfer(transfer)); },
        [&] { transfer.op = transfer.op == Op::copy ? Op::reduce : Op::copy; },
        [&] { transfer.step += nudge; },
        [&] { transfer.chunk += nudge; },
        [&] { transfer.count += nudge; },
        [&] { transfer.dst_chunk = transfer.chunk + nudge; },
        [&] { transfer.src = Rank{random.below(schedule.ranks)}; },
        [&] { transfer.dst = Rank{random.below(schedule.ranks)}; }};
    faults.at(random.below(faults.size()))();
}

/// Of every collective, by every algorithm that needs no search. Chunks have unequal sizes.
std::vector<Schedule> sample_schedules(const Design& design) {
    std::vector<Schedule> schedules;
    for (const CollectiveKind kind : all_collectives()) {
        const CollectiveJob job = job_on(design, kind == CollectiveKind::barrier ? 0 : 404, kind);
        for (const std::string& name : algorithms_for(job)) {
            if (std::ranges::count(kGeneralAlgorithms, name) +
                    std::ranges::count(kGridAlgorithms, name) >
                0) {
                schedules.push_back(build_collective(job, name).generated.schedule);
            }
        }
    }
    return schedules;
}

TEST(Grain, RunsAndChunksRefuseTheSameSchedulesAndGiveTheSameDependencies) {
    const Design design = design_on(torus({4, 2}));
    Random random(1);
    unsigned refused = 0;
    unsigned harmless = 0;
    for (const Schedule& sample : sample_schedules(design)) {
        for (unsigned round = 0; round < 40; ++round) {
            SCOPED_TRACE(sample.algorithm + " " + name(sample.collectives[0].kind));
            Schedule schedule = sample;
            for (unsigned splits = random.below(12); splits > 0; --splits) {
                split_a_transfer(schedule, random);
            }
            const bool planted = round >= 4;
            if (planted) {
                plant_a_fault(schedule, random);
            }
            const std::optional<Waits> expected = waits_at(schedule, Grain::chunks);
            ASSERT_EQ(waits_at(schedule, Grain::runs), expected) << schedule_json(schedule);
            ASSERT_TRUE(expected ? play(Plan(schedule, design)).sound : planted);
            (expected ? harmless : refused) += planted ? 1 : 0;
        }
    }
    EXPECT_GT(refused, 2 * harmless);
    EXPECT_GT(harmless, 0);
}

TEST(Grain, TheFlowOfHalvingHasTwoValuesForEachTransferAtMost) {
    const Schedule schedule =
        build_collective(job_on(design_on(torus({16, 16})), 4096), "halving_doubling")
            .generated.schedule;
    EXPECT_LE(check_data_flow(schedule).values.size(), 2 * schedule.transfers.size());
    EXPECT_GE(check_data_flow(schedule, Grain::chunks).values.size(), 256 * 256);
}

class Planning : public testing::Test {
protected:
    struct Stop {};

    static void stop_half_way(std::string_view /*task*/, std::uint64_t done, std::uint64_t total) {
        if (2 * done >= total) {
            throw Stop();
        }
    }

    void SetUp() override { listen_to_planning(stop_half_way); }
    void TearDown() override { listen_to_planning(nullptr); }
};

TEST_F(Planning, ALongCheckOrChoiceCanBeStoppedAndAShortOneIsSilent) {
    const CollectiveJob large = job_on(design_on(torus({8, 8})), 256);
    EXPECT_THROW(plan_of(large, "ring"), Stop);
    EXPECT_THROW(choose_algorithm(large), Stop);
    EXPECT_NO_THROW(plan_of(job_on(design_on(torus({4, 4})), 256), "ring"));
}

}  // namespace
}  // namespace cubenoc::test
