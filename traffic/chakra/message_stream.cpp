#include "traffic/chakra/message_stream.hpp"

#include <protozero/varint.hpp>
#define ZLIB_CONST
#include <zlib.h>

#include "hw/base/require.hpp"
#include "io/files.hpp"

namespace cubenoc::chakra {

class MessageStream::Gunzip {
public:
    Gunzip(std::string_view packed, const std::string& file) : file_(file) {
        constexpr int kGzipHeader = 16;
        stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
        if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~Gunzip() { inflateEnd(&stream_); }
    Gunzip(const Gunzip&) = delete;
    Gunzip& operator=(const Gunzip&) = delete;

    bool finished() const { return finished_; }

    void append_some(std::string& text) {
        constexpr uInt kPiece = 1U << 16U;
        text.resize(text.size() + kPiece);
        stream_.next_out = reinterpret_cast<Bytef*>(&text[text.size() - kPiece]);
        stream_.avail_out = kPiece;
        const int status = inflate(&stream_, Z_NO_FLUSH);
        text.resize(text.size() - stream_.avail_out);
        unpacked_bytes_ += kPiece - stream_.avail_out;
        if (unpacked_bytes_ > kMaxFileBytes) {
            refuse("{}: it unpacks to more than the limit of {} GiB for a file; trace fewer steps",
                   file_, kMaxFileBytes >> 30U);
        }
        if (status == Z_STREAM_END) {
            // Gzipped files may be joined end to end.
            finished_ = stream_.avail_in == 0;
            inflateReset(&stream_);
        } else if (status == Z_BUF_ERROR) {
            refuse("{}: the file is truncated: its gzip data stops before its end", file_);
        } else if (status != Z_OK) {
            refuse("{}: the file is damaged: gzip reports \"{}\"", file_,
                   stream_.msg == nullptr ? zError(status) : stream_.msg);
        }
    }

private:
    const std::string& file_;
    z_stream stream_{};
    std::uint64_t unpacked_bytes_ = 0;
    bool finished_ = false;
};

MessageStream::MessageStream(std::string_view contents, std::string file) : file_(std::move(file)) {
    if (contents.starts_with("\x1f\x8b")) {
        gunzip_ = std::make_unique<Gunzip>(contents, file_);
    } else {
        unread_ = contents;
    }
}

MessageStream::~MessageStream() = default;

bool MessageStream::has(std::uint64_t bytes) {
    if (gunzip_ && unread_.size() < bytes) {
        unpacked_.erase(0, unpacked_.size() - unread_.size());
        while (unpacked_.size() < bytes && !gunzip_->finished()) {
            gunzip_->append_some(unpacked_);
        }
        unread_ = unpacked_;
    }
    return unread_.size() >= bytes;
}

std::uint64_t MessageStream::take_length() {
    has(protozero::max_varint_length);
    const char* behind = unread_.data();
    std::uint64_t length = 0;
    try {
        length = protozero::decode_varint(&behind, unread_.data() + unread_.size());
    } catch (const protozero::exception&) {
        refuse_damaged("a message has no valid length");
    }
    position_ += behind - unread_.data();
    unread_.remove_prefix(behind - unread_.data());
    return length;
}

std::optional<std::string_view> MessageStream::next() {
    message_start_ = position_;
    if (!has(1)) {
        return std::nullopt;
    }
    const std::uint64_t length = take_length();
    if (length > kMaxMessageBytes) {
        refuse_damaged(fmt::format("a message claims {} bytes, and the limit is {} MiB", length,
                                   kMaxMessageBytes >> 20U));
    }
    if (!has(length)) {
        refuse_damaged(fmt::format("a message has {} bytes, but the file ends after {} of them",
                                   length, unread_.size()));
    }
    const std::string_view message = unread_.substr(0, length);
    unread_.remove_prefix(length);
    position_ += length;
    return message;
}

void MessageStream::refuse_damaged(std::string_view why) const {
    refuse("{}: the file is truncated, damaged or no Chakra trace: at byte {}{}, {}", file_,
           message_start_, gunzip_ ? " of its unpacked data" : "", why);
}

}  // namespace cubenoc::chakra
