// Faults that scripts/lint requires clang-tidy to find, each with the check that must report it.
#include <exception>
#include <string>
#include <vector>

namespace planted {

class exception;  // bugprone-forward-declaration-namespace

std::size_t moved(std::string text) {
    const std::string taken = std::move(text);
    return taken.size() + text.size();  // bugprone-use-after-move
}

template <class Words>
std::size_t instantiated(const Words& words) {
    std::size_t letters = 0;
    for (const auto word : words) {  // performance-for-range-copy
        letters += word.size();
    }
    return letters;
}

std::size_t copied(std::vector<std::string> words) {  // performance-unnecessary-value-param
    return instantiated(words);
}

}  // namespace planted
