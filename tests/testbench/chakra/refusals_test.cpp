// Sets that are incomplete, damaged or too large are refused with the cause and a way forward.
#include "tests/testbench/chakra/traces.hpp"

namespace cubenoc::test {
namespace {

class ChakraRefusals : public ChakraTest {
protected:
    void remove(const std::string& name) const { std::filesystem::remove(folder.path() / name); }

    const TraceNode sum = collective(1, kAllReduce, 256);
    /// It ends with a collective, so that a cut between two nodes shows.
    const Trace step{compute(0, 1), sum.after({0})};
};

TEST_F(ChakraRefusals, AGapInTheRanksIsNamed) {
    const std::string set = on_all(step);
    remove("w.1.et");
    EXPECT_THAT(running(set), Refuses("a rank is missing: w.1.et", "in one folder"));
    remove("w.2.et");
    EXPECT_THAT(running(set), Refuses("ranks are missing: w.1.et to w.2.et"));
}

TEST_F(ChakraRefusals, CollectivesOfAllRanksNeedAllCoresOrANumberOfRanks) {
    const std::string set = set_of({step, step, step});
    EXPECT_THAT(running(set), Refuses("3 ranks", "4 cores", "add w.3.et", "traffic.ranks=3"));
    EXPECT_EQ(run(set + "traffic.ranks=3")["collective"]["verified"], true);
    EXPECT_THAT(running(set + "traffic.ranks=2"), Refuses("3 ranks", "traffic.ranks asks for 2"));
    EXPECT_THAT(running(set + "topology.k=2x1"), Refuses("3 ranks", "2 cores", "larger network"));
}

TEST_F(ChakraRefusals, APeerOrAGroupShowsThatTheLastRanksAreMissing) {
    EXPECT_THAT(running(set_of({{send(0, 2, 4)}, {}})), Refuses("rank 2, whose file is missing"));
    const std::string set = set_of(Traces(2, {sum.with("pg_name", "a")}));
    EXPECT_THAT(running(set + groups(R"({"a": [0, 1, 2]})")),
                Refuses("'a' has rank 2, whose file is missing"));
    const std::string halves = groups(R"({"a": [0, 1], "b": [2, 3]})");
    EXPECT_THAT(running(set + halves), Refuses("add w.2.et to w.3.et", "traffic.ranks=2"));
    EXPECT_EQ(run(set + halves + "traffic.ranks=2")["status"], "ok");
}

TEST_F(ChakraRefusals, ALoneRankIsDescribedAndRunsOnceItIsLinkedAsTheOthers) {
    const TraceNode host_call = TraceNode{2, Type::collective}.with("is_cpu_op", 1);
    const std::string set = set_of({{compute(0, 1), sum.after({0}), host_call}});
    EXPECT_THAT(running(set), Refuses("only rank 0", "1 allreduce of 256 B", "w.1.et to w.3.et"));
    EXPECT_EQ(cycles(set + "traffic.ranks=1"), 1000);
    for (const char* const name : {"w.1.et", "w.2.et", "w.3.et"}) {
        std::filesystem::create_symlink("w.0.et", folder.path() / name);
    }
    EXPECT_EQ(cycles(set), 1000 + cycles(kMesh + "traffic.bytes=256"));
}

TEST_F(ChakraRefusals, AFileNeedsARankInItsName) {
    EXPECT_THAT(running("traffic.file=" + folder.write("w.et", encoded(step)).string()),
                Refuses("w.et", "NAME.0.et"));
}

TEST_F(ChakraRefusals, ACollectiveNeedsASizeAndAKnownType) {
    for (const TraceNode& node : {sum.without("comm_size"), sum.with("comm_size", {}),
                                  sum.without("comm_size").with("is_cpu_op", 1)}) {
        EXPECT_THAT(running(on_all({node})),
                    Refuses("w.0.et: node 1", "size is unknown", "Add that attribute"));
    }
    EXPECT_THAT(running(on_all({sum.with("comm_size", -4)})), Refuses("comm_size is -4"));
    EXPECT_THAT(running(on_all({sum.with("comm_size", "big")})), Refuses("comm_size is 'big'"));
    EXPECT_THAT(running(on_all({sum.with("comm_type", 10)})), Refuses("comm_type is 10"));
}

TEST_F(ChakraRefusals, ACollectiveNeedsADimensionThatTheNetworkHas) {
    EXPECT_THAT(running(on_all({sum.with("involved_dim", std::vector{false, false, true})})),
                Refuses("from number 2 on", "2 dimensions"));
}

TEST_F(ChakraRefusals, AGroupMustBeKnownAndHoldItsRanks) {
    const std::string set = on_all({sum.with("pg_name", "tp")});
    EXPECT_THAT(running(set), Refuses("'tp' are unknown", "Set traffic.process_groups"));
    const std::string beside = folder.write("w.json", "{}");
    EXPECT_THAT(running(set), Refuses("Try traffic.process_groups=" + beside));
    for (const auto& [json, why] : std::map<std::string, std::string>{
             {"{}", "Add them to"},
             {R"({"tp": [0, 1, 2]})", "rank 3 is no member of the group 'tp'"},
             {R"({"tp": [0, 1, 1]})", "rank 1 twice"},
             {R"({"tp": [0], "tp": [1]})", "'tp' comes twice"},
             {"{\n\"tp\": [0, -1]}", "groups.json:2: tp has -1"},
             {"{\n\n\"tp\": [0, 1", "groups.json:3: this is not valid JSON"},
             {"[[0, 1]]", "must be a JSON object"},
             {std::string(100000, '['), "must be a JSON object"}}) {
        EXPECT_THAT(running(set + groups(json)), Refuses(why));
    }
}

TEST_F(ChakraRefusals, EveryNodeThatCommunicatesNeedsItsPartners) {
    const Trace larger{compute(0, 1), sum.with("comm_size", 512)};
    EXPECT_THAT(running(set_of({step, step, larger, step})),
                Refuses("allreduce of 256 bytes", "no partner in", "w.2.et", "512 bytes"));
    EXPECT_THAT(running(set_of({{send(5, 1, 4)}, {}, {}, {}})), Refuses("node 5", "no partner"));
    EXPECT_THAT(running(set_of({{}, {receive(6, 0, 4)}})), Refuses("node 6", "no partner"));
    EXPECT_THAT(running(set_of({{send(5, 1, 4)}, {receive(6, 0, 8)}})),
                Refuses("sends 4 bytes", "expects 8"));
    EXPECT_THAT(running(set_of({{send(5, 1, 4).without("comm_dst")}})), Refuses("no comm_dst"));
}

TEST_F(ChakraRefusals, DependenciesMustExistAndFormNoCycle) {
    EXPECT_THAT(running(on_all({sum.after({9})})), Refuses("node 1", "data of node 9"));
    EXPECT_THAT(running(on_all({sum, sum})), Refuses("node 1", "same id"));
    EXPECT_THAT(running(on_all({compute(0, 1).after({1}), sum.after({0})})),
                Refuses("node 0 waits for node 1, which waits for the first"));
    const auto receive_first = [](int peer) {
        return Trace{receive(0, peer, 4), send(1, peer, 4).after({0})};
    };
    EXPECT_THAT(running(set_of({receive_first(1), receive_first(0), {}, {}})),
                Refuses("cycle between ranks", "node 0 of rank 0 waits for node 1 of rank 1"));
}

TEST_F(ChakraRefusals, AFileThatIsCutAtAnyByteIsNamed) {
    const std::string set = on_all(step);
    const Json whole = run(set);
    for (const std::string name : {"w.2.et", "w.2.et.gz"}) {
        const std::string contents = name.ends_with("gz") ? gzipped(encoded(step)) : encoded(step);
        folder.write(name, contents);
        EXPECT_EQ(run(set)["digest"], whole["digest"]);
        for (std::size_t length = 0; length < contents.size(); ++length) {
            folder.write(name, contents.substr(0, length));
            EXPECT_THAT(running(set), Refuses(name)) << length;
        }
        remove(name);
    }
}

TEST_F(ChakraRefusals, DamageIsNamedWithItsPlace) {
    const std::string set = on_all(step);
    const auto holding = [&](const std::string& contents) {
        folder.write("w.3.et", contents);
        return running(set);
    };
    const std::string metadata = encoded({});
    const std::string place = "at byte " + std::to_string(metadata.size());
    EXPECT_THAT(holding(metadata + framed("\x0f")), Refuses("w.3.et", place, "not valid protobuf"));
    EXPECT_THAT(holding(metadata + framed("\x18\x63")), Refuses(place, "the type 99"));
    EXPECT_THAT(holding(metadata + framed("\x10\x01")), Refuses(place, "field 2", "another type"));
    EXPECT_THAT(holding(metadata + "\xff\xff\xff\x7f"), Refuses(place, "limit is 64 MiB"));
    EXPECT_THAT(holding(framed("\x08\x01")), Refuses("schema 0.0.1"));
    EXPECT_THAT(holding("{\"nodes\": []}\n"), Refuses("w.3.et", "no Chakra trace"));

    std::string packed = gzipped(encoded(step));
    // The last eight bytes are a checksum and the length.
    packed[packed.size() - 8] ^= 1;
    EXPECT_THAT(holding(packed), Refuses("w.3.et", "damaged", "gzip"));
}

TEST_F(ChakraRefusals, BuffersPastTheLimitNeedAScaleOrNoData) {
    const std::string set = on_all({collective(0, kAllReduce, std::int64_t{4} << 30U)});
    EXPECT_THAT(running(set), Refuses("16 GiB", "8 GiB", "traffic.scale=0.01", "run.data=false"));
    EXPECT_EQ(run(set + "run.data=false run.max_cycles=100")["status"], "timeout");
}

TEST_F(ChakraRefusals, ANodePastTheLimitsOfAScheduleNeedsAScale) {
    EXPECT_THAT(running(on_all({compute(3, std::uint64_t{1} << 60U)})),
                Refuses("node 3", "cycles", "lower traffic.scale"));
    EXPECT_THAT(running(on_all({sum.with("comm_size", std::int64_t{1} << 62U)}) + "run.data=false"),
                Refuses("node 1", "bytes", "lower traffic.scale"));
}

TEST_F(ChakraRefusals, TooManyTransfersAreRefusedBeforeTheyAreWritten) {
    // Each has 64 * 63 messages, so 4,200 of them pass 2^24.
    Trace many;
    for (std::uint64_t id = 0; id < 4200; ++id) {
        many.push_back(collective(id, kAllToAll, 256));
    }
    const std::string set = set_of({many});
    for (int rank = 1; rank < 64; ++rank) {
        std::filesystem::create_symlink("w.0.et",
                                        folder.path() / ("w." + std::to_string(rank) + ".et"));
    }
    EXPECT_THAT(running(set + "topology.k=8x8 traffic.algorithm=direct"),
                Refuses("4200 collectives", "16777216 transfers", "fewer steps"));
}

}  // namespace
}  // namespace cubenoc::test
