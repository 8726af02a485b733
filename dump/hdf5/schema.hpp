#pragma once

// The columns of each table, declared once for writing and reading. docs/format.md explains them.

#include "dump/hdf5/pack_file.hpp"
#include "dump/model/trace.hpp"

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stepprof::hdf5 {

/// Text columns are as wide as their longest cell, so one huge name would swell every row of
/// `paths`. What lies beyond this width goes in pieces of the same width into `name_tails`.
inline constexpr std::size_t kNameWidth = 256;

struct NameTail {
    model::PathId path = 0;
    std::string text;
};

inline constexpr std::string_view kCounterPrefix = "counter:";

template <class Row, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Row>, Plain>;

/// Calls `column(name, field)` for each column of a row.
struct Schema {
    std::vector<std::string> counter_columns;
    std::int32_t minor =
        model::kFormatMinor; ///< An older file lacks the columns of later versions.
    bool tight = false;      ///< As in a PackedTable.

    void operator()(MaybeConst<Member> auto& row, auto&& column) const {
        column("name", row.name);
        column("offset", row.offset);
        column("size", row.size);
        column("crc32", row.crc32);
    }

    void operator()(MaybeConst<model::Header> auto& row, auto&& column) const {
        column("id", row.run);
        column("series", row.series);
        column("index", row.index);
        column("collector", row.collector);
        column("ranks", row.ranks);
        column("started_unix_ns", row.started_unix);
        column("every_ns", row.every);
        column("clock_offset_ns", row.clock_offset);
        column("clock_error_ns", row.clock_error);
    }

    void operator()(MaybeConst<model::ProcessKey> auto& key, auto&& column) const {
        column("rank", key.rank);
        column("process", key.process);
    }

    void operator()(MaybeConst<model::ThreadKey> auto& key, auto&& column) const {
        (*this)(key.owner, column);
        column("thread", key.thread);
    }

    void operator()(MaybeConst<model::Process> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("first_index", row.first_index);
        column("index", row.index);
        column("ending", row.ending);
        column("phase", row.phase);
        column("step", row.step);
        column("begin_ns", row.begin);
        column("end_ns", row.end);
        column("pid", row.pid);
        column("workers", row.workers);
        column("cores", row.cores);
        column("node_cores", row.node_cores);
        column("timer_cost_inner_ns", row.timer_cost_inner);
        column("timer_cost_outer_ns", row.timer_cost_outer);
        column("clock", row.clock);
        column("host", row.host);
        column("cpu", row.cpu);
        column("command", row.command);
        if (minor >= 1) {
            column("resident_bytes", row.resident);
            column("left_out", row.left_out);
            column("thinned_cost_ns", row.thinned_cost);
            column("probe_bias_ns", row.probe_bias);
        }
    }

    void operator()(MaybeConst<model::Thread> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("elapsed_ns", row.elapsed);
        column("end_ns", row.end);
        column("open_path", row.open_path);
        column("late", row.late);
    }

    void operator()(MaybeConst<model::Path> auto& row, auto&& column) const {
        column("parent", row.parent);
        column("name", row.name);
        column("category", row.category);
        column("file", row.file);
        column("line", row.line);
    }

    void operator()(MaybeConst<NameTail> auto& row, auto&& column) const {
        column("path", row.path);
        column("text", row.text);
    }

    void operator()(MaybeConst<model::Sample> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("path", row.path);
        column("calls", row.calls);
        column("exclusive_ns", row.exclusive);
        column("shortest_ns", row.shortest);
        column("longest_ns", row.longest);
        for (std::size_t i = 0; i < counter_columns.size(); ++i) {
            column(counter_columns[i].c_str(), row.counts[i]);
        }
    }

    void operator()(MaybeConst<model::Estimate> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("path", row.path);
        column("payer", row.payer);
        column("calls", row.calls);
        column("probes", row.probes);
        column("weight", row.weight);
        column("weighted_ns", row.weighted_time);
        column("variance", row.variance);
        column("moved_ns", row.moved);
    }

    void operator()(MaybeConst<model::Hits> auto& row, auto&& column) const {
        (*this)(row.owner, column);
        column("path", row.path);
        column("hits", row.count);
        column("time_ns", row.time);
    }

    void operator()(MaybeConst<model::PoolMember> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("reduction", row.reduction);
        column("representative", row.representative);
        column("weight", row.weight);
        column("error_ns", row.error);
    }

    void operator()(MaybeConst<model::PoolSpread> auto& row, auto&& column) const {
        (*this)(row.pool, column);
        column("path", row.path);
        column("extent", row.extent);
        column("entered", row.time.entered);
        column("fastest", row.time.fastest);
        column("slowest", row.time.slowest);
        column("min_ns", row.time.min);
        column("max_ns", row.time.max);
        column("sum_ns", row.time.sum);
    }

    void operator()(MaybeConst<model::Value> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("name", row.name);
        column("count", row.count);
        column("sum", row.sum);
        column("min", row.min);
        column("max", row.max);
        column("last", row.last);
        column("last_ns", row.last_time);
    }

    void operator()(MaybeConst<model::Messages> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("path", row.path);
        column("direction", row.direction);
        column("peer", row.peer);
        column("size_class", row.size);
        column("messages", row.count);
        column("bytes", row.bytes);
    }

    void operator()(MaybeConst<model::Calls> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("path", row.path);
        column("site", row.site);
        column("size_class", row.size);
        column("calls", row.count);
        column("bytes", row.bytes);
        column("time_ns", row.time);
        column("shortest_ns", row.shortest);
    }

    void operator()(MaybeConst<model::Site> auto& row, auto&& column) const {
        column("module", row.module);
        column("offset", row.offset);
        column("function", row.function);
        column("file", row.file);
        column("line", row.line);
    }

    void operator()(MaybeConst<model::Note> auto& row, auto&& column) const {
        (*this)(row.owner, column);
        column("kind", row.kind);
        column("key", row.key);
        column("value", row.value);
    }

    void operator()(MaybeConst<model::Segment> auto& row, auto&& column) const {
        (*this)(row.key, column);
        column("interval", row.interval);
        column("sequence", row.sequence);
        column("begin_ns", row.begin);
        column("end_ns", row.end);
        column("lost", row.lost);
        column("event_cost_ns", row.event_cost);
        column("first_event", row.first_event);
        column("events", row.events);
        column("first_transfer", row.first_transfer);
        column("transfers", row.transfers);
    }

    void operator()(MaybeConst<model::Event> auto& row, auto&& column) const {
        column("time_ns", row.time);
        column("kind", row.kind);
        column("path", row.path);
        column("site", row.site);
    }

    void operator()(MaybeConst<model::Transfer> auto& row, auto&& column) const {
        column("peer", row.peer);
        column("tag", row.tag);
        column("communicator", row.communicator);
        column("number", row.number);
        column("bytes", row.bytes);
        column("posted_ns", row.posted);
        column("members", row.members);
    }
};

} // namespace stepprof::hdf5
