#include "rtl/cosim/module.hpp"

#include <cubenoc/random.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <limits>
#include <utility>

#include "io/files.hpp"
#include "rtl/cosim/verilator_output.hpp"
#include "rtl/tools/descriptor.hpp"

namespace cubenoc {
namespace {

/// The library stays loaded: Verilator's runtime has thread-local objects with destructors.
const CubenocShim* load_shim(const std::filesystem::path& file) {
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void* entry = library == nullptr ? nullptr : dlsym(library, "cubenoc_shim");
    if (entry == nullptr) {
        throw std::runtime_error(fmt::format("cannot load a cached build ({}); remove {}",
                                             dlerror(), file.parent_path().string()));
    }
    return reinterpret_cast<CubenocShimEntry>(entry)();
}

/// Verilator takes a positive int, and draws much alike from small ones. Seed 1 stays 1.
int verilator_seed(std::uint64_t seed) {
    return static_cast<int>((mix(seed) - mix(1)) % std::numeric_limits<int>::max()) + 1;
}

std::filesystem::path draft_of(const std::filesystem::path& file) {
    return file.string() + ".draft";
}

}  // namespace

Module::Module(const Recipe& recipe, const RtlRun& run)
    : build_(verilate(recipe)),
      run_(run),
      shim_(load_shim(build_.library)),
      context_(shim_->open_context(verilator_seed(run.seed))) {}

Module::~Module() { shim_->close_context(context_); }

void Module::write_coverage(const std::filesystem::path& file) const {
    if (const char* failure = shim_->write_coverage(context_, file.c_str())) {
        throw std::runtime_error(failure);
    }
}

// Verilator gives its counts only to a file, and a run may have no folder to write to.
void Module::add_cover_counts(CoverCounts& counts) const {
    const Descriptor memory(memfd_create("coverage", MFD_CLOEXEC));
    const std::string file = fmt::format("/proc/self/fd/{}", memory.get());
    write_coverage(file);
    for (const auto& [name, count] : cover_properties(read_file(file))) {
        counts[name] += count;
    }
}

Instance::Instance(std::shared_ptr<Module> module, const std::string& scope, std::string name)
    : module_(std::move(module)),
      shim_(*module_->shim_),
      window_(module_->run_.window),
      name_(std::move(name)),
      instance_(shim_.create(module_->context_, scope.c_str())),
      clock_(pin("clk_i")) {
    const std::vector<PinDeclaration>& pins = module_->build().module.pins;
    for (unsigned number = 0; number < pins.size(); ++number) {
        if (pins[number].input) {
            Pin(shim_.pin(instance_, number), pins[number].bits).clear();
        }
    }
}

Instance::~Instance() {
    if (wave_ != nullptr) {
        shim_.close_wave(wave_);
    }
    if (std::error_code error; !wave_file_.empty()) {
        std::filesystem::remove(draft_of(wave_file_), error);
    }
    shim_.destroy(instance_);
}

Pin Instance::pin(std::string_view name) const {
    const std::vector<PinDeclaration>& pins = module_->build().module.pins;
    const auto found = std::ranges::find(pins, name, &PinDeclaration::name);
    return found == pins.end() ? Pin()
                               : Pin(shim_.pin(instance_, found - pins.begin()), found->bits);
}

void Instance::reset() {
    const Pin reset = pin("rst_ni");
    // Until the reset has acted, the registers hold arbitrary values that no assertion expects.
    shim_.check_assertions(module_->context_, false);
    now_ = 0;
    fresh_ = true;
    failure_.clear();
    final_failure_.reset();
    reset.set(0);
    for (unsigned half = 0; half < 2 * module_->run_.reset_cycles; ++half) {
        clock_.set(half % 2);
        evaluate(0);
    }
    reset.set(1);
    evaluate(0);
    shim_.check_assertions(module_->context_, true);
}

std::optional<std::string> Instance::after_call(const char* failure) const {
    // The next call to the shim takes the text away.
    std::optional<std::string> kept = failure == nullptr ? std::nullopt : std::optional(failure);
    if (const char* const text = shim_.take_printed(); text != nullptr && module_->run_.print) {
        module_->run_.print(name_, now_, text);
    } else if (text != nullptr) {
        std::fputs(text, stderr);
    }
    return kept;
}

void Instance::evaluate(std::uint64_t time_ps) {
    if (const auto failure = after_call(shim_.evaluate(instance_, time_ps))) {
        failure_ = fmt::format("cycle {}, {}: {}", now_, name_, *failure);
        throw AssertionFailure(failure_);
    }
}

void Instance::follow() { evaluate(window_.rise_ps(now_)); }

void Instance::settle() {
    clock_.set(0);
    evaluate(fresh_ ? 0 : window_.fall_ps(now_));
}

void Instance::rise(Cycle now) {
    if (wave_ != nullptr && now > now_) {
        dump_cycle();
    }
    clock_.set(1);
    evaluate(window_.rise_ps(now));
    now_ = now;
    fresh_ = false;
    final_failure_.reset();
}

const std::string& Instance::finish() {
    if (!final_failure_) {
        const auto failure =
            after_call(failure_.empty() ? shim_.finish(instance_, window_.fall_ps(now_)) : nullptr);
        final_failure_ =
            failure ? fmt::format("cycle {}, {}, in a final block: {}", now_, name_, *failure) : "";
    }
    return *final_failure_;
}

void Instance::open_wave(const std::filesystem::path& file) {
    wave_file_ = file;
    next_wave_cycle_ = 0;
    wave_ = shim_.open_wave(instance_, draft_of(file).c_str());
    check_wave(wave_ == nullptr ? std::strerror(errno) : nullptr);
}

/// A cycle's inputs are known only when it ends, so both of its halves are written then. The clock
/// is shown high without an evaluation, which would be an edge.
void Instance::dump_cycle() {
    if (!window_.holds(now_) || now_ < next_wave_cycle_) {
        return;
    }
    next_wave_cycle_ = now_ + 1;
    clock_.set(1);
    check_wave(shim_.dump_wave(wave_, window_.rise_ps(now_)));
    // Verilator writes changes only after an evaluation. After a failure there must be none.
    if (failure_.empty()) {
        settle();
        check_wave(shim_.dump_wave(wave_, window_.fall_ps(now_)));
    }
}

void Instance::close_wave() {
    if (wave_ == nullptr) {
        return;
    }
    // After a mismatch, the outputs of this last cycle are the ones to look at.
    dump_cycle();
    check_wave(shim_.close_wave(std::exchange(wave_, nullptr)));
    std::filesystem::rename(draft_of(wave_file_), wave_file_);
}

void Instance::check_wave(const char* failure) const {
    if (failure != nullptr) {
        throw std::runtime_error(fmt::format("cannot write {}: {}", wave_file_.string(), failure));
    }
}

}  // namespace cubenoc
