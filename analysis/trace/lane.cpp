#include "analysis/trace/lane.hpp"

namespace stepprof::trace {

Event Lane::pop() {
    constexpr std::size_t most_posts = 1024;
    Event event = ahead().front();
    stream_.pop();
    if (event.kind == Event::Kind::Enter) {
        frames_.push_back({event.path, event.time, now()});
    } else if (event.kind == Event::Kind::Exit) {
        if (trace_->routine(event.path).pattern == Pattern::Post) {
            posts_.push_back({{frames_.back().recorded, event.time}, call(event.site)});
        }
        if (posts_.size() > most_posts) {
            posts_.pop_front();
        }
        frames_.pop_back();
    }
    event.time = now().shown;
    return event;
}

Lane::Frame Lane::frame() const {
    return frames_.empty() ? Frame{model::kEmptyPath, Stamp::kLongAgo, now()} : frames_.back();
}

Call Lane::call(SiteId site) const {
    const Frame innermost = frame();
    return {thread_, innermost.path, site, innermost.begin.shown};
}

const Event* Lane::coming_collective() const {
    const PathId path = frames_.empty() ? model::kEmptyPath : frames_.back().path;
    const bool may_come = item(trace_->paths(), path).category == Category::MpiCollective;
    for (const Event& event : may_come ? ahead() : ahead().first(1)) {
        if (event.kind == Event::Kind::Collective) {
            return event.path == path ? &event : nullptr;
        }
        if (event.path == path && event.kind == Event::Kind::Exit) {
            break;
        }
    }
    return nullptr;
}

Call Lane::post_of(const Event& receive) const {
    const Nanoseconds posted = receive.transfer.posted;
    Call own = call(receive.site);
    if (posted >= frame().recorded) {
        return own;
    }
    const auto after =
        std::partition_point(posts_.begin(), posts_.end(),
                             [posted](const auto& post) { return post.recorded.first <= posted; });
    if (after != posts_.begin() && after[-1].recorded.contains(posted)) {
        return after[-1].call;
    }
    own.begin -= frame().recorded - posted;
    return own;
}

} // namespace stepprof::trace
