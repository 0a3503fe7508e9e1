#include "rtl/power/logic_function.hpp"

#include "hw/base/require.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

/// Negation binds most tightly, and then XOR, AND and OR. A space between two operands is an AND.
class FunctionParser {
public:
    explicit FunctionParser(std::string_view text) : whole_(text), text_(text) {}

    LogicFunction parse() {
        constexpr std::size_t kMaxLetters = 4096;
        require(text_.size() <= kMaxLetters);
        disjunction();
        require(text_.empty());
        return std::move(steps_);
    }

private:
    using Kind = LogicStep::Kind;

    void require(bool legal) const {
        if (!legal) {
            refuse("`{}` is no Boolean function", typed::shown(whole_));
        }
    }

    bool accept(std::string_view marks) {
        text_ = typed::trim(text_);
        const bool found = !text_.empty() && marks.find(text_.front()) != std::string_view::npos;
        text_.remove_prefix(found ? 1 : 0);
        return found;
    }

    void disjunction() {
        for (conjunction(); accept("+|"); steps_.push_back({Kind::disjunction})) {
            conjunction();
        }
    }

    void conjunction() {
        exclusion();
        while (accept("*&") || (!text_.empty() && text_.find_first_of("+|)") != 0)) {
            exclusion();
            steps_.push_back({Kind::conjunction});
        }
    }

    void exclusion() {
        for (operand(); accept("^"); steps_.push_back({Kind::exclusion})) {
            operand();
        }
    }

    void operand() {
        if (accept("!")) {
            operand();
            steps_.push_back({Kind::negation});
        } else if (accept("(")) {
            disjunction();
            require(accept(")"));
        } else {
            const std::string name(text_.substr(0, text_.find_first_of(" \t\r\n!'^*&+|()")));
            require(!name.empty());
            text_.remove_prefix(name.size());
            steps_.push_back({name == "0"   ? Kind::zero
                              : name == "1" ? Kind::one
                                            : Kind::name,
                              name});
        }
        while (accept("'")) {
            steps_.push_back({Kind::negation});
        }
    }

    std::string_view whole_;
    std::string_view text_;
    LogicFunction steps_;
};

}  // namespace

LogicFunction parse_logic_function(std::string_view text) { return FunctionParser(text).parse(); }

}  // namespace cubenoc
