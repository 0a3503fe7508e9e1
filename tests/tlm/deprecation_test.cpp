// The headers without the macro that SystemC 3 deprecates. This file is compiled by itself.
#include <gtest/gtest.h>

#include <systemc>
#include <tlm>

#pragma push_macro("SC_HAS_PROCESS")
#undef SC_HAS_PROCESS
#include <cubenoc/configured_interconnect.hpp>
#include <cubenoc/network.hpp>
#include <cubenoc/parts.hpp>

#include "tlm/agenda.hpp"
#pragma pop_macro("SC_HAS_PROCESS")

namespace cubenoc::test {
namespace {

class WatchedInterconnect : public ConfiguredInterconnect<> {
public:
#if SC_VERSION_MAJOR < 3
    SC_HAS_PROCESS(WatchedInterconnect);
#endif
    bool started = false;

    explicit WatchedInterconnect(const sc_core::sc_module_name& name)
        : ConfiguredInterconnect(name, Config()) {
        SC_METHOD(start);
    }

private:
    void start() { started = true; }
};

TEST(Deprecations, TheHeadersNeedNoneAndADerivedModuleMayStillHaveProcesses) {
    WatchedInterconnect noc("noc");
    sc_core::sc_start();
    EXPECT_TRUE(noc.started);
}

}  // namespace
}  // namespace cubenoc::test
