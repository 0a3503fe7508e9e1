// The example with valid/ready ports, in a copy that a test may edit.
#pragma once

#include "tests/rtl/flows/rings.hpp"

namespace cubenoc::test {

inline const std::string kAsRouters = " examples/ready_router/router.toml ";
/// A small one, since a whole network takes long to build.
inline const std::string kAsNetwork = " examples/ready_router/network.toml topology.k=3x2 ";

class ReadyTest : public ProgramTest {
protected:
    /// Replaces the first `from` in a file.
    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        std::string text = folder.read(file);
        folder.write(file, text.replace(text.find(from), from.size(), to));
    }

    std::string failure(const std::string& arguments, int status = 1) const {
        return result(arguments, status).value("error", Json::object()).value("message", "");
    }
};

}  // namespace cubenoc::test
