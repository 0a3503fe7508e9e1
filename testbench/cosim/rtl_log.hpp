// Where the text of $display goes.
#pragma once

#include <cubenoc/types.hpp>

#include <optional>

#include "io/files.hpp"

namespace cubenoc {

class RtlLog {
public:
    /// With a folder, it writes rtl.log there if anything is printed. Each line begins with its
    /// cycle and its instance. With `echo`, the plain text also goes to standard error.
    RtlLog(std::optional<std::filesystem::path> folder, bool echo)
        : folder_(std::move(folder)), echo_(echo) {}

    void print(const std::string& instance, Cycle now, std::string_view text);
    /// Gives the file its name. Later text is left out of it.
    void close();

private:
    std::optional<std::filesystem::path> folder_;
    bool echo_;
    std::optional<AtomicFile> file_;
    /// $write leaves a line open.
    bool within_line_ = false;
};

}  // namespace cubenoc
