#pragma once

#include "dump/collector/slice.hpp"

#include <set>

namespace stepprof::collector {

/// What a dead collector had not published of one series of a reduced run.
///
/// A process that comes back is read whole, and its published figures have to be taken away. In a
/// reduced run only their sum over the node is known. So the whole readings are held back until
/// every thread in that sum has come, and the difference of the two sums is published with the
/// last.
class Arrears {
public:
    /// For a member of a pool in an earlier collector's file. It takes the pooled rows out of it.
    void take_published(Slice& slice);

    /// For each slice on its way to a file. Returns whether its rows are no longer its own.
    bool settle(Slice& slice);

    /// For the unfinished interval: drops the rows that may be a whole reading.
    void withhold(Slice& slice) const;

private:
    struct Account {
        std::set<model::ThreadKey> awaited;
        std::optional<Slice> published;
        std::optional<Slice> read;
    };

    static void pay_out(Account& account, Slice& slice);

    /// By the processes' number, since a pool has only one.
    std::map<std::int32_t, Account> accounts_;
};

} // namespace stepprof::collector
