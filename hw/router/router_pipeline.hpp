// One cycle of the stock router, with its allocators built from one kind of arbiter. Only a
// network with priorities has the switch allocator that knows of them, and only a router with trees
// asks which ports those have barred.
#pragma once

#include "hw/router/priority_switch_allocator.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {

// NOLINTBEGIN(cppcoreguidelines-virtual-class-destructor): routers live in an arena.
template <Arbiter Kind, class Switch = SwitchAllocator<Kind>>
class RouterPipeline : public RouterCore {
public:
    /// `more` are the further arguments of the switch allocator.
    template <class... More>
    RouterPipeline(RouterContext& shared, RouterId id, const More&... more)
        : RouterCore(shared, id),
          switch_allocator_(shared.arena, shared.switch_rivals, shared.design.topology->ports(id),
                            shared.design.topology->link().lanes > 1, more...),
          vc_allocator_(shared.arena, shared.design.topology->ports(id),
                        unicast_vcs(shared.design.router)),
          allocations_merged_(shared.design.router.stages < 3) {}

    [[gnu::flatten]] Departure* step(Cycle now, Departure* departures) override {
        return allocate(now, departures, {});
    }

protected:
    /// With three stages, a head that gets its VC in this cycle bids for the switch in the next.
    /// The switch's grants come last, so that a VC that a tail frees counts from the next cycle.
    Departure* allocate(Cycle now, Departure* departures, SwitchPorts barred) {
        if (allocations_merged_) {
            allocate_vcs(now);
        }
        const SwitchBids bids = bid_for_switch(barred);
        if (!allocations_merged_) {
            allocate_vcs(now);
        }
        return grant_switch(bids, now, departures);
    }

private:
    void allocate_vcs(Cycle now) {
        if (ports_awaiting_vc_ == 0) {
            return;
        }
        for (const VcRequest& request : request_vcs(now)) {
            if (vc_allocator_.decide(request)) {
                grant_vc(request);
            } else {
                inputs_[request.input.port].count_lost_vc();
            }
        }
    }

    std::span<const VcRequest> request_vcs(Cycle now) {
        VcRequest* const first = context().vc_requests.data();
        VcRequest* next = first;
        for (const unsigned port : Bits{ports_awaiting_vc_}) {
            for (const unsigned vc : Bits{inputs_[port].awaiting_vc()}) {
                if (request_vc({port, vc}, now, *next)) {
                    vc_allocator_.submit(*next++);
                }
            }
        }
        return {first, next};
    }

    SwitchBids bid_for_switch(SwitchPorts barred) {
        SwitchBids bids{.barred = barred};
        for (const unsigned port : Bits{busy_ports_}) {
            InputPort in = inputs_[port];
            if (const VcMask ready = in.request_switch(); ready != 0) {
                switch_allocator_.bid(port, ready, in.vcs(), bids);
            }
        }
        return bids;
    }

    Departure* grant_switch(const SwitchBids& bids, Cycle now, Departure* next) {
        switch_allocator_.grant(bids, [&](PortVc input) {
            const Departure& departure = *next++ = send(input, now);
            return departure.flit.tail();
        });
        return next;
    }

    Switch switch_allocator_;
    VcAllocator<Kind> vc_allocator_;
    bool allocations_merged_;
};

template <class Pipeline>
class RouterWithTrees final : public Pipeline {
public:
    using Pipeline::Pipeline;
    Departure* step(Cycle now, Departure* departures) override {
        TreeSwitch& trees = *this->trees();
        Departure* const end = this->allocate(now, departures, trees.barred());
        if (trees.busy()) {
            for (const Departure& departure : std::span(departures, end)) {
                trees.note(departure.input, departure.output);
            }
        }
        return end;
    }
};

#ifdef __x86_64__
/// The same cycle, compiled for the bit instructions that only the oldest x86 processors lack.
template <Arbiter Kind>
class RouterPipelineWithBmi final : public RouterPipeline<Kind> {
public:
    using RouterPipeline<Kind>::RouterPipeline;
    [[gnu::flatten, gnu::target("bmi,bmi2,popcnt")]] Departure* step(
        Cycle now, Departure* departures) override {
        return RouterPipeline<Kind>::step(now, departures);
    }
};
#endif
// NOLINTEND(cppcoreguidelines-virtual-class-destructor)

template <Arbiter Kind>
RouterCore& build_pipeline(RouterContext& context, RouterId id) {
    const RouterParameters& router = context.design.router;
    const bool trees = !trees_of(context.design).straps(id).empty();
    if (VnetClasses(router).levels > 1) {
        using WithPriorities = RouterPipeline<Kind, PrioritySwitchAllocator<Kind>>;
        return trees ? context.arena.make<RouterWithTrees<WithPriorities>>(context, id, router)
                     : context.arena.make<WithPriorities>(context, id, router);
    }
    if (trees) {
        return context.arena.make<RouterWithTrees<RouterPipeline<Kind>>>(context, id);
    }
#ifdef __x86_64__
    if (__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("popcnt")) {
        return context.arena.make<RouterPipelineWithBmi<Kind>>(context, id);
    }
#endif
    return context.arena.make<RouterPipeline<Kind>>(context, id);
}

template <Arbiter Kind>
ArbiterPolicy policy_of(ArbiterKind kind) {
    return {kind, Kind::kStatePerRequester, build_pipeline<Kind>};
}

}  // namespace cubenoc
