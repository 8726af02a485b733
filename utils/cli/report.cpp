#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

#include <array>
#include <set>

namespace stepprof::cli {
namespace {

using analysis::Grouping;

class Report final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        arguments.option(
            "--by", "rank,process,thread,interval,tick,phase",
            "What to keep apart; nothing by default", [this](const auto& list) { group_by(list); },
            true);
        declare_flat(arguments, query_.flat);
        arguments.flag("--callers", "Each region, with its callers under it", query_.callers);
        arguments.flag("--compensate", "Take the cost of recording out of the times",
                       query_.compensate);
        arguments.option(
            "--metric", "NAME=FORMULA", "Add a figure made of counters, time and calls",
            [this](const auto& word) { formulas_.push_back(word); }, true);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const Grouping& by = query_.by;
        if (by.tick && (by.interval || by.phase || query_.selection.by_label())) {
            throw Error{"--by tick: ticks have no interval, phase or step, so those cannot be used "
                        "with it"};
        }
        query_.sampled = true;
        query_.trends = output_.is_table() && !by.interval && !by.tick;
        analysis::Reading reading = input_.read(paths_.front(), query_);
        analysis::Profile& profile = reading.profile;
        if (query_.compensate && !profile.has_timer_cost) {
            throw Error{"--compensate: " + paths_.front() + " does not say what its timers cost"};
        }
        std::vector<analysis::Metric> metrics;
        std::set<std::string> names;
        for (const std::string& formula : formulas_) {
            about("--metric", [&] { metrics.emplace_back(formula, profile); });
            if (!names.insert(metrics.back().name()).second) {
                throw Error{"--metric: " + quote(metrics.back().name()) + " is defined twice"};
            }
        }
        const std::vector<std::string> warnings = analysis::timer_cost_warnings(profile);
        const std::size_t hidden = top_.hidden(profile.sections, output_);
        analysis::keep_top(profile, top_.rows(output_));
        output_.show(
            [&](const auto& terminal) {
                return render::report_table(reading, hidden, terminal, metrics);
            },
            [&] { return render::report_document(profile, metrics, warnings); });
        std::for_each(warnings.begin(), warnings.end(), tell);
        return kSuccess;
    }

private:
    void group_by(const std::string& list) {
        constexpr std::array members{&Grouping::rank,     &Grouping::process, &Grouping::thread,
                                     &Grouping::interval, &Grouping::tick,    &Grouping::phase};
        for (const std::string& word : split(list, ',')) {
            if (word == "step") {
                throw Error{"a step may have several intervals; --by interval gives each with its "
                            "phase and step"};
            }
            query_.by.*
                members[choose(word, {"rank", "process", "thread", "interval", "tick", "phase"})] =
                true;
        }
    }

    std::vector<std::string> paths_;
    analysis::Query query_;
    std::vector<std::string> formulas_;
    RowLimit top_{40};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_report() {
    return std::make_unique<Report>();
}

} // namespace stepprof::cli
