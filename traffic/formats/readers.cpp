#include "traffic/formats/readers.hpp"

#include "hw/base/require.hpp"
#include "traffic/chakra/file_set.hpp"
#include "traffic/formats/text.hpp"
#include "traffic/noc_trace/events.hpp"

namespace cubenoc {
namespace {

/// A pipe has no ending to go by, and a trace is often saved as `.txt`.
std::string format_of(std::string_view text, const std::string& file) {
    const std::string name = plain_name(file);
    for (const char* const ending : {".json", ".xml", ".csv", ".tsv"}) {
        if (name.ends_with(ending)) {
            return ending;
        }
    }
    const std::size_t first = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
    const char opening = first == std::string_view::npos ? ' ' : text[first];
    return opening == '{' ? ".json" : opening == '<' ? ".xml" : ".csv";
}

}  // namespace

Schedule read_schedule(std::string_view text, const std::string& file, std::uint64_t bytes) {
    if (chakra::is_trace_file(file)) {
        refuse("{}: a Chakra trace needs the other files of its set; give it as traffic.file",
               file);
    }
    if (noc_trace::is_trace(text)) {
        refuse("{}: a NoC trace needs the network's coordinates; give it as traffic.file", file);
    }
    const std::string format = format_of(text, file);
    if (format == ".json") {
        return read_schedule_json(text, file, bytes);
    }
    return format == ".xml" ? read_msccl(text, file, bytes) : read_trace(text, file);
}

}  // namespace cubenoc
