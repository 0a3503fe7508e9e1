#include "testbench/cosim/rtl_log.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace cubenoc {

void RtlLog::print(const std::string& instance, Cycle now, std::string_view text) {
    if (echo_) {
        std::fwrite(text.data(), 1, text.size(), stderr);
    }
    if (folder_ && !file_) {
        file_.emplace(*folder_ / "rtl.log");
    }
    while (folder_ && !text.empty()) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
        if (!within_line_) {
            file_->write(fmt::format("cycle {}, {}: ", now, instance));
        }
        file_->write(line);
        within_line_ = !line.ends_with('\n');
        text.remove_prefix(line.size());
    }
}

void RtlLog::close() {
    if (folder_ && file_) {
        file_->commit();
    }
    folder_.reset();
}

}  // namespace cubenoc
