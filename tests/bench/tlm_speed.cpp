// For scripts/bench: every core of a 4x4 torus reads and writes 64 bytes at random addresses,
// through b_transport with a quantum of 10 microseconds.
//
//     tlm_speed TIMING TRANSACTIONS
#include <cubenoc/configured_interconnect.hpp>
#include <cubenoc/random.hpp>

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstring>
#include <deque>

namespace {

constexpr unsigned kCores = 16;
constexpr unsigned kMemoryBytes = 4096;
constexpr unsigned kAccessBytes = 64;

class Tile : public sc_core::sc_module {
public:
    tlm_utils::simple_initiator_socket<Tile> processor{"processor"};
    tlm_utils::simple_target_socket<Tile> memory{"memory"};
    std::uint64_t succeeded = 0;

    Tile(const sc_core::sc_module_name& name, unsigned core, std::uint64_t transactions)
        : sc_module(name), random_(core), transactions_(transactions) {
        memory.register_b_transport(this, &Tile::access);
        SC_THREAD(run);
    }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Tile;

    void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
        unsigned char* const cells = &cells_.at(payload.get_address());
        unsigned char* const data = payload.get_data_ptr();
        std::memcpy(payload.is_write() ? cells : data, payload.is_write() ? data : cells,
                    kAccessBytes);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    void run() {
        const sc_core::sc_time quantum(10, sc_core::SC_US);
        std::array<unsigned char, kAccessBytes> data{};
        tlm::tlm_generic_payload payload;
        payload.set_data_ptr(data.data());
        payload.set_data_length(kAccessBytes);
        payload.set_streaming_width(kAccessBytes);
        sc_core::sc_time ahead;
        for (std::uint64_t done = 0; done < transactions_; ++done) {
            payload.set_command(done % 2 == 0 ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
            payload.set_address(random_.below(kCores * kMemoryBytes / kAccessBytes) * kAccessBytes);
            payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
            processor->b_transport(payload, ahead);
            succeeded += payload.is_response_ok() ? 1 : 0;
            if (ahead >= quantum) {
                wait(std::exchange(ahead, sc_core::SC_ZERO_TIME));
            }
        }
    }

    cubenoc::Random random_;
    std::uint64_t transactions_;
    std::array<unsigned char, kMemoryBytes> cells_{};
};

}  // namespace

int sc_main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, argv + argc);
    const std::uint64_t each = std::stoull(arguments.at(2)) / kCores;
    cubenoc::Config config;
    config.set("tlm.timing", arguments.at(1));
    config.set("tlm.core_bytes", std::to_string(kMemoryBytes));
    cubenoc::ConfiguredInterconnect<> noc("noc", config);
    std::deque<Tile> tiles;
    for (unsigned core = 0; core < kCores; ++core) {
        Tile& tile = tiles.emplace_back(sc_core::sc_gen_unique_name("tile"), core, each);
        tile.processor.bind(noc.target_sockets[core]);
        noc.initiator_sockets[core].bind(tile.memory);
    }
    sc_core::sc_start();
    return std::ranges::all_of(tiles, [&](const Tile& tile) { return tile.succeeded == each; }) ? 0
                                                                                                : 1;
}
