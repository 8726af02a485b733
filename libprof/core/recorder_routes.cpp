// The events that go by a route, outside their usual case.
//
// A thinned call has no event of its own in the sense of the time line: its time stays with the
// nearest call round it that is timed in full, its host. A probe measures how much a call leaves
// there, and the collector moves the estimate for all of them.

#include "libprof/core/usual_routes.hpp"
#include "utils/base/estimate.hpp"

#include <limits>

namespace stepprof::runtime {
namespace {

/// A probe's time by its weight. One that has lost its core would swamp the rest, so an unusual
/// probe adds only a small part of the total so far. The variance takes in what has been cut off,
/// which raises the limit for the next: long calls that keep coming count in full.
Nanoseconds weighted(Nanoseconds time, const Route& route,
                     const arena::ThinningFields& before) noexcept {
    constexpr double usual_multiple = 8;
    constexpr double largest_part = 1.0 / 32;
    const auto own = static_cast<double>(time);
    const double limit =
        std::max({route.weight * usual_multiple * route.time,
                  own + largest_part * static_cast<double>(before.weighted_time.get()),
                  2 * std::sqrt(std::fmax(0, before.variance.get()))});
    return nearest_time(std::min(route.weight * own, limit));
}

double mean_of(Nanoseconds total, std::int64_t calls) noexcept {
    return static_cast<double>(total) / static_cast<double>(std::max<std::int64_t>(calls, 1));
}

} // namespace

Mishap Recorder::enter(Token token, NameId region) noexcept {
    {
        const Event event{tree_.slot()};
        follow_epoch(event);
        if (Route* route = prepare_route(event, token, region)) {
            if (route->thinned == nullptr) {
                counters_.charge(event, *top_->node);
                push(event, prepare_timed(*top_, {route->node, route->index}, region, token),
                     time_);
            } else if (route->countdown >= 0) {
                push_thinned(event, *top_, *route, Timing::None);
            } else {
                push_probe(event, *route);
                return {};
            }
            complete_begin(region);
            return {};
        }
    }
    return begin(region);
}

Route* Recorder::find_route(Token token) const noexcept {
    return routes_.find({token, top_->index.get()});
}

/// Readies the route for a call, and counts down to its next review or probe. Null if the call can
/// have no frame.
Route* Recorder::prepare_route(const Event& event, Token token, NameId region) noexcept {
    rejoin_team(event);
    if (is_too_deep() || !folded_.empty()) {
        return nullptr;
    }
    Route* route = find_route(token);
    if (route == nullptr) {
        const NodeRef child = tree_.child(top_->index.get(), region, generation_);
        if (!child || !routes_.reserve()) {
            return nullptr;
        }
        forget_callees(); // Their routes may have moved.
        routes_.insert({.key = {token, top_->index.get()},
                        .epoch = arena::kNoEpoch,
                        .countdown = Budget::kCallsPerReview,
                        .index = child.index,
                        .region = region,
                        .node = child.node,
                        .thinned = nullptr,
                        .cell = 0,
                        .period = 0,
                        .weight = 0,
                        .time = static_cast<double>(child.node->times.live.exclusive.get())});
        route = find_route(token);
    }
    if (route->thinned == nullptr && route->countdown <= 0) {
        review(*route);
    }
    if (route->thinned == nullptr) {
        touch(event, *route->node);
    } else if (!route->thinned->fields.is_in(generation_)) {
        route->thinned->fields.advance_to(generation_);
        restart_probes(*route);
    }
    // A thinned call reads no counters, so those do not keep it from the usual path.
    const bool usual = !settings_.fenced && (route->thinned != nullptr || settings_.counters == 0);
    route->epoch = usual ? seen_epoch_ : arena::kNoEpoch;
    --route->countdown;
    return route;
}

void Recorder::review(Route& route) noexcept {
    if (!budget_.is_limited()) {
        route.countdown = std::numeric_limits<std::int32_t>::max();
        return;
    }
    route.countdown = Budget::kCallsPerReview;
    const auto exclusive = static_cast<double>(route.node->times.live.exclusive.get());
    const double mean =
        (exclusive - std::exchange(route.time, exclusive)) / Budget::kCallsPerReview;
    if (!budget_.review(time_.now(), mean)) {
        return;
    }
    if (route.cell == 0) {
        // The bottom of a worker's stack stands for a path that has no time of its own.
        const NodeIndex payer =
            route.key.parent == bottom_->index.get() ? arena::kRootNode : route.key.parent;
        route.cell = tree_.add_thinning(route.index, payer, generation_);
        ++thinned_routes_;
    }
    if (route.cell != 0) {
        route.thinned = &tree_.thinning_at(route.cell);
        route.time = mean;
        restart_probes(route);
    }
}

void Recorder::restart_probes(Route& route) noexcept {
    route.period = route.weight = 1;
    route.countdown = 0;
}

bool Recorder::try_begin_probe(Token token) noexcept {
    if (is_busy()) {
        return false;
    }
    const Event event{tree_.slot()};
    Route* route = usual_route(*top_, token);
    if (route == nullptr || route->thinned == nullptr || route->countdown > 0) {
        return false;
    }
    push_probe(event, *route);
    return true;
}

void Recorder::push_probe(const Event& event, Route& route) noexcept {
    push_thinned(event, *top_, route, Timing::Probe);
    complete_begin(route.region);
    const Nanoseconds ahead = host_clock(event, 0);
    top_->start = arena::plus(ahead, time_.now());
}

bool Recorder::try_end_probe(Token token) noexcept {
    if (is_busy() || top_->mark != mark_of(token, Timing::Probe)) {
        return false;
    }
    const Nanoseconds now = time_.now();
    const Event event{tree_.slot()};
    if (!folded_.empty()) {
        return false;
    }
    follow_epoch(event);
    const Nanoseconds host_time = host_clock(event, now);
    const Nanoseconds time = std::max(Nanoseconds{0}, arena::minus(host_time, top_->start));
    drop(top_);
    if (Route* route = find_route(token); route != nullptr && route->thinned != nullptr) {
        add_probe(*route, time, host_time);
    }
    return true;
}

/// It runs only while the host is the innermost call that is timed in full.
Nanoseconds Recorder::host_clock(const Event& event, Nanoseconds now) const noexcept {
    return arena::plus(top_->node->times.live.exclusive.get(),
                       arena::minus(now, event.position().last_event.get()));
}

void Recorder::add_probe(Route& route, Nanoseconds time, Nanoseconds host_time) noexcept {
    if (!route.thinned->fields.is_in(generation_)) {
        route.thinned->fields.advance_to(generation_);
        restart_probes(route);
    }
    arena::ThinningFields& fields = route.thinned->fields.live;
    const double weight = route.weight;
    const double deviation = static_cast<double>(time) - route.time;
    fields.weighted_time += weighted(time, route, fields);
    fields.variance += weight * (weight - 1) * deviation * deviation;
    fields.weight += route.weight;
    fields.probes += 1;

    constexpr double probes_in_mean = 16;
    route.time += deviation / probes_in_mean;
    if (budget_.has_outgrown(route.time)) {
        route.thinned = nullptr;
        route.epoch = arena::kNoEpoch;
        route.countdown = Budget::kCallsPerReview;
        route.time = static_cast<double>(route.node->times.live.exclusive.get());
        return;
    }
    // The latest probes know nothing of long calls that come rarely, or in bursts. Their time is in
    // the host's, which therefore pays for probes too.
    const double mean =
        std::max({route.time, mean_of(fields.weighted_time.get(), fields.weight.get()),
                  mean_of(host_time, fields.calls.get()) / thinned_routes_});
    route.period = budget_.next_period(route.period, mean);
    route.countdown = budget_.gap(route.period);
    route.weight = static_cast<std::uint16_t>(route.countdown + 1);
}

} // namespace stepprof::runtime
