#include "dump/collector/arrears.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

/// The pooled tables whose figures are cumulative in the arena.
void each_cumulative_table(const auto& visit) {
    visit(&Slice::samples);
    visit(&Slice::messages);
    visit(&Slice::calls);
    visit(&Slice::estimates);
}

/// Moves the rows of some threads into a slice of their own, as a pool would have them.
Slice take_threads(Slice& slice, const std::set<model::ThreadKey>& threads) {
    Slice taken;
    taken.counters = slice.counters;
    each_cumulative_table([&](auto table) {
        const auto is_taken = [&threads](const auto& row) { return threads.contains(row.key); };
        std::ranges::copy_if(slice.*table, std::back_inserter(taken.*table), is_taken);
        std::erase_if(slice.*table, is_taken);
    });
    for (model::Messages& messages : taken.messages) {
        messages.peer = kOutsideWorld;
    }
    taken.sort();
    return taken;
}

} // namespace

void Arrears::take_published(Slice& slice) {
    Account& account = accounts_[slice.process.key.process];
    std::set<model::ThreadKey> threads;
    for (const model::Thread& thread : slice.threads) {
        threads.insert(thread.key);
        if (thread.elapsed > 0) {
            account.awaited.insert(thread.key);
        }
    }
    accumulate(account.published, take_threads(slice, threads));
    slice.hits.clear();
}

bool Arrears::settle(Slice& slice) {
    const auto found = accounts_.find(slice.process.key.process);
    if (found == accounts_.end()) {
        return false;
    }
    Account& account = found->second;
    // A thread that the first cut has missed has no rows yet, and is read whole by the next.
    std::set<model::ThreadKey> come;
    for (const model::Sample& sample : slice.samples) {
        if (account.awaited.erase(sample.key) > 0) {
            come.insert(sample.key);
        }
    }
    if (come.empty()) {
        return false;
    }
    Slice whole = take_threads(slice, come);
    for (const model::ThreadKey& thread : come) {
        whole.threads.push_back({thread});
    }
    accumulate(account.read, std::move(whole));
    if (account.awaited.empty()) {
        pay_out(account, slice);
        accounts_.erase(found);
    }
    return true;
}

void Arrears::withhold(Slice& slice) const {
    if (const auto account = accounts_.find(slice.process.key.process);
        account != accounts_.end()) {
        take_threads(slice, account->second.awaited);
    }
}

void Arrears::pay_out(Account& account, Slice& slice) {
    if (!account.read || !account.published || !account.read->deduct(*account.published)) {
        return;
    }
    Slice& owed = *account.read;
    owed.align_counts(slice.counters);
    const auto hand_over = [&](auto table) {
        for (auto& row : owed.*table) {
            row.key.owner = slice.process.key;
        }
    };
    each_cumulative_table([&](auto table) {
        hand_over(table);
        append(slice.*table, owed.*table);
    });
    // The process may lack a thread that others have.
    hand_over(&Slice::threads);
    for (const model::Thread& thread : owed.threads) {
        if (std::ranges::find(slice.threads, thread.key, &model::Thread::key) ==
            slice.threads.end()) {
            slice.threads.push_back(thread);
        }
    }
    slice.sort();
}

} // namespace stepprof::collector
