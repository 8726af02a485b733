#include "analysis/run/parts.hpp"

#include "dump/model/wire_fields.hpp"

#include <algorithm>
#include <span>

namespace stepprof::analysis {

// NOLINTNEXTLINE(misc-use-internal-linkage): lookup by argument skips unnamed namespaces
auto fields_of(Either<SnapshotReader::Reference> auto& reference) {
    auto& [run_id, description] = reference;
    return std::tie(run_id, description);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): lookup by argument skips unnamed namespaces
auto fields_of(Either<SnapshotReader::Tally> auto& tally) {
    auto& [sum, ranks, ranks_seen, ended] = tally;
    return std::tie(sum, ranks, ranks_seen, ended);
}

namespace {

using ChosenFiles = std::span<const model::SnapshotFile* const>;

/// What a worker has found besides the figures.
struct PartLog {
    std::vector<std::string> damage;
    std::vector<std::string> gaps; ///< These may be false, if the part is not independent.
    SnapshotReader::Tally tally;
    Sequence::Places places;
};

auto fields_of(Either<PartLog> auto& log) {
    auto& [damage, gaps, tally, places] = log;
    return std::tie(damage, gaps, tally, places);
}

struct PartOfRun {
    std::size_t bundle; ///< The number of its first node.
    ChosenFiles files;
    bool resumes;
    bool is_last;
};

/// Each part of a bundle brings a whole set of sums for the leader to add, so bundles are split
/// only while they are too few to keep the workers busy.
std::size_t files_per_part(std::size_t files, std::size_t bundles) {
    constexpr std::size_t enough_bundles = 32;
    constexpr std::size_t least = 8;
    constexpr std::size_t most = 64;
    return bundles >= enough_bundles ? files : std::clamp(files / least, least, most);
}

class PartsReading {
public:
    PartsReading(const Run& run, model::Series series, const Selection& selection,
                 const PartsJob& job)
        : run_{run}, series_{series}, selection_{selection}, job_{job}, choice_{choose_files(
                                                                            run.listing(), series,
                                                                            selection)} {
        for (const model::SnapshotFile* file : choice_.files) {
            nodes_.try_emplace(model::node_of(file->name.collector));
        }
        for (auto& [name, number] : nodes_) {
            number = joined_to_.size();
            joined_to_.push_back(number);
        }
        find_reference();
    }

    std::vector<std::string> read() && {
        while (!attempt()) {
        }
        const OnDamage on_damage = [this](const std::string& problem) { report(problem); };
        std::for_each(gaps_.begin(), gaps_.end(), on_damage);
        if (!run_.listing().running) {
            tally_.check_ends(run_.listing(), series_, on_damage);
        }
        return std::move(skipped_);
    }

private:
    /// Without a key file, the first file that can be read says which run this is.
    void find_reference() {
        SnapshotReader reader{run_.listing().run_id, [](const std::string& /*problem*/) {}};
        const Selection nothing{.phase = {}, .steps = Range{1, 0}, .ranks = {}};
        for (auto file = choice_.files.begin();
             !reader.reference().run_id && file != choice_.files.end(); ++file) {
            reader.read(**file, [&] { return load_snapshot(**file, nothing); });
        }
        reference_ = reader.reference();
    }

    std::size_t bundle_of(std::size_t node) {
        while (joined_to_[node] != node) {
            node = joined_to_[node] = joined_to_[joined_to_[node]];
        }
        return node;
    }

    void join(std::size_t left, std::size_t right) {
        const auto [low, high] = std::minmax({bundle_of(left), bundle_of(right)});
        joined_to_[high] = low;
        is_sound_ = false;
    }

    std::vector<PartOfRun> lay_out() {
        bundles_.clear();
        for (const model::SnapshotFile* file : choice_.files) {
            bundles_[bundle_of(nodes_.at(model::node_of(file->name.collector)))].push_back(file);
        }
        std::vector<PartOfRun> parts;
        for (const auto& [bundle, files] : bundles_) {
            const std::size_t size =
                may_split_ ? files_per_part(files.size(), bundles_.size()) : files.size();
            for (std::size_t first = 0; first < files.size(); first += size) {
                const std::size_t count = std::min(size, files.size() - first);
                parts.push_back({bundle, ChosenFiles{files}.subspan(first, count), first > 0,
                                 first + count == files.size()});
            }
        }
        return parts;
    }

    [[nodiscard]] std::string task_for(const PartOfRun& part) const {
        std::vector<model::SnapshotFile> files;
        Unread unread;
        for (const model::SnapshotFile* file : part.files) {
            files.push_back(*file);
            if (const auto periods = choice_.unread.find(file->name.collector);
                periods != choice_.unread.end()) {
                unread.insert(*periods);
            }
        }
        return to_wire(job_.request, run_.listing().directory, run_.listing().running, files,
                       reference_, selection_, unread, part.resumes, part.is_last);
    }

    /// Returns false if it has found that the parts have to be laid out otherwise.
    bool attempt() {
        const std::vector<PartOfRun> parts = lay_out();
        is_sound_ = true;
        tally_ = {};
        bundle_with_.clear();
        gaps_.clear();
        skipped_.clear();
        job_.start();
        Progress progress{run_.crew(), "reading " + run_.path().string(), choice_.files.size()};
        run_.crew().share(
            job_.job, parts.size(), [&](std::size_t position) { return task_for(parts[position]); },
            [&](std::size_t position, std::string_view result) {
                const PartOfRun& part = parts[position];
                check(part, wire::taken<PartLog>(result));
                if (is_sound_) {
                    job_.take(result, part.resumes && part.is_last);
                }
                progress.advance(part.files.size());
            });
        return is_sound_;
    }

    void check(const PartOfRun& part, PartLog log) {
        for (const std::string& problem : log.damage) {
            report(problem);
        }
        gaps_.insert(gaps_.end(), log.gaps.begin(), log.gaps.end());
        for (const Rank rank : log.tally.ranks_seen) {
            if (const std::size_t other = bundle_with_.try_emplace(rank, part.bundle).first->second;
                other != part.bundle) {
                join(other, part.bundle);
            }
        }
        if (!part.resumes) {
            places_ = std::move(log.places);
        } else if (!follow_on(places_, log.places)) {
            is_sound_ = may_split_ = false;
        }
        // Only one reader of all the files can tell which of them makes the figures too large.
        if (!tally_.add(std::move(log.tally))) {
            std::fill(joined_to_.begin(), joined_to_.end(), 0);
            is_sound_ = may_split_ = false;
        }
    }

    void report(const std::string& problem) {
        if (told_.insert(problem).second) {
            run_.on_damage()(problem);
        }
        skipped_.push_back(problem);
    }

    const Run& run_;
    model::Series series_;
    const Selection& selection_;
    const PartsJob& job_;
    FileChoice choice_;
    SnapshotReader::Reference reference_;
    std::map<std::string, std::size_t> nodes_;
    std::vector<std::size_t> joined_to_; ///< For each node, itself or a lower one of its bundle.
    bool may_split_ = true;
    std::set<std::string> told_;

    // Of one attempt:
    std::map<std::size_t, std::vector<const model::SnapshotFile*>> bundles_;
    bool is_sound_ = true;
    SnapshotReader::Tally tally_;
    std::map<Rank, std::size_t> bundle_with_;
    Sequence::Places places_; ///< Of the latest bundle.
    std::vector<std::string> gaps_;
    std::vector<std::string> skipped_;
};

} // namespace

PartReader::PartReader(std::string_view task) {
    from_wire(task, request_, listing_.directory, listing_.running, listing_.files, reference_,
              selection_, unread_, resumes_, is_last_);
}

std::string PartReader::read(const Visit& visit) const {
    PartLog log;
    SnapshotReader reader{reference_,
                          [&log](const auto& problem) { log.damage.push_back(problem); }};
    Sequence sequence{[&log](const auto& problem) { log.gaps.push_back(problem); }, unread_,
                      resumes_};
    for (const model::SnapshotFile& file : listing_.files) {
        if (auto snapshot = reader.read(file, [&] { return load_snapshot(file, selection_); })) {
            sequence.admit(listing_, file, *snapshot);
            if (!snapshot->processes.empty()) {
                visit(*snapshot);
            }
        }
    }
    log.tally = reader.tally();
    log.places = sequence.places();
    return to_wire(log);
}

std::vector<std::string> read_in_parts(const Run& run, model::Series series,
                                       const Selection& selection, const PartsJob& job) {
    return PartsReading{run, series, selection, job}.read();
}

} // namespace stepprof::analysis
