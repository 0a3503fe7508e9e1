#include "testbench/config/foreign_file.hpp"

#include <array>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

struct ForeignKind {
    /// A file is of this kind if it has the ending, or a line that begins with the mark.
    std::string_view ending;
    std::string_view mark;
    std::string_view what;
};

/// The first that fits counts.
constexpr std::array kForeignKinds{
    ForeignKind{.mark = "mesh_dim_x:", .what = "a YAML configuration of Noxim"},
    ForeignKind{.mark = "routing_algorithm:", .what = "a YAML configuration of Noxim"},
    ForeignKind{.mark = "npus_count:", .what = "a YAML configuration of ASTRA-sim"},
    ForeignKind{.mark = "from m5", .what = "a Python script for gem5"},
    ForeignKind{.mark = "import m5", .what = "a Python script for gem5"},
    ForeignKind{.ending = ".yaml", .mark = "---", .what = "a YAML file, such as Noxim reads"},
    ForeignKind{.ending = ".yml", .what = "a YAML file, such as Noxim reads"},
    ForeignKind{.ending = ".ini", .what = "an INI file, such as CNSim reads and gem5 writes"},
    ForeignKind{.ending = ".py", .what = "a Python script, such as gem5 runs"}};

}  // namespace

void refuse_foreign_file(std::string_view text, const std::filesystem::path& name) {
    const std::string ending = typed::lower(name.extension().string());
    const std::string lines = fmt::format("\n{}", typed::without_byte_order_mark(text));
    for (const ForeignKind& kind : kForeignKinds) {
        if ((!ending.empty() && ending == kind.ending) ||
            (!kind.mark.empty() && ending != ".toml" &&
             lines.find(fmt::format("\n{}", kind.mark)) != std::string::npos)) {
            refuse(
                "{}: it is {}. cubenoc reads its own TOML files and BookSim's files; `cubenoc "
                "keys` lists the keys in which to describe the same network",
                name.string(), kind.what);
        }
    }
}

}  // namespace cubenoc
