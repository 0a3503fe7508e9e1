// The cases of `cubenoc verify`.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/routing.hpp>

namespace cubenoc {

struct VerifyCase {
    std::string name;
    std::vector<std::string> settings;
    /// Some networks cannot run it, as one of 6 cores cannot run a transpose.
    bool optional = false;
    bool tests_reset = false;
};

class Suite {
public:
    /// `most_packet_flits` is what the router's flit format allows.
    Suite(const Config& config, const Design& design, unsigned most_packet_flits);

    const std::vector<VerifyCase>& cases() const { return cases_; }
    unsigned longest_packet_flits() const {
        return hardware_.integer<unsigned>("traffic.packet_flits");
    }
    /// The user's hardware, under the traffic of that case alone.
    Config config(const VerifyCase& test, std::uint64_t seed) const;

private:
    /// Each core sends about `flits` flits, in packets of those lengths.
    VerifyCase& add_burst(std::string name, const std::string& pattern,
                          const std::vector<unsigned>& lengths, unsigned flits, double stall = 0);
    void add_collective(const std::string& name, const std::string& collective,
                        const std::string& algorithm, std::uint64_t bytes);

    Config hardware_;
    std::vector<VerifyCase> cases_;
};

}  // namespace cubenoc
