// The settings of one run, from files and `key=value` texts. Later settings win. Each is checked
// against its key's declaration as it is set, and what is read is noted, so that a result can say
// which keys had an effect. Bad input throws InvalidInput.
#pragma once

#include <cubenoc/types.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

class Config {
public:
    /// Every key at its default.
    Config();
    /// A copy goes its own way: what is read from it is not noted in the original.
    Config(const Config& other);
    Config& operator=(const Config& other);
    ~Config();

    /// A TOML file, or a BookSim file if its name has another ending than `.toml`. A name with no
    /// ending, such as that of a pipe, may be either.
    void load(const std::filesystem::path& file);
    /// The same from memory. Paths in the text resolve against the folder of `name`.
    void load_text(std::string_view text, const std::filesystem::path& name);
    /// `key=value`, as on the command line.
    void set(std::string_view setting);
    void set(std::string_view key, std::string_view value);

    /// Whether the user gave a value. Asking does not count as an effect.
    bool is_set(std::string_view key) const;

    // Each of the following notes that the key had an effect. An undeclared key, or a value of
    // another type, is a std::logic_error.

    /// Whether the value is this word: `auto`, `none`, `routers`. Ask before reading a number.
    bool is(std::string_view key, std::string_view word) const;
    /// Whether the value is a list, or a shape with several sizes or in brackets.
    bool is_list(std::string_view key) const;
    /// An integer, or a size in bytes. The key's range keeps it within `Number`.
    template <class Number = std::uint64_t>
    Number integer(std::string_view key) const {
        return static_cast<Number>(signed_integer(key));
    }
    double real(std::string_view key) const;
    bool boolean(std::string_view key) const;
    /// A choice, a word or free text.
    std::string text(std::string_view key) const;
    /// Resolved against the file that set it; empty if the key has no value.
    std::filesystem::path path(std::string_view key) const;

    // A single value reads as a list of one, and no value as an empty list.
    template <class Number = std::uint32_t>
    std::vector<Number> integers(std::string_view key) const {
        std::vector<Number> numbers;
        for (const std::int64_t number : signed_integers(key)) {
            numbers.push_back(static_cast<Number>(number));
        }
        return numbers;
    }
    std::vector<std::string> texts(std::string_view key) const;
    std::vector<std::filesystem::path> paths(std::string_view key) const;

    /// The contents of an input file, whose hash goes into the result's `inputs`.
    std::string read_input(const std::filesystem::path& file) const;
    /// Notes what an `auto`, or a default that depends on other keys, came to. `value` is written
    /// as on the command line. It shows in results; the getters still give what was set.
    void resolve(std::string_view key, std::string_view value) const;

    /// Throws InvalidInput: "PLACE: KEY is VALUE; WHY".
    [[noreturn]] void refuse(std::string_view key, std::string_view why) const;
    void warn(std::string message) const;
    /// Those given to `warn`, each once.
    std::vector<std::string> warnings() const;
    /// Keys that were set but have had no effect so far.
    std::vector<std::string> unused_keys() const;

    /// The keys that had an effect, every `auto` resolved and every path absolute.
    std::string to_toml() const;

    struct State;
    /// For cubenoc's own use; the type is not installed.
    State& state() const { return *state_; }

private:
    std::int64_t signed_integer(std::string_view key) const;
    std::vector<std::int64_t> signed_integers(std::string_view key) const;

    std::unique_ptr<State> state_;
};

}  // namespace cubenoc
