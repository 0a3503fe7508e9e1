// Which module stands for the routers, and how its pins differ from those of cubenoc_router.
#pragma once

#include <optional>

#include "rtl/cosim/sources.hpp"
#include "rtl/own/flit_format.hpp"

namespace cubenoc {

enum class FlowControl : std::uint8_t { credit, valid_ready };
/// What a hop must have as the routing function says: nothing, its port, or its port and its VC.
enum class RouteCheck : std::uint8_t { none, ports, vcs };

struct PinChoice {
    FlowControl flow_control = FlowControl::credit;
    /// The module is the whole network, with a valid/ready port for each port of a core.
    bool whole_network = false;
    /// A valid/ready router lies behind credit adapters.
    bool adapted = false;
    /// A valid/ready port must offer the same flit until it is taken.
    bool holds_offers = false;
    /// The module's names, by cubenoc's.
    std::map<std::string, std::string> names;
    /// Its inputs that are tied to a number, which may have placeholders.
    std::map<std::string, std::string> constants;
    /// What the module's ports lead to; empty for cubenoc's order.
    std::vector<std::string> port_order;
    bool reset_high = false;
    unsigned reset_cycles = 4;
    /// Unset for cubenoc's header and payload.
    std::optional<FlitFormat> format;

    /// Valid/ready ports meet each other and the cores, with no link or interface between.
    bool direct() const { return flow_control == FlowControl::valid_ready && !adapted; }
    /// Whether the module cannot take the place of cubenoc_router as it is.
    bool needs_shell() const {
        return flow_control != FlowControl::credit || !names.empty() || !constants.empty() ||
               !port_order.empty() || reset_high || format;
    }
    std::string name_of(const std::string& pin) const {
        return names.contains(pin) ? names.at(pin) : pin;
    }
};

struct RouterChoice {
    /// With any file here, routers are the user's module `top`.
    RtlSources sources;
    std::string top = "cubenoc_router";
    /// It runs in lockstep, where it cannot ignore a feature unnoticed. So it need not declare that
    /// feature's parameter, which a gate netlist cannot do.
    bool compared = false;
    /// A check of the routes does the same for the features of routing.
    RouteCheck route_check = RouteCheck::none;
    PinChoice pins;
};

/// `setting` is PIN=NAME, where NAME is cubenoc's for that pin of the module, or PIN=NUMBER. Throws
/// InvalidInput for any other text.
void add_pin(PinChoice& pins, std::string_view setting);

/// Throws InvalidInput if a network that is joined as `pins` says would ignore a part of the
/// design.
void require_joinable(const Design& design, const PinChoice& pins);
/// The same if stock routers cannot work beside the user's.
void require_mixable(const Design& design, const PinChoice& pins);

}  // namespace cubenoc
