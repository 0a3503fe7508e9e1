// The messages of a Chakra file, each of which follows its length. The file may be gzipped, and is
// then unpacked only as far as it is read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cubenoc::chakra {

inline constexpr std::uint64_t kMaxMessageBytes = std::uint64_t{64} << 20U;

class MessageStream {
public:
    /// `contents` outlives this. `file` names it in messages.
    MessageStream(std::string_view contents, std::string file);
    ~MessageStream();
    MessageStream(const MessageStream&) = delete;
    MessageStream& operator=(const MessageStream&) = delete;

    /// The next message, which is valid until the next call; nothing at the end of the file.
    std::optional<std::string_view> next();

    /// Throws InvalidInput for the message that `next` was last asked for, with its place.
    [[noreturn]] void refuse_damaged(std::string_view why) const;

private:
    class Gunzip;

    /// Whether so many bytes are left.
    bool has(std::uint64_t bytes);
    std::uint64_t take_length();

    std::string file_;
    std::unique_ptr<Gunzip> gunzip_;
    std::string unpacked_;
    /// The end of the contents, or of `unpacked_`.
    std::string_view unread_;
    std::uint64_t position_ = 0;
    std::uint64_t message_start_ = 0;
};

}  // namespace cubenoc::chakra
