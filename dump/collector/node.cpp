#include "dump/collector/node.hpp"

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

void post_failure(arena::Mailbox& mailbox, const std::string& text) {
    for (std::size_t i = 0; i < mailbox.failure.size(); ++i) {
        mailbox.failure[i] = i < text.size() ? text[i] : '\0';
    }
    ++mailbox.failures;
}

} // namespace

Node::Node(arena::CollectorSettings settings)
    : settings_{std::move(settings)}, cpu_{cpu_model()},
      numbers_{model::CollectorMark::numbers_so_far(settings_.run.path, settings_.node)},
      next_heartbeat_{monotonic_now() + kFirstHeartbeat}, announcer_{settings_.node},
      publisher_{settings_.run.path, settings_.node} {}

model::ProcessKey Node::attach(const Descriptor& arena_file) {
    auto member = std::make_unique<Member>();
    member->memory = arena::Mapping::of_arena(arena_file);
    const arena::View view{member->memory.bytes()};
    const arena::Identity identity = view.header().identity;
    if (identity.rank < 0 || identity.rank >= identity.ranks) {
        throw arena::Corrupt{"the rank is out of range"};
    }

    model::Process process;
    process.key = numbers_.take(identity.rank, identity.forked != 0);
    process.begin = identity.started_unix - settings_.run.started_unix;
    process.host = settings_.node;
    process.cpu = cpu_;
    process.node_cores = usable_cores(); // The collector has unbound itself.

    ranks_seen_.insert(identity.rank);
    ranks_expected_ = std::max(ranks_expected_, identity.ranks_on_node);
    latest_arrival_ = monotonic_now();

    member->pid = identity.pid;
    member->unpublished_series = settings_.every > 0 ? 2 : 1;
    member->source = std::make_unique<Source>(
        view, identity, process, dictionary_, settings_.every,
        [this](Series series, Slice slice) { deliver(series, std::move(slice)); });
    members_[process.key] = std::move(member);
    return process.key;
}

void Node::deliver(Series series, Slice slice) {
    const model::Process process = slice.process;
    const Nanoseconds now = monotonic_now();
    batcher(series).add(std::move(slice), now, publisher_.is_congested());
    if (process.key.process != 0) {
        // A parent may be waiting for a forked child to exit, so the child does not wait for it.
        batcher(series).hurry(process.index, now);
    } else if (process.ending == model::Ending::Death) {
        batcher(series).hurry(process.index, now + kShortWait);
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
    publisher_.close(all_published, numbers_);
}

Nanoseconds Node::advance() {
    pass_on_news();

    Nanoseconds now = monotonic_now();
    const bool heartbeat = now >= next_heartbeat_;
    if (heartbeat) {
        next_heartbeat_ = now + model::kHeartbeat;
        publisher_.beat();
    }
    Nanoseconds idle = next_heartbeat_ - now;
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
        const arena::ClockOffset& clock = member->memory.as<arena::Header>()->clock_offset;
        if (const Nanoseconds error = clock.error; error > 0) {
            clock_error_ = error;
            clock_offset_ = clock.ahead.get();
        }
    }

    now = monotonic_now();
    idle = std::min(idle, announce_warnings(now) - now);
    release(Series::Interval, now);
    if (release(Series::Tick, now) || heartbeat) {
        publish_open_interval();
    }
    if (!publisher_.is_congested()) {
        idle = std::min({idle, intervals_.deadline().value_or(now + idle) - now,
                         ticks_.deadline().value_or(now + idle) - now});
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
            if (process.has_ended() && --member.unpublished_series == 0) {
                member.mailbox().finished = process.ending == model::Ending::Exit ? 1 : 0;
            }
        }
    }
    if (news.failure) {
        failure_ = news.failure;
    }
    for (const auto& [key, member] : members_) {
        member->mailbox().progress += static_cast<std::uint32_t>(news.published.size());
        if (news.failure) {
            post_failure(member->mailbox(), *news.failure);
        }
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
    while (!publisher_.is_congested()) {
        auto batch = batcher(series).take_ready(now, awaited);
        if (!batch) {
            break;
        }
        model::Header file = header(series, batch->index);
        file.collector = batch->part == 0 ? "" : fmt::format("+{}", batch->part);
        publisher_.submit(assemble(file, std::move(batch->slices), dictionary_));
        released = true;
    }
    return released;
}

void Node::publish_open_interval() {
    std::vector<Slice> slices;
    for (const auto& [key, member] : members_) {
        if (!member->source->has_ended()) {
            slices.push_back(member->source->open_interval());
        }
    }
    if (!slices.empty()) {
        const model::Header file = header(Series::Open, slices.front().process.index);
        publisher_.submit(assemble(file, std::move(slices), dictionary_));
    }
}

model::Header Node::header(Series series, std::int64_t index) const {
    model::Header result;
    result.run = settings_.run.id();
    result.series = series;
    result.index = index;
    result.started_unix = settings_.run.started_unix;
    result.every = settings_.every;
    result.clock_offset = clock_offset_;
    result.clock_error = clock_error_;
    return result;
}

} // namespace stepprof::collector
