// Graphs, tables, traces, layers, schedules and MSCCL files, as users really save or type them.
#include <cubenoc/routing.hpp>

#include <sys/stat.h>

#include <csignal>
#include <regex>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The settings that run a kind of file, up to its name, and a clean file of that kind.
struct UserFile {
    std::string settings;
    std::string clean;
};

const UserFile kGraphFile{"traffic.algorithm=direct traffic.bytes=192 topology.file=",
                          "router,peer\na,b\nb,c\nc,a\n"};
const UserFile kTraceFile{"topology.k=2 traffic.file=",
                          "id,cycle,src,dst,bytes,after\na,0,0,1,4096,\nb,0,1,2,64,a\n"};
const UserFile kLayersFile{"topology.k=2 traffic.algorithm=ring traffic.layers=",
                           "layer,backward_cycles,gradient_bytes\nx,1000,4096\ny,20,64\n"};
const UserFile kTableFile{
    "topology.kind=mesh topology.k=2 traffic.file=partial_table_trace.csv router.table=",
    "router,destination,next\n0,3,2\n2,3,3\n"};

class UserFiles : public ProgramTest {
protected:
    UserFiles() {
        std::filesystem::copy(CUBENOC_SOURCE_DIR "/tests/e2e/user_files", folder.path());
    }

    Ending run_file(const std::string& settings, const std::string& text,
                    const std::string& name = "f.csv") const {
        folder.write(name, text);
        return cubenoc("run --json " + settings + name);
    }

    /// Expects the run of the clean file, and returns the warnings.
    std::string as_clean(const UserFile& kind, const std::string& text,
                         const std::string& name = "f.csv") const {
        const Json clean = run_file(kind.settings, kind.clean).json();
        const Ending ending = run_file(kind.settings, text, name);
        EXPECT_EQ(ending.status, 0) << text << ending.out;
        EXPECT_EQ(ending.json()["digest"], clean.at("digest")) << text;
        EXPECT_EQ(ending.json()["cycles"], clean.at("cycles")) << text;
        return ending.err;
    }

    std::string refusal(const std::string& arguments) const {
        return result(arguments, 2)["error"].value("message", "");
    }

    std::string refusal(const std::string& settings, const std::string& text,
                        const std::string& name) const {
        folder.write(name, text);
        return refusal("run " + settings + name);
    }

    /// Replaces every `from` in one of the folder's files, which must have one.
    std::string edited(const std::string& name, const std::string& from,
                       const std::string& to) const {
        std::string text = folder.read(name);
        EXPECT_THAT(text, HasSubstr(from));
        for (auto at = text.find(from); at != std::string::npos;
             at = text.find(from, at + to.size())) {
            text.replace(at, from.size(), to);
        }
        return text;
    }

    /// Runs the program with a file's contents in a pipe, as its standard input.
    Ending piped(const std::string& name, const std::string& arguments) const {
        const Words shell{"sh", "-c", R"(cat "$0" | "$@")", name};
        Words argv = program_words(arguments);
        argv.insert(argv.begin(), shell.begin(), shell.end());
        return finish(start(argv));
    }
};

TEST_F(UserFiles, ARowBehindAHashIsACommentWithAWarningIfItAlsoReadsAsData) {
    const auto warns = [](const std::string& place) {
        return AllOf(HasSubstr(place), HasSubstr("skipped as a comment"), HasSubstr("'# '"));
    };
    for (const char* row : {"#a,c\n", "  # a,c\n", "\t#a,c\n", "#a,b\n#a,c\n", "#d,a\n"}) {
        EXPECT_THAT(as_clean(kGraphFile, kGraphFile.clean + row), warns("f.csv:5"));
    }
    EXPECT_THAT(as_clean(kTraceFile, kTraceFile.clean + "#c,0,2,3,64,b\n"), warns("f.csv:4"));
    EXPECT_THAT(as_clean(kLayersFile, kLayersFile.clean + " # z,500,64\n"), warns("f.csv:4"));
}

TEST_F(UserFiles, ACommentThatCannotBeDataGetsNoWarning) {
    for (const UserFile& kind : {kGraphFile, kTraceFile, kLayersFile, kTableFile}) {
        const std::string header = kind.clean.substr(0, kind.clean.find('\n') + 1);
        EXPECT_EQ(as_clean(kind, "# columns: x," + header + kind.clean +
                                     "#remark\n  # a 5\" \"remark\n####\n# 0,1,2,3,4\n"),
                  "");
    }
    EXPECT_EQ(as_clean(kTableFile, kTableFile.clean + "#0,3,1\n"), "");
}

TEST_F(UserFiles, ANameWithAHashIsDataIfOtherRowsUseItOrAllRowsResembleIt) {
    EXPECT_EQ(as_clean(kGraphFile, "router,peer\n#1,#2\n#2,#3\n#3,#1\n"), "");
    EXPECT_EQ(as_clean(kGraphFile, "router,peer\n#1,b\nb,c\nc,#1\n"), "");
    EXPECT_EQ(as_clean(kGraphFile, "router,peer\n\"#1\",b\nb,c\n\"#1\",c\n"), "");
    EXPECT_THAT(as_clean(kGraphFile, "router,peer\n#1,b\nb,c\n#1,c\n"), HasSubstr("read as data"));
    EXPECT_EQ(as_clean(kTraceFile, "id,cycle,src,dst,bytes,after\n#1,0,0,1,4096,\n,0,1,2,64,#1"),
              "");
    EXPECT_EQ(as_clean(kLayersFile, "layer,backward_cycles,gradient_bytes\n#1,1000,4096\n#2,20,64"),
              "");
    EXPECT_THAT(refusal(kLayersFile.settings,
                        "layer,backward_cycles,gradient_bytes\n#1,1,4\n#2,x,4", "f.csv"),
                HasSubstr("f.csv:3: backward_cycles is 'x'"));

    const UserFile star{"traffic.packets=2 topology.file=", "router,peer\na,hub\nb,hub\nhub,io\n"};
    EXPECT_THAT(as_clean(star, "router,peer\n#1,hub\n#2,hub\nhub,io\n"), HasSubstr("read as data"));
    const UserFile ring{"traffic.packets=2 topology.file=", "router,peer\n0,1\n1,2\n2,0\n"};
    EXPECT_THAT(as_clean(ring, ring.clean + "#3,0\n#4,0\n"), HasSubstr("skipped as a comment"));

    folder.write("g.csv", "router,peer\n#1,#2\n");
    EXPECT_EQ(run_file("topology.file=g.csv router.table=",
                       "router,destination,next\n#1,*,#2\n#2,*,#1\n#old,*,#1\n")
                  .status,
              0);
}

TEST_F(UserFiles, ARowThatStartsWithASpreadsheetsErrorValueIsNoComment) {
    for (const std::string error : {"#REF!", "#DIV/0!", "#N/A"}) {
        EXPECT_THAT(refusal(kTraceFile.settings,
                            "cycle,src,dst,bytes\n0,0,1,4\n" + error + ",1,0,4", "f.csv"),
                    HasSubstr("f.csv:3: cycle is '" + error));
    }
}

TEST_F(UserFiles, ASkippedMscclElementThatHoldsStepsGetsAWarning) {
    const std::string renamed =
        std::regex_replace(folder.read("msccl_custom.xml"), std::regex("(</?)tb"), "$1threadblock");
    EXPECT_THAT(run_file("topology.k=2x1 traffic.bytes=64 traffic.file=", renamed, "f.xml").err,
                HasSubstr("<threadblock> is skipped"));
}

TEST_F(UserFiles, ANameThatIsNearlyAnotherGetsAWarning) {
    for (const std::string name : {"a1 # back", "a1.", "\uff41\uff11"}) {
        EXPECT_THAT(run_file(kGraphFile.settings, "router,peer\na1,b\nb,c\nc," + name).err,
                    HasSubstr("f.csv:4: '" + name + "' is another router than 'a1'"));
    }
}

TEST_F(UserFiles, AnInvisibleCharacterMakesNoOtherName) {
    for (const std::string space : {"\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff", "\xa0"}) {
        EXPECT_EQ(as_clean(kGraphFile, "router,peer\na,b\nb,c\nc,a" + space + "\n"), "");
    }
    as_clean(kGraphFile, "router,peer\nr 1,b\nb,c\nc,r\u00a01\n");
    as_clean(kTraceFile,
             "id,cycle\u00a0,src,dst,bytes,after\na\u00a0,0,0,1,4096\u00a0,\nb,0,1,2,64,a\n");
    // In UTF-8 the first of these names ends with the byte of Excel's no-break space.
    as_clean(kGraphFile, "router,peer\n\u00e0,\u00e1\n\u00e1,\u00e2\n\u00e2,\u00e0\n");
}

TEST_F(UserFiles, NumbersMayHaveAnExponentAndSizesAUnit) {
    for (const std::string size :
         {"4.096E+03", "4.096000000000000000e+03", "\"4,096E+03\"", "4096.000", "4KiB", "4 kib"}) {
        as_clean(kTraceFile,
                 "id,cycle,src,dst,bytes,after\n1E+03,0,0,1," + size + ",\n1e3,0,1,2,64B,1000\n");
        as_clean(kLayersFile, "backward_cycles,gradient_bytes\n1e3," + size + "\n2.0E+01,64\n");
    }
    as_clean(kGraphFile, "router,peer,latency_cycles\n0,1.00E+00,1.00E+00\n1,2,\n2,0.00E+00,\n");
    as_clean(kTableFile, "router,destination,next\n0.0,3.00E+00,2\n2,3,3\n");
}

TEST_F(UserFiles, ANumberWithTwoReadingsIsRefusedWithTheCause) {
    const auto with_size = [&](const std::string& size) {
        return refusal(kTraceFile.settings, "cycle;src;dst;bytes\n0;0;1;" + size, "f.csv");
    };
    for (const char* size : {"4.000", "4,000", "4.096", "4 096"}) {
        EXPECT_THAT(with_size(size), AllOf(HasSubstr("f.csv:2"), HasSubstr("thousands separator")));
    }
    EXPECT_THAT(with_size("4KB"), HasSubstr("ambiguous"));
    EXPECT_THAT(with_size("4.0965E+03"), HasSubstr("whole number"));
    EXPECT_THAT(with_size("2TiB"), HasSubstr("at most"));
}

TEST_F(UserFiles, ColumnsOfRemarksAndADataFramesIndexAreSkipped) {
    for (const UserFile& kind : {kGraphFile, kTraceFile, kLayersFile, kTableFile}) {
        const auto with_column = [&](const std::string& name, const std::string& cell) {
            std::string text = name + ",";
            for (const char letter : kind.clean.substr(0, kind.clean.size() - 1)) {
                text += letter == '\n' ? "\n" + cell + "," : std::string(1, letter);
            }
            return text;
        };
        EXPECT_EQ(as_clean(kind, with_column("comment", "\"slow, long\"")), "");
        EXPECT_EQ(as_clean(kind, with_column("Notes", "see above")), "");
        EXPECT_EQ(as_clean(kind, with_column("", "7")), "");
        EXPECT_EQ(as_clean(kind, with_column("Unnamed: 0", "7")), "");
        EXPECT_EQ(as_clean(kind, "# " + kind.clean), "");
    }
    EXPECT_THAT(refusal(kGraphFile.settings, "router,peer,latency\na,b,2\n", "f.csv"),
                HasSubstr("did you mean latency_cycles?"));
    EXPECT_THAT(refusal(kGraphFile.settings, "router,peer\na,b,2\n", "f.csv"),
                HasSubstr("column 3"));
}

TEST_F(UserFiles, RoutersMayBeNumberedFromOne) {
    const UserFile line{kGraphFile.settings, "router,peer,latency_cycles\n2,1,9\n1,0,\n"};
    EXPECT_EQ(as_clean(line, "router,peer,latency_cycles\n3,2,9\n2,1,\n"), "");
    EXPECT_EQ(as_clean(kTableFile, "router,destination,next\n1,4,3\n3,4,4\n"), "");
    EXPECT_THAT(refusal(kGraphFile.settings, "router,peer\n1,3\n", "f.csv"),
                HasSubstr("router 2 is missing"));
}

TEST_F(UserFiles, AWrittenTableReadsBackWhereNamesAreOtherRoutersNumbers) {
    for (const char* links : {"1,2\n2,3\n", "hub,0\n0,1\n"}) {
        folder.write("g.csv", std::string("router,peer\n") + links);
        const std::string graph = kGraphFile.settings + "g.csv ";
        result("check --table --out t --overwrite " + graph);
        EXPECT_EQ(result("run router.table=t/table.csv " + graph)["digest"],
                  result("run " + graph)["digest"]);
    }
}

TEST_F(UserFiles, AWorkloadWithAnotherEndingIsKnownByItsText) {
    as_clean(kTraceFile, kTraceFile.clean, "trace.txt");
    as_clean(kTraceFile, R"( {"ranks": 3, "transfers": [{"src": 0, "dst": 1, "bytes": 4096},
                              {"src": 1, "dst": 2, "bytes": 64, "after": [0]}]})",
             "schedule");
    EXPECT_EQ(
        run_file("topology.k=2x1 traffic.file=", folder.read("msccl_custom.xml"), "a.txt").status,
        0);
}

TEST_F(UserFiles, APipeIsReadLikeAFile) {
    for (const UserFile& kind : {kGraphFile, kTraceFile, kLayersFile, kTableFile}) {
        const Json clean = run_file(kind.settings, kind.clean).json();
        EXPECT_EQ(piped("f.csv", "run --json " + kind.settings + "/dev/stdin").json()["digest"],
                  clean.at("digest"));
    }
    folder.write("a.cfg", "topology = mesh; k = 3; n = 2; routing_function = dor;\n");
    EXPECT_EQ(piped("a.cfg", "check --json /dev/stdin").json()["network"]["routers"], 9);
}

TEST_F(UserFiles, APipeServesEveryPointOfASweepAndATuning) {
    folder.write("g.csv", kGraphFile.clean);
    const std::string sweep = "sweep --json --vary router.stages=1,2,3 " + kGraphFile.settings;
    for (const std::string out : {"", " --out s", " --out s"}) {
        const Ending ending = piped("g.csv", sweep + "/dev/stdin" + out);
        EXPECT_EQ(ending.status, 0) << ending.out;
    }
    EXPECT_THAT(piped("g.csv", sweep + "/dev/stdin --slurm --out t").out, HasSubstr("is a pipe"));
    EXPECT_EQ(piped("g.csv", "tune traffic.bytes=48 topology.file=/dev/stdin --out u").status, 0);
}

TEST_F(UserFiles, APipeThatOnlyAnEarlierRunReadIsNotWaitedFor) {
    folder.write("g.csv", kGraphFile.clean);
    const std::string command = "run --out o " + kGraphFile.settings;
    const std::filesystem::path pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
    const pid_t writer = start({"cp", "g.csv", "pipe"});
    const Ending first = cubenoc(command + "pipe");
    kill(writer, SIGKILL);
    finish(writer);
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_THAT(refusal(command + "g.csv"), HasSubstr("topology.file"));
}

TEST_F(UserFiles, AnEndlessStreamIsRefusedAtTheLimit) {
    EXPECT_THAT(refusal("run traffic.file=/dev/zero"), HasSubstr("1 GiB"));
}

TEST_F(UserFiles, AnUnknownFieldOfAScheduleGetsAWarningWithTheNearestName) {
    const auto warnings = [&](const std::string& field) {
        const Ending ending = run_file(
            "traffic.file=",
            "{\"ranks\": 2,\n" + field + R"(, "transfers": [{"src": 0, "dst": 1, "bytes": 4}]})",
            "s.json");
        EXPECT_EQ(ending.status, 0) << ending.out;
        return ending.err;
    };
    EXPECT_THAT(
        warnings(R"("start_cycle": 500)"),
        AllOf(HasSubstr("s.json:2"), HasSubstr("'start_cycle'"), HasSubstr("start_cycles?")));
    EXPECT_THAT(warnings(R"("synch": "barrier")"), HasSubstr("did you mean sync?"));
    EXPECT_THAT(warnings(R"("madeBy": {"tool": 1})"), HasSubstr("'madeBy' is ignored"));
    EXPECT_THAT(warnings(R"("bytes": 64)"), HasSubstr("no field 'collective'"));
    EXPECT_EQ(warnings(R"("comment": "mine")"), "");
    EXPECT_THAT(
        run_file("traffic.file=",
                 R"({"ranks": 2, "transfers": [{"src": 0, "dst": 1, "bytes": 4, "count": 9}]})",
                 "s.json")
            .err,
        HasSubstr("'count' is ignored"));
}

TEST_F(UserFiles, TheSchedulesThatCubenocWritesOpenWithoutAWarning) {
    const std::string workload = " topology.k=2 traffic.bytes=64 traffic.start_cycles=2 ";
    result(
        "schedule --out a traffic.collective=broadcast traffic.root=1 traffic.algorithm=min_steps" +
        workload);
    result("schedule --out b traffic.groups=2 traffic.reduce_bytes_per_cycle=2" + workload);
    result("tune --out c" + workload);
    for (const std::string out : {"a", "b", "c"}) {
        const Ending ending = cubenoc("run topology.k=2 traffic.file=" + out + "/schedule.json");
        EXPECT_EQ(ending.status, 0);
        EXPECT_EQ(ending.err, "");
    }
}

TEST_F(UserFiles, ARecordedRunReplaysInTheSameCyclesWhateverEndsIt) {
    folder.write("late.csv", "backward_cycles,gradient_bytes\n5000,0\n10,256\n");
    folder.write("idle.csv", "cycle,src,dst,bytes,delay_cycles\n0,1,1,0,700\n");
    folder.write("routed.csv",
                 "id,cycle,src,dst,bytes,path,after,delay_cycles\n"
                 "a,0,0,4,64,0 3 4,,\nb,0,4,4,0,,a,90\n");
    const std::string sums = " traffic.bytes=1KiB traffic.reduce_bytes_per_cycle=1 ";
    const std::vector<std::pair<std::string, std::string>> runs{
        {"topology.k=2", "traffic.collective=reduce traffic.algorithm=direct" + sums},
        {"topology.k=2 node.ports=2 router.vnets=2 router.routing=valiant",
         "traffic.collective=reducescatter traffic.start_cycles=7" + sums},
        {"topology.k=3", "traffic.file=routed.csv"},
        {"topology.k=2 node.cores=2 node.shared=true", "traffic.layers=late.csv"},
        {"topology.k=3x1", "traffic.file=examples/msccl_allreduce.xml" + sums},
        {"topology.k=2", "traffic.file=idle.csv"},
        {"topology.k=2", "traffic.packets=4 traffic.start_cycles=5"}};
    for (const auto& [network, workload] : runs) {
        const Json recorded =
            result("run --record --out r --overwrite " + network + " " + workload);
        EXPECT_EQ(result("run traffic.file=r/trace.csv " + network)["cycles"], recorded["cycles"])
            << workload;
    }
}

const std::string kTwoGpus = "topology.k=2x1 traffic.bytes=64 traffic.file=";

TEST_F(UserFiles, MscclElementsThatMscclSkipsAreSkipped) {
    const Ending ending = cubenoc("run --json " + kTwoGpus + "msccl_copy_element.xml");
    EXPECT_EQ(ending.json()["collective"]["verified"], true);
    EXPECT_EQ(ending.json()["cycles"], lone_latency(3, 1, 1, 32 / 16));
    EXPECT_EQ(ending.err, "");
    EXPECT_THAT(
        run_file(kTwoGpus, edited("msccl_copy_element.xml", "</tb>", "<setp/></tb>"), "a.xml").err,
        HasSubstr("a.xml:7: <setp> is skipped"));
}

TEST_F(UserFiles, MscclProgramsWithoutADefinedResultRunAsPlainMessages) {
    for (const std::string kind : {"custom", "alltoallv", "send", "recv"}) {
        const Ending ending =
            run_file(kTwoGpus, edited("msccl_custom.xml", "custom", kind), "a.xml");
        EXPECT_EQ(ending.json()["cycles"], lone_latency(3, 1, 1, 64 / 16)) << kind;
        EXPECT_EQ(ending.err, "");
    }
    const std::string three = "topology.k=3x1 traffic.bytes=1KiB traffic.file=";
    EXPECT_EQ(
        run_file(three, edited("examples/msccl_allreduce.xml", "allreduce", "custom"), "a.xml")
            .json()["cycles"],
        result("run " + three + "examples/msccl_allreduce.xml")["cycles"]);
}

/// Two GPUs, of which the second is the root and has the steps `own` besides one message.
std::string rooted_program(const std::string& kind, const std::string& other,
                           const std::string& own) {
    const auto gpu = [](const std::string& id, const std::string& peer, const std::string& steps) {
        return "<gpu id='" + id + "'><tb id='0' send='" + peer + "' recv='" + peer + "'>" + steps +
               "</tb></gpu>";
    };
    return "<algo ngpus='2' nchunksperloop='2' coll='" + kind + "'>" + gpu("0", "1", other) +
           gpu("1", "0", own) + "</algo>";
}

std::string msccl_step(int number, const std::string& type, int from, int to, int count = 1) {
    return "<step s='" + std::to_string(number) + "' type='" + type + "' srcbuf='i' srcoff='" +
           std::to_string(from) + "' dstbuf='o' dstoff='" + std::to_string(to) + "' cnt='" +
           std::to_string(count) + "'/>";
}

TEST_F(UserFiles, TheRootOfAnMscclCollectiveFollowsFromItsSteps) {
    folder.write("scatter.xml",
                 rooted_program("scatter", msccl_step(0, "r", 0, 0),
                                msccl_step(0, "s", 0, 0) + msccl_step(1, "cpy", 1, 0)));
    folder.write("gather.xml",
                 rooted_program("gather", msccl_step(0, "s", 0, 0),
                                msccl_step(0, "r", 0, 0) + msccl_step(1, "cpy", 0, 1)));
    folder.write("reduce.xml", rooted_program("reduce", msccl_step(0, "s", 0, 0, 2),
                                              msccl_step(0, "rrc", 0, 0, 2)));
    for (const auto& [file, bytes] : {std::pair("msccl_broadcast_root1.xml", 64),
                                      {"scatter.xml", 32},
                                      {"gather.xml", 32},
                                      {"reduce.xml", 64}}) {
        for (const char* root : {"", " traffic.root=1"}) {
            const Ending ending = cubenoc("run --json " + kTwoGpus + file + root);
            EXPECT_EQ(ending.json()["collective"]["verified"], true) << ending.out;
            EXPECT_EQ(ending.json()["cycles"], lone_latency(3, 1, 1, bytes / 16));
            EXPECT_EQ(ending.err, "");
        }
        EXPECT_THAT(refusal("run traffic.root=0 " + kTwoGpus + file),
                    HasSubstr("written for root 1"));
    }
}

TEST_F(UserFiles, TheRootThatIsSetServesAScheduleFileToo) {
    const std::string text =
        R"({"ranks": 2, "collective": "broadcast", "transfers": [{"src": 1, "dst": 0}]})";
    EXPECT_EQ(run_file("traffic.root=1 " + kTwoGpus, text, "s.json").status, 0);
    EXPECT_THAT(refusal("traffic.root=0 " + kTwoGpus, R"({"root": 1, )" + text.substr(1), "s.json"),
                HasSubstr("written for root 1"));
}

TEST_F(UserFiles, MscclFaultsAreNamedByTheFilesOwnStepsBuffersAndOffsets) {
    EXPECT_THAT(refusal("run " + kTwoGpus + "msccl_unwritten_scratch.xml"),
                AllOf(HasSubstr(".xml:4: step 0 of tb 0 of gpu 0"),
                      HasSubstr("offset 0 of the scratch buffer s"), Not(HasSubstr("chunk"))));
    EXPECT_THAT(
        refusal(kTwoGpus, edited("msccl_copy_element.xml", R"(inplace="1")", R"(inplace="0")"),
                "a.xml"),
        HasSubstr("nothing at offset 0 of the output buffer o"));
    EXPECT_THAT(refusal(kTwoGpus,
                        rooted_program("gather", msccl_step(0, "s", 0, 0),
                                       msccl_step(0, "r", 0, 1) + msccl_step(1, "cpy", 0, 0)),
                        "a.xml"),
                AllOf(HasSubstr("step 1 of tb 0 of gpu 1"),
                      HasSubstr("offset 0 of rank 1's input at offset 0 of the output buffer o")));
    EXPECT_THAT(
        refusal("topology.k=3x1 traffic.file=",
                edited("examples/msccl_allreduce.xml", R"(type="re")", R"(type="cpy")"), "a.xml"),
        HasSubstr("offset 1 of the output buffer o without the part of rank 2"));
}

const std::string kPartialTable =
    " topology.kind=mesh topology.k=2 router.table=partial_table.csv ";

TEST_F(UserFiles, ATableNeedsOnlyTheRoutesInUse) {
    const std::string trace = kPartialTable + "traffic.file=partial_table_trace.csv";
    const Ending ending = cubenoc("run --json" + trace);
    EXPECT_EQ(ending.json()["cycles"], lone_latency(3, 2, 2, 32 / 16));
    EXPECT_EQ(ending.err, "");
    EXPECT_EQ(result("check" + trace)["deadlock_free"], true);
    result("tune" + trace);

    folder.write("partial_table.csv", "router,destination,next\n1,2,0\n0,2,2\n2,1,3\n3,1,1\n");
    for (const std::string command : {"check", "predict", "run run.measure_cycles=500"}) {
        result(command + kPartialTable + "traffic.pattern=transpose traffic.load=0.1");
    }
    folder.write(
        "partial_table.csv",
        "router,destination,next\n0,1,1\n1,3,3\n3,2,2\n2,0,0\n1,0,0\n3,1,1\n2,3,3\n0,2,2\n");
    EXPECT_EQ(result("run traffic.bytes=1KiB" + kPartialTable)["collective"]["verified"], true);
}

TEST_F(UserFiles, AMissingRouteThatIsUsedIsRefusedEvenInAForcedRun) {
    folder.write("back.csv", "cycle,src,dst,bytes\n0,0,3,32\n0,3,0,32\n");
    for (const std::string command : {"run", "run run.force=true", "check", "tune"}) {
        EXPECT_THAT(
            refusal(command + kPartialTable + "traffic.file=back.csv"),
            HasSubstr("router.table has no row for router 3 (1,1) and destination 0 (0,0)"));
    }
    for (const char* workload :
         {"traffic.load=0.1", "traffic.pattern=transpose", "traffic.packets=2", ""}) {
        EXPECT_THAT(refusal("run run.force=true" + kPartialTable + workload),
                    HasSubstr("router.table has no row"));
    }
}

TEST_F(UserFiles, APartialTableIsStillCheckedForDeadlock) {
    folder.write(
        "t.csv",
        "router,destination,next\n0,2,1\n1,2,2\n1,3,2\n2,3,3\n2,0,3\n3,0,0\n3,1,0\n0,1,1\n");
    const std::string ring =
        "topology.kind=kring topology.k=4 topology.strides=1 router.table=t.csv traffic.file=";
    const std::string three = "cycle,src,dst,bytes\n0,0,2,64\n0,1,3,64\n0,2,0,64\n";
    EXPECT_EQ(run_file(ring, three).status, 0);
    EXPECT_THAT(refusal(ring, three + "0,3,1,64\n", "f.csv"), HasSubstr("cycle of 4 channels"));
}

TEST_F(UserFiles, AMessageOfTooManyFlitsNamesWhatToChange) {
    EXPECT_THAT(
        refusal("traffic.file=", "cycle,src,dst,bytes\n0,0,1,68719476736\n", "f.csv"),
        AllOf(HasSubstr("f.csv:2"), HasSubstr("field bytes"), HasSubstr("link.flit_bytes")));
    EXPECT_THAT(refusal("schedule topology.k=2x1 traffic.algorithm=ring traffic.bytes=1TiB"),
                HasSubstr("Lower traffic.bytes"));
}

}  // namespace
}  // namespace cubenoc::test
