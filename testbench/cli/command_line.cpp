#include <cubenoc/command_line.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "testbench/cli/arguments.hpp"
#include "testbench/cli/expectation.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/cli/junit.hpp"
#include "testbench/cli/out_folder.hpp"
#include "testbench/cli/signals.hpp"
#include "testbench/cli/summary.hpp"
#include "testbench/config/state.hpp"
#include "testbench/design/nanoseconds.hpp"

namespace cubenoc {
namespace {

/// Standard output, kept for the report alone: meanwhile, what SystemC, a user's RTL or a user's
/// extension prints goes to standard error.
class ReportStream {
public:
    ReportStream() : descriptor_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
        std::fflush(stdout);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    ~ReportStream() {
        std::fflush(stdout);
        dup2(descriptor_, STDOUT_FILENO);
        close(descriptor_);
    }
    ReportStream(const ReportStream&) = delete;
    ReportStream& operator=(const ReportStream&) = delete;

    int descriptor() const { return descriptor_; }

    bool print(std::string_view text) const {
        std::fflush(stdout);
        return write_all(descriptor_, text);
    }

private:
    int descriptor_;
};

class FrontEnd {
public:
    explicit FrontEnd(std::vector<std::string> words)
        : words_(std::move(words)), json_(std::ranges::count(words_, "--json") != 0) {
        if (!words_.empty() &&
            std::ranges::count(Registry<Command>::names(), words_.front()) != 0) {
            kind_ = words_.front();
        }
    }

    int run() {
        Report report;
        try {
            prepare_interruption();
            const Arguments arguments = parse_arguments(words_);
            note_junit_file(arguments);
            report = answer(arguments);
        } catch (...) {
            report = {failure_result(kind_)};
        }
        store_junit(report);
        cancel_forced_end();
        clear_progress();
        return print(report);
    }

private:
    void prepare_interruption() const {
        Json result = envelope(kind_);
        set_failure(result, Status::kInterrupted, Interrupted().what());
        prepare_forced_end(json_ ? stream_.descriptor() : STDERR_FILENO,
                           json_ ? json_text(result) : "\ncubenoc: interrupted\n");
    }

    void note_junit_file(const Arguments& arguments) {
        const Invocation given{.flags = arguments.flags};
        if (const std::optional<std::string> file = given.option("--junit")) {
            require_junit_file(*file, given.option("--out").value_or(""));
            junit_file_ = *file;
        }
    }

    /// Also after a refusal, so that no CI server reads the report of an earlier run.
    void store_junit(Report& report) const {
        try {
            if (!junit_file_.empty()) {
                write_junit(junit_file_, report.json);
            }
        } catch (const std::exception& error) {
            set_failure(report.json, Status::kError, error.what());
        }
    }

    Report answer(const Arguments& arguments) const {
        if (arguments.command.empty()) {
            Report report{envelope(kind_), arguments.answer};
            report.json["text"] = arguments.answer;
            return report;
        }
        const Command& command = Registry<Command>::get(kind_);
        Invocation invocation = make_invocation(command, arguments);
        Report report;
        try {
            report = command.runs_many ? command.run(invocation) : run_once(command, invocation);
        } catch (const InvalidInput&) {
            // A setting that was read otherwise than it was meant is often the cause.
            std::ranges::for_each(invocation.config.warnings(), print_warning);
            throw;
        }
        if (interrupted()) {
            throw Interrupted();
        }
        return report;
    }

    Report run_once(const Command& command, Invocation& invocation) const {
        const Config& config = invocation.config;
        std::vector<Expectation> expectations = parse_expectations(invocation.options("--expect"));
        std::optional<ResultFolder> folder;
        if (!invocation.out.empty()) {
            if (command.check_out != nullptr) {
                command.check_out(invocation);
            }
            invocation.draft = folder.emplace(kind_, invocation).draft();
        }
        Report report = command.run(invocation);
        if (interrupted()) {
            // A waveform so far, or the best schedule so far, is worth keeping, but not at the cost
            // of whole results.
            if (folder && !std::filesystem::exists(invocation.out / "result.json")) {
                folder->publish();
            }
            throw Interrupted();
        }
        if (command.operands.empty()) {
            // A command that gave up has not read all that it would have.
            print_config_warnings(config, command, exit_status(status_of(report.json)) < 2);
            if (const std::string times = nanosecond_words(report.json);
                !times.empty() && config.state().setting("clock.period_ns") != nullptr) {
                report.text.insert(report.text.find('\n') + 1, summary_line("Real time", times));
            }
            if (!report.json.contains("approximations")) {
                report.json["approximations"] = config.state().imported().approximations;
            }
            add_approximations_line(report.text, report.json["approximations"]);
            report.json.emplace("config", config_json(config));
            report.json.emplace("inputs", inputs_json(config));
        }
        add_premises(expectations, report.premises);
        apply_expectations(expectations, report.json);
        if (folder) {
            folder->store(report.json);
        }
        return report;
    }

    int print(const Report& report) const {
        const Status status = status_of(report.json);
        const bool document = status == Status::kOk && !report.json_document.empty();
        if (!stream_.print(json_ ? (document ? report.json_document : json_text(report.json))
                                 : report.text)) {
            complain(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
            return exit_status(Status::kError);
        }
        const Json* const message = find_field(report.json, "error.message");
        if (!json_ && message != nullptr) {
            const bool failed_check = exit_status(status) == 1;
            complain((failed_check ? fmt::format("{}: ", status_name(status)) : "") +
                     message->get<std::string>());
        }
        return exit_status(status);
    }

    static void complain(const std::string& message) {
        std::fputs(fmt::format("cubenoc: {}\n", message).c_str(), stderr);
    }

    std::vector<std::string> words_;
    bool json_;
    std::string kind_ = "cubenoc";
    std::filesystem::path junit_file_;
    ReportStream stream_;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    handle_signals();
    enable_progress(isatty(STDERR_FILENO) != 0);
    return FrontEnd({argv + std::min(argc, 1), argv + argc}).run();
}

}  // namespace cubenoc
