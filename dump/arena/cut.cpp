#include "dump/arena/cut.hpp"

#include <algorithm>

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::arena {
namespace {

using LabelWords = std::array<std::uint64_t, sizeof(CutLabel) / 8>;

constexpr Epoch kLastUsualEpoch = kNoEpoch - 1024;

bool membarrier(int command) noexcept {
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

/// A thread sets `busy` and then reads the epoch, with no fence between. After this, either we see
/// it busy or its event has seen the new epoch.
void order_against_threads(const Header& header) noexcept {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (header.fenced.get() == 0 && !membarrier(MEMBARRIER_CMD_GLOBAL_EXPEDITED)) {
        membarrier(MEMBARRIER_CMD_GLOBAL);
    }
}

CutLabel read_label(const Header& header, Epoch epoch) {
    LabelWords words{};
    const StoredLabel& stored = header.labels[epoch % 2];
    std::transform(stored.begin(), stored.end() - 1, words.begin(),
                   [](const auto& word) { return word.get(); });
    const auto label = std::bit_cast<CutLabel>(words);
    if (stored.back().get() != checksum(words.data(), sizeof words) + epoch ||
        label.kind > CutKind::Death) {
        throw Corrupt{"the label of a cut has changed"};
    }
    return label;
}

/// Lists run downwards, so following one always ends.
Offset follow(Offset from, const Word<Offset>& link) {
    const Offset next = link.get();
    if (next >= from) {
        throw Corrupt{"a list has a cycle"};
    }
    return next;
}

ValueReading read_value(Offset /*offset*/, const ValueCell& cell, const ValueFields& fields) {
    return {cell.name.get(),  fields.count.get(), fields.total.get(), fields.sum.get(),
            fields.min.get(), fields.max.get(),   fields.last.get(),  fields.last_time.get()};
}

TallyReading read_tally(Offset offset, const TallyCell& cell, const TallyFields& fields) {
    return {offset,
            cell.key,
            fields.count.get(),
            fields.bytes.get(),
            fields.time.get(),
            fields.shortest.get()};
}

ThinningReading read_thinning(Offset offset, const ThinningCell& cell,
                              const ThinningFields& fields) {
    return {offset,
            cell.node.get(),
            cell.payer.get(),
            fields.calls.get(),
            fields.probes.get(),
            fields.weight.get(),
            fields.weighted_time.get(),
            fields.variance.get()};
}

class Cutter {
public:
    Cutter(const View& view, Epoch epoch, bool last, Nanoseconds deadline)
        : view_{view}, epoch_{epoch}, last_{last}, deadline_{deadline},
          counters_{view.header().counters.get()},
          resumed_at_{view.header().resumed_at.get()}, unread_{view.size()} {
        if (counters_ > kMaxCounters) {
            throw Corrupt{"there are too many counters"};
        }
    }

    void read(ThreadSlot& slot, ThreadCut& cut) {
        ThreadReading& thread = cut.thread;
        thread.number = slot.number.get();
        thread.stuck = slot.ignored_at.get() == ~slot.position.live.last_event.get() ? 1 : 0;
        thread.outcome = settle(slot, thread.stuck != 0 ? 0 : deadline_);
        spend(sizeof slot);
        if (thread.outcome != Outcome::Skipped) {
            thread.generation = slot.position.read_at(epoch_, [&](const Position& position) {
                thread.current = position.current.get();
                thread.check = position.check.get();
                thread.running = position.running.get();
                thread.measured = position.measured.get();
                thread.last_event = position.last_event.get();
                thread.origin = position.origin.get();
                thread.traced = position.traced.get();
            });
            read_nodes(slot, cut);
            read_cells<ValueCell>(slot.first_value, thread, cut.values, read_value);
            read_cells<TallyCell>(slot.first_tally, thread, cut.tallies, read_tally);
            read_cells<ThinningCell>(slot.first_thinning, thread, cut.thinnings, read_thinning);
        }
    }

    /// The position comes last, so that no time is both in a node and after the last event.
    void peek(const ThreadSlot& slot, ThreadCut& cut) {
        resumed_at_ = kNoEpoch; // Every record is wanted.
        spend(sizeof slot);
        read_nodes(slot, cut);
        read_cells<ThinningCell>(slot.first_thinning, cut.thread, cut.thinnings, read_thinning);
        std::atomic_thread_fence(std::memory_order_acquire);
        cut.thread.number = slot.number.get();
        cut.thread.current = slot.position.live.current.get();
        cut.thread.running = slot.position.live.running.get();
        cut.thread.last_event = slot.position.live.last_event.get();
    }

private:
    /// Records do not overlap, so a reading is never larger than the arena, however its lists run.
    void spend(std::size_t size) {
        if (size > unread_) {
            throw Corrupt{"records overlap"};
        }
        unread_ -= size;
    }

    /// Whether the reading of `thread` holds a record that last changed in `generation`.
    [[nodiscard]] bool wants(const ThreadReading& thread, Epoch generation) const {
        return generation == thread.generation ||
               (thread.generation < resumed_at_ && generation != kNoEpoch);
    }

    /// An event takes nanoseconds, so a thread that stays busy has lost its core, and sleeping
    /// may give it one.
    Outcome settle(ThreadSlot& slot, Nanoseconds deadline) {
        // Threads that have had an event since the cut have decided for themselves. If all have,
        // they are spared the interrupt.
        if (!ordered_ && !slot.verdict.is_decided(epoch_)) {
            order_against_threads(view_.header());
            ordered_ = true;
        }
        constexpr Nanoseconds spin_for = 5 * kMicrosecond;
        Nanoseconds first_look = 0;
        while (!slot.verdict.is_decided(epoch_) && slot.busy.load(std::memory_order_acquire) != 0) {
            const Nanoseconds now = monotonic_now();
            if (now >= deadline) {
                const bool taken = slot.verdict.decide(epoch_, last_) == epoch_;
                return !taken ? Outcome::Skipped : (last_ ? Outcome::Torn : Outcome::Taken);
            }
            if (first_look == 0) {
                first_look = now;
            } else if (now - first_look > spin_for) {
                nap(std::min(now - first_look, deadline - now));
            }
        }
        return slot.verdict.decide(epoch_, true) == epoch_ ? Outcome::Taken : Outcome::Skipped;
    }

    void read_nodes(const ThreadSlot& slot, ThreadCut& cut) {
        const NodeIndex nodes = slot.nodes.load(std::memory_order_acquire);
        if (nodes > kMaxNodes) {
            throw Corrupt{"a thread has too many paths"};
        }
        const std::size_t stride = Node::size_with(counters_);
        spend(nodes * stride);
        for (std::size_t block = 0; block_start(block) < nodes; ++block) {
            const NodeIndex size = std::min(block_size(block), nodes - block_start(block));
            auto* first = reinterpret_cast<std::byte*>(
                &view_.at<Node>(slot.blocks[block].get(), size * stride));
            for (NodeIndex i = 0; i < size; ++i) {
                read_node(*reinterpret_cast<Node*>(first + i * stride), block_start(block) + i,
                          cut);
            }
        }
    }

    void read_node(Node& node, NodeIndex index, ThreadCut& cut) const {
        NodeReading reading{};
        std::array<std::int64_t, kMaxCounters> counts; // NOLINT(*-member-init): filled below
        const Epoch generation = node.times.read_at(epoch_, [&](const Times& times) {
            reading.calls = times.calls.get();
            reading.exclusive = times.exclusive.get();
            reading.shortest = times.shortest.get();
            reading.longest = times.longest.get();
            const auto* words = node.counts() + (&times == &node.times.saved ? counters_ : 0);
            for (std::size_t i = 0; i < counters_; ++i) {
                counts[i] = words[i].get();
            }
        });
        if (wants(cut.thread, generation)) {
            if (generation != cut.thread.generation) {
                reading.longest = -1; // The extremes may be of an interval that has been published.
            }
            reading.index = index;
            reading.parent = node.parent.get();
            reading.region = node.region.get();
            cut.nodes.push_back(reading);
            cut.counts.insert(cut.counts.end(), counts.data(), counts.data() + counters_);
        }
    }

    /// Adds `copy(offset, cell, fields)` to `readings` for each cell of a list that is wanted.
    template <class Cell, class Reading, class Copy>
    void read_cells(const std::atomic<Offset>& first, const ThreadReading& thread,
                    std::pmr::vector<Reading>& readings, Copy copy) {
        for (Offset offset = first.load(std::memory_order_acquire); offset != 0;) {
            const auto& cell = view_.at<Cell>(offset);
            spend(sizeof cell);
            Reading reading{};
            const Epoch generation = cell.fields.read_at(
                epoch_, [&](const auto& fields) { reading = copy(offset, cell, fields); });
            if (wants(thread, generation)) {
                readings.push_back(reading);
            }
            offset = follow(offset, cell.next);
        }
    }

    const View& view_;
    Epoch epoch_;
    bool last_; ///< There is no later cut to leave a thread to.
    Nanoseconds deadline_;
    std::size_t counters_;
    Epoch resumed_at_;
    std::size_t unread_;
    bool ordered_ = false;
};

} // namespace

bool register_for_barriers() noexcept {
    return membarrier(MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED);
}

bool raise_cut(Header& header, Epoch from, CutLabel label) noexcept {
    if (header.epoch != from || (from >= kLastUsualEpoch && !is_last(label.kind))) {
        return false;
    }
    const Epoch side = label.kind == CutKind::Dump || label.kind == CutKind::Exit ? 1 : 0;
    const Epoch next = from % 2 == side ? from + 2 : from + 1;
    label.time = header.latest_cut_time.raise_to(label.time);
    const auto words = std::bit_cast<LabelWords>(label);
    std::copy(words.begin(), words.end(), header.labels[side].begin());
    header.labels[side].back() = checksum(words.data(), sizeof words) + next;
    return header.epoch.compare_exchange_strong(from, next);
}

void start_over(Header& header, const CutLabel& label) noexcept {
    // Threads keep their state at a cut until the next is raised, so it can be read a second time.
    if (const Epoch epoch = header.epoch; epoch % 2 == 0) {
        raise_cut(header, epoch, label);
    }
    header.resumed_at = header.epoch;
    header.consumed = header.epoch - 1;
}

Cut read_cut(const View& view, Epoch epoch, Nanoseconds patience,
             std::pmr::memory_resource* memory) {
    const Header& header = view.header();
    Cut cut{.epoch = epoch,
            .label = read_label(header, epoch),
            .threads = std::pmr::vector<ThreadCut>{memory}};

    Cutter cutter{view, epoch, is_last(cut.label.kind), monotonic_now() + patience};
    for (Offset offset = header.first_thread.load(std::memory_order_acquire); offset != 0;) {
        auto& slot = view.at<ThreadSlot>(offset);
        cutter.read(slot, cut.threads.emplace_back(memory));
        offset = follow(offset, slot.next);
    }
    return cut;
}

std::vector<ThreadCut> peek(const View& view) {
    std::vector<ThreadCut> threads;
    Cutter cutter{view, kNoEpoch, false, 0};
    for (Offset offset = view.header().first_thread.load(std::memory_order_acquire); offset != 0;) {
        const auto& slot = view.at<ThreadSlot>(offset);
        cutter.peek(slot, threads.emplace_back());
        offset = follow(offset, slot.next);
    }
    return threads;
}

bool claim_cut(Header& header, Epoch epoch) noexcept {
    Epoch consumed = header.consumed.load();
    return consumed < epoch && header.consumed.compare_exchange_strong(consumed, epoch);
}

} // namespace stepprof::arena
