#include "libprof/bindings/bridge_profile.hpp"

#include "dump/arena/cut.hpp"
#include "libprof/process/entry.hpp"
#include "utils/base/estimate.hpp"

#include <algorithm>

namespace stepprof::bridge {
namespace {

/// Thinned calls have left their time with a payer, which may be thinned itself.
void move_estimates(arena::ThreadCut& thread, LiveThread& nodes) {
    std::ranges::sort(thread.thinnings, {}, &arena::ThinningReading::payer);
    for (const arena::ThinningReading& thinned : thread.thinnings) {
        if (thinned.payer < thinned.node && thinned.node < nodes.size()) {
            const Nanoseconds moved =
                std::min(nodes[thinned.payer].exclusive,
                         estimated_time(thinned.calls, thinned.weight, thinned.weighted_time));
            nodes[thinned.payer].exclusive -= moved;
            nodes[thinned.node].exclusive += moved;
            nodes[thinned.node].calls += thinned.calls;
        }
    }
}

LiveThread live_thread(arena::ThreadCut& thread, runtime::CodeNames& names, Nanoseconds now) {
    LiveThread nodes(thread.nodes.empty() ? 1 : thread.nodes.back().index + 1);
    for (const arena::NodeReading& node : thread.nodes) {
        if (node.index != arena::kRootNode && node.parent >= node.index) {
            throw arena::Corrupt{"a node is out of order"};
        }
        nodes[node.index] = {node.parent,
                             node.index != arena::kRootNode ? names.of_region(node.region) : "",
                             node.calls, node.exclusive};
    }
    if (const arena::ThreadReading& position = thread.thread;
        position.running != 0 && position.current < nodes.size() && now > position.last_event) {
        nodes[position.current].exclusive += now - position.last_event;
    }
    move_estimates(thread, nodes);
    return nodes;
}

} // namespace

std::vector<LiveThread> live_profile() noexcept {
    std::vector<LiveThread> profile;
    runtime::Entry::run([&profile](const runtime::Entry& entry) {
        runtime::Session& session = entry.session();
        if (session.keeps_rank()) {
            const Nanoseconds now = session.clock().now();
            std::vector<arena::ThreadCut> threads = arena::peek(session.view());
            std::vector<LiveThread> read(std::max<std::size_t>(1, threads.size()));
            for (arena::ThreadCut& thread : threads) {
                read.at(thread.thread.number) = live_thread(thread, session.code_names(), now);
            }
            profile = std::move(read);
        }
        return STEPPROF_OK;
    });
    return profile;
}

} // namespace stepprof::bridge
