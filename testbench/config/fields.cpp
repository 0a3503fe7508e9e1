#include "testbench/config/fields.hpp"

#include <algorithm>
#include <sstream>

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {

std::vector<std::optional<KeyValue::Item>> parse_fields(std::span<const Key> fields,
                                                        const std::string& text) {
    std::vector<std::optional<KeyValue::Item>> values(fields.size());
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        const auto field =
            std::ranges::find(fields, typed::lower(word.substr(0, equals)), &Key::name);
        if (field == fields.end() || equals >= word.size() - 1 || values[field - fields.begin()]) {
            std::string names;
            for (const Key& known : fields) {
                names += (names.empty()              ? ""
                          : &known == &fields.back() ? " and "
                                                     : ", ") +
                         known.name + "=";
            }
            refuse("'{}' is not one of {}, each once", typed::shown(word), names);
        }
        values[field - fields.begin()] =
            parse_items(*field, {word.substr(equals + 1)}, false, {}).items[0];
    }
    return values;
}

}  // namespace cubenoc
