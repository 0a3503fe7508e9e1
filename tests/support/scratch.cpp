#include "tests/support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <system_error>

#include "io/files.hpp"

namespace cubenoc::test {

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "cubenoc-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), name);
    }
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view text) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
}

std::string Scratch::read(const std::string& name) const { return read_file(path_ / name); }

}  // namespace cubenoc::test
