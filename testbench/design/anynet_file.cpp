#include "testbench/design/anynet_file.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "traffic/formats/text.hpp"

namespace cubenoc {
namespace {

/// Takes the first line off `text`. Returns its words in lower case, without a comment.
std::vector<std::string> take_words(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string plain = with_plain_spaces(text.substr(0, end));
    std::string_view line = plain;
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    line = line.substr(0, std::min(line.find('#'), line.find("//")));
    std::vector<std::string> words;
    while (!(line = typed::trim(line)).empty()) {
        words.push_back(typed::lower(line.substr(0, line.find_first_of(" \t"))));
        line.remove_prefix(words.back().size());
    }
    return words;
}

bool is_kind(std::string_view word) { return word == "router" || word == "node"; }

class AnynetReader {
public:
    explicit AnynetReader(const std::string& file) : file_(file) {}

    void read_line(std::span<const std::string> words) {
        ++line_;
        if (words.empty()) {
            return;
        }
        const Item first = take_item(words);
        while (!words.empty()) {
            const Item other = take_item(words);
            const bool timed = !words.empty() && !is_kind(words.front());
            join(first, other, timed ? take_number(words, "a latency", 1, kMaxLatencyCycles) : 0);
        }
    }

    Anynet finish() && {
        require_no_gap(links_, "router");
        require_no_gap(nodes_, "node");
        Graph& graph = listing_.graph;
        graph.kind = "file";
        graph.description = "graph " + std::filesystem::path(file_).filename().string();
        graph.routers.resize(links_.size(), {.hosts = 0});
        for (const auto& [router, peers] : links_) {
            for (const auto& [peer, cycles] : peers) {
                const auto& back = links_.at(peer);
                const auto peer_edge =
                    static_cast<unsigned>(std::distance(back.begin(), back.find(router)));
                graph.routers[router].edges.push_back({RouterId{peer}, peer_edge, cycles, true});
            }
        }
        number_hosts();
        return std::move(listing_);
    }

private:
    struct Item {
        bool is_router;
        std::uint32_t number;
    };

    [[noreturn]] void fail(std::string_view why) const { refuse("{}:{}: {}", file_, line_, why); }

    std::uint32_t take_number(std::span<const std::string>& words, std::string_view what,
                              std::uint32_t low, std::uint32_t high) const {
        const std::optional<std::int64_t> number =
            words.empty() ? std::nullopt : typed::integer(words.front());
        if (!number || *number < low || *number > high) {
            fail(fmt::format(
                "expected {} from {} to {}, but found {}", what, low, high,
                words.empty() ? "the end of the line" : "'" + typed::shown(words.front()) + "'"));
        }
        words = words.subspan(1);
        return static_cast<std::uint32_t>(*number);
    }

    Item take_item(std::span<const std::string>& words) {
        if (!is_kind(words.front())) {
            fail(fmt::format("expected `router` or `node`, but found '{}'",
                             typed::shown(words.front())));
        }
        const bool is_router = words.front() == "router";
        words = words.subspan(1);
        if (!is_router) {
            return {false, take_number(words, "a node's number", 0, kMaxCores - 1)};
        }
        const std::uint32_t router = take_number(words, "a router's number", 0, kMaxRouters - 1);
        links_.try_emplace(router);
        return {true, router};
    }

    void join(Item from, Item to, unsigned cycles) {
        if (from.is_router && to.is_router) {
            return link(from.number, to.number, cycles);
        }
        if (!from.is_router && !to.is_router) {
            fail(fmt::format("node {} is joined to node {}; a node needs a router", from.number,
                             to.number));
        }
        const auto [node, router] =
            from.is_router ? std::pair(to.number, from.number) : std::pair(from.number, to.number);
        if (const std::uint32_t known = nodes_.try_emplace(node, router).first->second;
            known != router) {
            fail(fmt::format("node {} is on router {} here, but already on router {}", node, router,
                             known));
        }
        if (cycles > 1 && listing_.slow_node.empty()) {
            listing_.slow_node = fmt::format("{}:{}", file_, line_);
        }
    }

    /// The way back has no latency of its own, unless another line gives one.
    void link(std::uint32_t from, std::uint32_t to, unsigned cycles) {
        if (from == to) {
            fail(fmt::format("router {} is linked to itself", from));
        }
        links_[from][to] = cycles;
        links_[to].try_emplace(from, 0);
        for (const std::uint32_t end : {from, to}) {
            if (links_[end].size() > kMaxPorts) {
                fail(fmt::format("router {} has more than {} links", end, kMaxPorts));
            }
        }
    }

    void require_no_gap(const auto& by_number, std::string_view what) const {
        for (std::uint32_t number = 0; number < std::max<std::size_t>(by_number.size(), 1);
             ++number) {
            if (!by_number.contains(number)) {
                refuse("{0}: {1} {2} is missing; {1}s are numbered from 0 without a gap", file_,
                       what, number);
            }
        }
    }

    void number_hosts() {
        std::vector<GraphRouter>& routers = listing_.graph.routers;
        for (const auto& [node, router] : nodes_) {
            listing_.hosts.push_back(routers[router].hosts++);
        }
        std::vector<std::uint32_t> first_hosts{0};
        for (const GraphRouter& router : routers) {
            first_hosts.push_back(first_hosts.back() + router.hosts);
        }
        for (const auto& [node, router] : nodes_) {
            listing_.hosts[node] += first_hosts[router];
        }
    }

    const std::string& file_;
    std::size_t line_ = 0;
    /// By router, and then by peer: the latency towards that peer, as in Edge.
    std::map<std::uint32_t, std::map<std::uint32_t, unsigned>> links_;
    /// By node: its router.
    std::map<std::uint32_t, std::uint32_t> nodes_;
    Anynet listing_;
};

}  // namespace

bool is_anynet(std::string_view text) {
    std::vector<std::string> words;
    while (words.empty() && !text.empty()) {
        words = take_words(text);
    }
    return words.size() > 1 && typed::integer(words[1]) && std::ranges::any_of(words, is_kind);
}

Anynet read_anynet(std::string_view text, const std::string& name) {
    AnynetReader reader(name);
    while (!text.empty()) {
        reader.read_line(take_words(text));
    }
    return std::move(reader).finish();
}

}  // namespace cubenoc
