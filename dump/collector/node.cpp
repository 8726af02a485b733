#include "dump/collector/node.hpp"

#include "dump/collector/snapshots.hpp"
#include "utils/base/host.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::collector {
namespace {

using model::Series;

/// Soon, so that `info` can describe a young run, yet not for the shortest programs.
constexpr Nanoseconds kFirstHeartbeat = kSecond;

/// For the node's other ranks, after a flush or a death. They often do the same within moments.
constexpr Nanoseconds kShortWait = 250 * kMillisecond;

// In events, which take 24 bytes each until they are written.
constexpr std::size_t kFullTraceFile = std::size_t{1} << 19U;
constexpr std::size_t kSlightLag = std::size_t{1} << 23U;
constexpr std::size_t kHopelessLag = std::size_t{1} << 24U;

} // namespace

Node::Node(arena::CollectorSettings settings)
    : settings_{std::move(settings)}, cpu_{cpu_model()}, history_{settings_.run, settings_.node,
                                                                  dictionary_},
      next_heartbeat_{monotonic_now() + kFirstHeartbeat}, announcer_{settings_.node},
      publisher_{settings_.run, settings_.node, settings_.poll} {}

model::ProcessKey Node::attach(const arena::Identity& identity, const Descriptor& arena_file) {
    auto member = std::make_unique<Member>();
    member->memory = arena::Mapping::of_arena(arena_file);

    model::Process process;
    process.begin = identity.started_unix - settings_.run.started_unix;
    if (!is_figure(process.begin, -kLargestFigure)) {
        throw Error{"its clock is years away from the start of the run"};
    }
    History::Past past =
        history_.past_of(identity, process.begin, publisher_.name(), member->mailbox());
    if (members_.contains(past.key)) {
        throw Error{"another process has its rank and number"};
    }
    process.key = past.key;
    process.host = settings_.node;
    process.cpu = cpu_;
    process.node_cores = usable_cores(); // The collector has unbound itself.

    ranks_seen_.insert(identity.rank);
    ranks_expected_ = std::max(ranks_expected_, identity.ranks_on_node);
    latest_arrival_ = monotonic_now();
    if (identity.reduction.kind != Reduction::None && identity.ranks > 1) {
        reduction_ = identity.reduction;
    }

    for (const Series series : {Series::Interval, Series::Tick}) {
        const auto& published = past.published.of(series);
        if ((series == Series::Interval || settings_.every > 0) &&
            !(published && published->process.has_ended())) {
            member->unfinished.insert(series);
        }
    }
    member->mailbox().published =
        past.published.intervals ? past.published.intervals->process.index + 1 : 0;
    member->released = past.published;
    member->source = std::make_unique<Source>(
        arena::View{member->memory.bytes()}, identity, process, dictionary_, settings_.every,
        [this](Series series, Slice slice) { deliver(series, std::move(slice)); },
        std::move(past.published));
    if (identity.sample_rate > 0) {
        member->source->start_sampling(sampler_, identity.sample_rate);
    }
    if (identity.trace.ring > 0) {
        member->source->start_tracing(identity.trace, dictionary_.paths, traces_);
    }
    if (past.has_gaps) {
        member->source->add_warning(
            "some earlier files could not be read when the collector was replaced, so the "
            "next interval repeats their figures");
    }
    if (past.pooled) {
        member->source->add_warning(
            "the run is reduced, so what the replaced collector had not published is known only "
            "for the whole node, and is lost if one of its ranks had ended or has not come back");
    }
    Source& source = *member->source;
    members_[process.key] = std::move(member);
    for (const model::Decision& decision : decisions_) {
        source.decide(decision);
    }
    source.replay(switches_);
    publisher_.announce({process.key, process.begin, ""});
    return process.key;
}

void Node::deliver(Series series, Slice slice) {
    const std::int64_t index = slice.process.index;
    const bool forked = slice.process.key.process != 0;
    const bool died = slice.process.ending == model::Ending::Death;
    const Nanoseconds now = monotonic_now();
    batcher(series).add(std::move(slice), now);
    // A parent may be waiting for a forked child to exit, so the child does not wait for it.
    if (forked || died) {
        batcher(series).hurry(index, forked ? now : now + kShortWait);
    }
}

bool Node::expects_more_ranks() const {
    return std::ssize(ranks_seen_) < ranks_expected_ &&
           monotonic_now() < latest_arrival_ + Batcher::kGrace;
}

void Node::relay_warnings(model::ProcessKey key, const Descriptor& stream) {
    for (const std::string& text : source(key).take_new_warnings()) {
        announcer_.add(key.rank, text, stream, monotonic_now());
    }
}

Nanoseconds Node::announce_warnings(Nanoseconds now) {
    const bool complete = !expects_more_ranks();
    const bool over =
        complete && std::all_of(members_.begin(), members_.end(), [](const auto& entry) {
            return entry.second->source->has_ended();
        });
    return announcer_.announce(over ? Announcer::kNever : now,
                               complete ? std::ssize(ranks_seen_) : ranks_expected_);
}

void Node::close(bool all_published) {
    announcer_.announce(Announcer::kNever, 0);
    try {
        if (all_published) {
            history_.tidy_up();
        }
        publisher_.close(all_published);
    } catch (const std::exception&) {
        // Readers will find that a collector has gone, and call the run incomplete.
    }
}

Nanoseconds Node::advance() {
    pass_on_news();

    Nanoseconds now = monotonic_now();
    const bool heartbeat = now >= next_heartbeat_;
    if (heartbeat) {
        next_heartbeat_ = now + model::kHeartbeat;
        publisher_.beat();
    }
    Nanoseconds idle = sampler_.keep_up(next_heartbeat_ - now);
    for (const auto& [key, member] : members_) {
        Source& source = *member->source;
        if (heartbeat) {
            source.cut_now();
        }
        idle = source.keep_appointments(idle);
        if (const std::int64_t wanted = member->mailbox().wanted;
            wanted > member->mailbox().published) {
            intervals_.hurry(wanted - 1, now + kShortWait);
        }
        clock_offset_ = source.description().clock_offset().value_or(clock_offset_);
    }

    now = monotonic_now();
    idle = std::min(idle, announce_warnings(now) - now);
    publish_traces(kFullTraceFile);
    release(Series::Interval, now);
    if (release(Series::Tick, now) || heartbeat) {
        publish_open_interval();
    }
    for (const Series series : {Series::Interval, Series::Tick}) {
        if (const auto deadline = batcher(series).deadline();
            deadline && publisher_.has_room_for(series)) {
            idle = std::min(idle, *deadline - now);
        }
    }
    return std::max(idle, Nanoseconds{0});
}

void Node::pass_on_news() {
    const Publisher::News news = publisher_.take_news();
    for (const auto& [file, processes] : news.published) {
        failure_.reset();
        for (const model::Process& process : processes) {
            Member& member = *members_.at(process.key);
            if (file.series == Series::Interval) {
                member.mailbox().published = process.index + 1;
            }
            if (process.has_ended()) {
                member.unfinished.erase(file.series);
            }
        }
    }
    for (const auto& [key, member] : members_) {
        member->mailbox().progress += static_cast<std::uint32_t>(news.published.size());
        if (news.started_over) {
            release_again(*member);
        }
    }
    if (const auto& trouble = news.failure ? news.failure : news.started_over) {
        post_failure(*trouble);
    }
    if (news.failure) {
        failure_ = news.failure;
    }
    for (const Mail& mail : news.mail) {
        take_mail(mail);
    }
}

void Node::take_mail(const Mail& mail) {
    if (const auto* refusal = std::get_if<model::Reply>(&mail)) {
        publisher_.submit(*refusal);
    } else if (const auto* decision = std::get_if<model::Decision>(&mail)) {
        for (const auto& [key, member] : members_) {
            member->source->decide(*decision);
        }
        decisions_.push_back(*decision);
    } else {
        obey(std::get<model::Request>(mail));
    }
}

void Node::obey(const model::Request& request) {
    model::Reply reply{request.number};
    for (const auto& [key, member] : members_) {
        reply.ranks = std::max(reply.ranks, member->source->description().blank().ranks);
        if (request.is_for(key.rank) && !member->source->has_ended()) {
            reply.answers.push_back(member->source->obey(request));
        }
    }
    if (request.verb == model::Verb::Dump) {
        // The intervals before the open one do not wait for the node's other ranks.
        for (const model::Answer& answer : reply.answers) {
            intervals_.hurry(answer.interval - 1, 0);
        }
        release(Series::Interval, monotonic_now());
        publish_open_interval();
    } else if (request.verb == model::Verb::Enable || request.verb == model::Verb::Disable) {
        publish_traces(0);
        switches_.push_back(request);
    }
    publisher_.submit(std::move(reply));
}

void Node::release_again(Member& member) {
    for (const Series series : {Series::Interval, Series::Tick}) {
        history_.arrears(series) = {}; // Nothing counts as published any more.
        if (auto total = std::exchange(member.released.of(series), std::nullopt)) {
            member.unfinished.insert(series);
            const std::int64_t index = total->process.index;
            batcher(series).add(std::move(*total), monotonic_now());
            batcher(series).hurry(index, 0);
        }
    }
}

void Node::post_failure(std::string text) {
    // A long path must not crowd out the cause, which comes after it.
    constexpr std::size_t room = std::tuple_size_v<decltype(arena::Mailbox::failure)>;
    constexpr std::string_view dots = "...";
    if (text.size() > room) {
        text.replace(room / 4, text.size() - room + dots.size(), dots);
    }
    text.resize(room);
    for (const auto& [key, member] : members_) {
        std::copy(text.begin(), text.end(), member->mailbox().failure.begin());
        ++member->mailbox().failures;
    }
}

bool Node::release(Series series, Nanoseconds now) {
    const Batcher::Awaited awaited = [&](std::int64_t index) {
        return expects_more_ranks() ||
               std::any_of(members_.begin(), members_.end(), [&](const auto& entry) {
                   const Source& source = *entry.second->source;
                   return entry.first.process == 0 && !source.has_ended() &&
                          source.next_index(series) <= index;
               });
    };
    bool released = false;
    while (publisher_.has_room_for(series)) {
        std::vector<Batch> batches = batcher(series).take_ready(now, awaited);
        if (batches.empty()) {
            break;
        }
        publish_traces(0);
        for (Batch& batch : batches) {
            publish(series, std::move(batch));
        }
        released = true;
    }
    return released;
}

void Node::publish(Series series, Batch batch) {
    Reducing reducing{reduction_};
    for (Slice& slice : batch.slices) {
        Member& member = *members_.at(slice.process.key);
        std::optional<Slice>& life = member.released.of(series);
        accumulate(life, slice);
        // With only some steps or times kept, a new collector drops its first, whole reading.
        if (reduction_.kind == Reduction::None ||
            member.source->description().filter().is_timed()) {
            continue;
        }
        if (life && slice.process.has_ended()) {
            reducing.lives.push_back(*life);
        }
        if (history_.arrears(series).settle(slice)) {
            reducing.mingled.insert(slice.process.key);
        }
    }
    model::Header file = header(series, batch.index);
    file.collector = batch.part == 0 ? "" : fmt::format("+{}", batch.part);
    submit(std::move(file), std::move(batch.slices), std::move(reducing));
}

void Node::submit(model::Header file, std::vector<Slice> slices, Reducing reducing) {
    publisher_.submit(reduction_.kind == Reduction::None
                          ? assemble(std::move(file), std::move(slices), dictionary_)
                          : assemble_reduced(std::move(file), std::move(slices), dictionary_,
                                             std::move(reducing)));
}

/// With 0 it comes before each snapshot, so whoever has read one can read its trace too.
void Node::publish_traces(std::size_t least_events) {
    std::size_t events = 0;
    for (const TracePiece& piece : traces_.pieces) {
        events += piece.rows.events.size();
    }
    const std::size_t behind = events + publisher_.queued_events();
    using Lag = TraceQueue::Lag;
    traces_.lag = behind < kSlightLag     ? Lag::None
                  : behind < kHopelessLag ? Lag::Slight
                                          : Lag::Hopeless;
    if (!traces_.pieces.empty() && events >= least_events) {
        publisher_.submit(assemble(header(Series::Trace, trace_files_++),
                                   std::exchange(traces_.pieces, {}), dictionary_));
    }
}

void Node::publish_open_interval() {
    publish_traces(0);
    std::vector<Slice> slices;
    for (const auto& [key, member] : members_) {
        if (!member->source->has_ended()) {
            slices.push_back(member->source->open_interval());
            history_.arrears(Series::Interval).withhold(slices.back());
        }
    }
    if (!slices.empty()) {
        const model::Header file = header(Series::Open, slices.front().process.index);
        submit(file, std::move(slices), {reduction_});
    }
}

model::Header Node::header(Series series, std::int64_t index) const {
    model::Header result;
    result.series = series;
    result.index = index;
    result.started_unix = settings_.run.started_unix;
    result.every = settings_.every;
    result.clock_offset = clock_offset_.ahead;
    result.clock_error = clock_offset_.error;
    return result;
}

} // namespace stepprof::collector
