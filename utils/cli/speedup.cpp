#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/shared_options.hpp"

#include <map>
#include <set>

namespace stepprof::cli {
namespace {

class Speedup final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "Runs or sets of repeats, with different numbers of workers",
                           paths_, 0);
        arguments.flag("--flat", "A row per region, rather than the call tree", query_.flat);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        std::vector<analysis::Reading> readings;
        std::map<std::int64_t, std::set<std::string>> paths_by_workers;
        for (const std::string& path : paths_) {
            for (analysis::Reading& reading : input_.read_repeats(path, query_)) {
                paths_by_workers[reading.overview.workers].insert(path);
                readings.push_back(std::move(reading));
            }
        }
        analysis::Speedup speedup = analysis::speedup_profile(readings);
        for (const auto& [workers, paths] : paths_by_workers) {
            if (paths.size() > 1) {
                speedup.warnings.push_back(
                    joined({paths.begin(), paths.end()}, ", ") + " each have " +
                    counted(workers, "worker") +
                    ", so they count as repeats; --param workers=N records another number");
            }
        }
        const std::size_t hidden = top_.hidden(std::span{&speedup, 1}, output_);
        analysis::keep_top(speedup, top_.rows(output_));
        output_.show(
            [&](const auto& terminal) { return render::speedup_table(speedup, hidden, terminal); },
            [&] { return render::speedup_document(speedup); });
        std::for_each(speedup.warnings.begin(), speedup.warnings.end(), tell);
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    analysis::Query query_;
    RowLimit top_{40};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_speedup() {
    return std::make_unique<Speedup>();
}

} // namespace stepprof::cli
