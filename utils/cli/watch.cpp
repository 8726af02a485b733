#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/error.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/following.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

#include <fmt/format.h>

#include <utility>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;
using model::Series;

/// Someone who starts a job again under the same name expects to see the new run, which is not
/// here.
void tell_of_replay(const fs::path& directory) {
    const std::string name = (directory / "").parent_path();
    std::string latest;
    for (int attempt = 1; holds_a_run(fmt::format("{}.{}", name, attempt)); ++attempt) {
        latest = fmt::format("; the latest of that name is {}.{}", name, attempt);
    }
    tell(fmt::format("the run in {} has already ended{}", name, latest));
}

class Watch final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run, whose directory need not exist yet", paths_, 1);
        arguments.option("--exec", "CMD",
                         "Give JSON to this shell command, on its input; that of each interval",
                         [this](const auto& word) { script_ = word; });
        declare_choice(arguments, "--by", {"interval", "tick"},
                       "What to keep apart; ticks by default, if the run has them",
                       [this](std::size_t choice) {
                           series_ = choice == 0 ? Series::Interval : Series::Tick;
                       });
        following_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const fs::path directory = paths_.front();
        if (analysis::Run::is_foreign(directory)) {
            analysis::Period whole;
            whole.files = {directory};
            whole.missing_ranks =
                input_
                    .survey(directory, [&](const auto& snapshot) { whole.snapshots = {snapshot}; })
                    .missing_ranks;
            show(whole);
            return kSuccess;
        }
        following_.follow(directory, series_, input_.on_damage(), [&](const auto& period) {
            if (following_.is_replay() && shown_ == 0 && fs::is_directory(directory)) {
                tell_of_replay(directory);
            }
            show(period);
            ++shown_;
        });
        if (shown_ == 0) {
            throw Error{directory.string() + ": the run has ended with nothing to show"};
        }
        return kSuccess;
    }

private:
    void show(const analysis::Period& period) const {
        std::optional<analysis::Profile> tree;
        const auto document = [&] {
            return render::watch_document(period,
                                          tree ? *tree : tree.emplace(profile(period, false)));
        };
        const auto line = [&](const render::Terminal& screen) {
            return (shown_ == 0 ? render::watch_heading(period.series, screen) : "") +
                   render::watch_line(period, profile(period, true), screen);
        };
        // A script's output is not mixed with ours unless a format was asked for.
        if (!script_ || output_.was_given()) {
            output_.show(line, document, shown_ == 0);
        }
        if (script_) {
            feed_to_script(*script_, document().json());
        }
    }

    static analysis::Profile profile(const analysis::Period& period, bool flat) {
        analysis::Query query;
        query.flat = flat;
        query.sampled = true;
        analysis::ProfileBuilder builder{query};
        // Closing ranks as soon as no later file has them saves a second copy of the period.
        std::map<Rank, const model::Snapshot*> last_with;
        for (const model::Snapshot& snapshot : period.snapshots) {
            for (const model::Process& process : snapshot.processes) {
                last_with[process.key.rank] = &snapshot;
            }
        }
        const model::Snapshot* closing = period.snapshots.data();
        for (const model::Snapshot& snapshot : period.snapshots) {
            builder.add(snapshot);
            for (const model::Process& process : snapshot.processes) {
                closing = std::max(closing, last_with.at(process.key.rank));
            }
            if (closing == &snapshot) {
                builder.close_ranks();
            }
        }
        return std::move(builder).finish();
    }

    std::vector<std::string> paths_;
    std::optional<std::string> script_;
    std::optional<Series> series_;
    Following following_;
    Output output_;
    Input input_;
    std::int64_t shown_ = 0;
};

} // namespace

std::unique_ptr<Command> make_watch() {
    return std::make_unique<Watch>();
}

} // namespace stepprof::cli
