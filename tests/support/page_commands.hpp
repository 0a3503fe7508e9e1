// The commands that a page offers, as a reader copies them and a shell runs them.
#pragma once

#include <string>
#include <vector>

namespace cubenoc::test {

inline std::vector<std::string> page_commands(const std::string& page) {
    const std::string opening = "<pre class=\"command\"><code>";
    std::vector<std::string> commands;
    for (std::size_t at = page.find(opening); at != std::string::npos;
         at = page.find(opening, at)) {
        std::string& command = commands.emplace_back();
        for (at += opening.size(); page.at(at) != '<'; ++at) {
            if (page[at] == '&') {
                command += static_cast<char>(std::stoi(page.substr(at + 2, 3)));
                at = page.find(';', at);
            } else {
                command += page[at];
            }
        }
    }
    return commands;
}

/// The arguments of a shell that runs `command`, and for which `cubenoc` is `program`.
inline std::vector<std::string> shell_words(const std::string& program,
                                            const std::string& command) {
    return {"sh", "-c", "cubenoc() { \"$0\" \"$@\"; }; " + command, program};
}

}  // namespace cubenoc::test
