#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "hw/base/arithmetic.hpp"
#include "testbench/report/layouts.hpp"

namespace cubenoc::report {
namespace {

/// Beyond kMaxDrawnRouters, or so many in a row, a cell stands for one or more routers.
constexpr unsigned kMaxAcross = 64;
constexpr std::size_t kMaxCells = 4096;
constexpr std::size_t kMaxSlices = 64;

/// A hypercube's slices would have four routers each, so a large one is drawn as one grid.
std::vector<unsigned> drawn_radix(const StoredNetwork& network) {
    if (network.kind != "hypercube" || network.radix.size() < 3 ||
        !std::has_single_bit(network.routers.size())) {
        return network.radix;
    }
    const unsigned rows = 1U << std::countr_zero(network.routers.size()) / 2;
    return {static_cast<unsigned>(network.routers.size() / rows), rows};
}

class CubeLayout {
public:
    explicit CubeLayout(const StoredNetwork& network)
        : network_(network),
          radix_(drawn_radix(network)),
          columns_(radix_[0]),
          rows_(radix_.size() > 1 ? radix_[1] : 1),
          slices_(network.routers.size() / (std::size_t{columns_} * rows_)),
          arrows_(radix_ == network.radix && network.routers.size() <= kMaxDrawnRouters &&
                  std::max(columns_, rows_) <= kMaxAcross && slices_ <= kMaxSlices),
          block_columns_(ceil_div(columns_, kMaxAcross)),
          block_rows_(ceil_div(rows_, kMaxAcross)),
          cells_{static_cast<double>(ceil_div(columns_, block_columns_)),
                 static_cast<double>(ceil_div(rows_, block_rows_))} {
        const double across = std::max(cells_.x, cells_.y);
        const double side = slices_ == 1 ? std::clamp(52 * across, 560.0, 830.0)
                                         : std::clamp(46 * across, 250.0, 560.0);
        pitch_ = std::min(side / across, slices_ == 1 ? 96.0 : 72.0);
    }

    Layout lay_out() const {
        Layout layout;
        const auto cells = static_cast<std::size_t>(cells_.x * cells_.y);
        for (const auto& [slice, links] : busiest_slices(std::min(kMaxSlices, kMaxCells / cells))) {
            Panel panel{.size = pitch_ * cells_,
                        .caption = caption(slice),
                        .link_width = pitch_ * link_size(),
                        .timed = arrows_};
            add_grid_axes(panel, pitch_, block_columns_, block_rows_);
            for (std::uint32_t place = 0; place < columns_ * rows_; ++place) {
                const std::uint32_t router = slice * columns_ * rows_ + place;
                panel.routers.push_back(
                    {router, centre(router), arrows_ ? (is_dense() ? 0.17 : 0.21) * pitch_ : 0});
            }
            if (arrows_) {
                add_links(panel, links);
            } else {
                add_cells(panel, links);
            }
            layout.panels.push_back(std::move(panel));
        }
        layout.note = note(layout.panels.size());
        return layout;
    }

private:
    using Links = std::vector<const StoredLink*>;

    /// From afar its colours should merge into a map of the load, so it has wide links and small
    /// routers.
    bool is_dense() const { return pitch_ < 40 && slices_ == 1; }

    /// As a share of the pitch. Each dimension from the third up takes a part of a quarter turn.
    double link_size() const {
        const auto slanting = static_cast<double>(std::max<std::size_t>(radix_.size(), 2) - 2);
        return is_dense() ? 0.28 : std::min(0.16, 0.28 / (slanting + 1));
    }

    /// The links that leave each slice's routers, the busiest first.
    std::map<std::uint32_t, Links> busiest_slices(std::size_t count) const {
        std::map<std::uint32_t, Links> slices;
        for (const StoredLink& link : network_.links) {
            const std::uint32_t slice = link.from / (columns_ * rows_);
            if (slices.size() < count || slices.contains(slice)) {
                slices[slice].push_back(&link);
            }
        }
        return slices;
    }

    std::pair<unsigned, unsigned> cell_of(std::uint32_t router) const {
        return {router % columns_ / block_columns_, router / columns_ % rows_ / block_rows_};
    }

    Point centre(std::uint32_t router) const {
        const auto [column, row] = cell_of(router);
        return pitch_ * Point{column + 0.5, row + 0.5};
    }

    /// Twice the link's dimension, plus 1 if it leads to the next lower coordinate.
    unsigned way_of(const StoredLink& link) const {
        std::uint32_t from = link.from;
        std::uint32_t to = link.to;
        for (unsigned dimension = 0; dimension < radix_.size(); ++dimension) {
            const unsigned radix = radix_[dimension];
            if (from % radix != to % radix) {
                // Of two routers each is the other's next, so all their links run between them.
                const bool lower = radix == 2 ? to % radix == 0 : (from + 1) % radix != to % radix;
                return 2 * dimension + (lower ? 1 : 0);
            }
            from /= radix;
            to /= radix;
        }
        return 0;
    }

    /// From a router to the tip of its arrow. Higher dimensions fan out up and to the right.
    Point reach(unsigned way) const {
        const unsigned dimension = way / 2;
        const double sign = way % 2 == 0 ? pitch_ : -pitch_;
        if (dimension < 2) {
            return sign * (dimension == 0 ? Point{0.5, 0} : Point{0, 0.5});
        }
        const double angle =
            std::numbers::pi / 2 * (dimension - 1) / static_cast<double>(radix_.size() - 1);
        return 0.5 * sign * Point{std::cos(angle), -std::sin(angle)};
    }

    void add_links(Panel& panel, const Links& links) const {
        std::map<std::pair<std::uint32_t, unsigned>, Links> parallel;
        for (const StoredLink* link : links) {
            parallel[{link->from, way_of(*link)}].push_back(link);
        }
        for (const auto& [start, abreast] : parallel) {
            const auto [router, way] = start;
            const Point base = centre(router);
            add_arrows(panel, abreast, {base, base + 0.5 * reach(way), base + reach(way)},
                       way < 4 ? pitch_ : 0.3 * pitch_);
        }
    }

    void add_cells(Panel& panel, const Links& links) const {
        std::set<std::pair<unsigned, unsigned>> drawn;
        for (const StoredLink* link : links) {
            if (drawn.insert(cell_of(link->from)).second) {
                panel.links.push_back(
                    {link, cell_path(centre(link->from), pitch_), centre(link->from)});
            }
        }
    }

    std::string caption(std::uint32_t slice) const {
        std::vector<unsigned> place;
        for (std::size_t dimension = 2; dimension < radix_.size(); ++dimension) {
            place.push_back(slice % radix_[dimension]);
            slice /= radix_[dimension];
        }
        return place.empty()       ? ""
               : place.size() == 1 ? fmt::format("z = {}", place.front())
                                   : fmt::format("(x,y,{})", fmt::join(place, ","));
    }

    std::string note(std::size_t shown) const {
        std::string text = arrows_ ? "An arrow is the link that leaves a router that way"
                                   : "A cell shows the busiest link that leaves its routers";
        text += radix_ != network_.radix ? ". The routers stand in the order of their numbers."
                : rows_ > 1              ? "; x runs across, and y down."
                                         : ".";
        if (arrows_ && network_.kind == "torus") {
            text += " Arrows at the rim wrap round.";
        }
        if (arrows_ && slices_ > 1) {
            text += " Slanting arrows lead up to the next slice, and down to the one before.";
        }
        if (shown < slices_) {
            text += fmt::format(" These are the {} slices of {} with the busiest links.", shown,
                                figure(static_cast<double>(slices_)));
        }
        return text;
    }

    const StoredNetwork& network_;
    std::vector<unsigned> radix_;
    unsigned columns_;
    unsigned rows_;
    std::size_t slices_;
    bool arrows_;
    /// The routers of one cell.
    unsigned block_columns_;
    unsigned block_rows_;
    /// The columns and rows of a slice's picture.
    Point cells_;
    double pitch_ = 0;
};

}  // namespace

Layout cube_layout(const StoredNetwork& network) { return CubeLayout(network).lay_out(); }

}  // namespace cubenoc::report
