// Following a job, against stand-ins for sbatch and squeue. scripts/test-slurm uses a real Slurm.
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

/// It keeps the task's command for squeue, and names the cluster as `sbatch --parsable` does.
constexpr const char* kSbatch = R"sh(#!/bin/bash
cluster=
while [[ $1 == --* ]]; do
    [[ $1 != --clusters=* ]] || cluster=${1#*=}
    shift
done
printf '%q ' sh "$PWD/$1" "${@:2}" >"$MOCK/task"
echo "$cluster" >"$MOCK/cluster"
echo "42${cluster:+;$cluster}"
)sh";

/// The job runs only once squeue has been asked in a way that shows it.
constexpr const char* kSqueue = R"sh(#!/bin/bash
cluster=
for word; do
    [[ $word != --clusters=* ]] || cluster=${word#*=}
done
if [[ $cluster != "$(cat "$MOCK/cluster")" ]]; then
    echo "slurm_load_jobs error: Invalid job id specified" >&2
    exit 1
fi
[[ -z $cluster ]] || echo "CLUSTER: $cluster"
[[ -f $MOCK/task && -z $SQUEUE_PARTITION$SQUEUE_STATES ]] || exit 0
SLURM_ARRAY_TASK_ID=1 bash "$MOCK/task" >/dev/null 2>&1
rm "$MOCK/task"
echo 42_1
)sh";

class Slurm : public ProgramTest {
protected:
    void expect_job_followed(const std::string& flags, const char* variable = "UNRELATED") const {
        const std::string sweep = "sweep traffic.bytes=64 --vary router.stages=1,3 --json ";
        std::filesystem::remove_all(folder.path() / "out");
        const Ending ending = cubenoc(words(sweep + "--out out --slurm --tasks 1 " + flags), [&] {
            setenv("MOCK", folder.path().c_str(), 1);
            setenv("CUBENOC_SBATCH", program("sbatch", kSbatch).c_str(), 1);
            setenv("CUBENOC_SQUEUE", program("squeue", kSqueue).c_str(), 1);
            setenv(variable, "other", 1);
        });
        EXPECT_EQ(ending.status, 0) << variable;
        EXPECT_EQ(ending.json(), cubenoc(sweep).json());
    }

private:
    std::filesystem::path program(const char* name, const char* text) const {
        std::filesystem::path file = folder.write(name, text);
        std::filesystem::permissions(file, std::filesystem::perms::owner_all);
        return file;
    }
};

TEST_F(Slurm, AJobIsFollowedOnItsOwnCluster) { expect_job_followed("--sbatch=--clusters=far"); }

TEST_F(Slurm, AJobIsFollowedWhateverSqueueIsToldToFilter) {
    expect_job_followed("", "SQUEUE_PARTITION");
    expect_job_followed("", "SQUEUE_STATES");
}

}  // namespace
}  // namespace cubenoc::test
