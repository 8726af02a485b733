#include "analysis/contract/contract_file.hpp"
#include "analysis/contract/learning.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stepprof::cli {
namespace {

class ContractLearn final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "Runs or sets of repeats, of one program and input", paths_, 0);
        declare_output_file(arguments, [this](const auto& word) { output_ = word; });
        arguments.option("--clock", "wall|COUNTER",
                         "What times are measured by; wall by default, or a counter of CPU time if "
                         "cores are short",
                         [this](const auto& word) {
                             source_.clock = contract::clock_named(word);
                             clock_was_given_ = true;
                         });
        declare_work(arguments, source_.work);
        arguments.option("--tolerance", "PERCENT",
                         "Smaller differences do not count; in a time, 25% by default",
                         [this](const auto& word) { tolerance_ = parse_tolerance(word); });
        arguments.option(
            "--machine", "FILE",
            "A machine's description; that of the runs, so that the contract can be projected",
            [this](const auto& word) { contract_.machine = contract::read_machine(word); });
        declare_labels(arguments, source_.selection);
        input_.declare(arguments);
    }

    int run() override {
        for (const std::string& path : paths_) {
            for (const analysis::Run& run : analysis::Run::open_repeats(path, input_.on_damage())) {
                read(run.path());
            }
        }
        if (source_.clock) {
            contract_.clock = {*source_.clock};
        }
        if (source_.work) {
            contract_.work = {*source_.work};
        }
        contract_.stages = contract::learn_stages(runs_, tolerance_);
        write_output(output_, contract::contract_text(contract_));
        tell_of_result();
        return kSuccess;
    }

private:
    /// Ranks that share a core wait for it, so their wall time says little about their work.
    void choose_clock(const std::string& path) {
        const analysis::Overview overview = input_.survey(path);
        if (!overview.crowding) {
            return;
        }
        const auto clock =
            std::find_if(overview.counters.begin(), overview.counters.end(), contract::is_clock);
        if (clock != overview.counters.end()) {
            source_.clock = *clock;
        }
        tell(fmt::format(
            "{} had {} on {}, so {}", path, counted(overview.crowding->threads, "thread"),
            counted(overview.crowding->cores, "core"),
            source_.clock ? "the contract goes by CPU time; --clock wall overrides that"
                          : "its wall times are noisy; record with --counters perf::TASK-CLOCK"));
    }

    void read(const std::string& path) {
        if (runs_.empty() && !clock_was_given_) {
            choose_clock(path);
        }
        signature::Reader reader{source_};
        std::vector<contract::Observation>& observations = runs_.emplace_back();
        std::string_view why_none = "call stepprof_dump, or record with --dump-after";
        const auto keep = [&](const std::vector<signature::Interval>& intervals) {
            for (const signature::Interval& interval : intervals) {
                const auto flaw = contract::flaw_of(interval);
                if (interval.dumped && flaw) {
                    why_none = *flaw;
                    ++left_out_;
                } else if (interval.dumped) {
                    observations.push_back(contract::observe(interval, !source_.clock));
                }
            }
        };
        const analysis::Overview overview = input_.visit(
            path, source_.selection, [&](const auto& snapshot) { keep(reader.add(snapshot)); });
        keep(reader.flush());
        about(path, [&] {
            reader.require_clock();
            if (observations.empty()) {
                throw Error{fmt::format("it has no interval to learn from; {}", why_none)};
            }
            reader.require_work();
            if (contract_.ranks.value_or(overview.ranks) != overview.ranks) {
                throw Error{fmt::format("it has {}, and the first run has {}",
                                        counted(overview.ranks, "rank"), *contract_.ranks)};
            }
        });
        contract_.ranks = overview.ranks;
        if (runs_.size() > 1 && reader.work() != source_.work) {
            throw Error{path + ": it declares work, and the first run does not"};
        }
        source_.work = reader.work();
        values_.insert(reader.values().begin(), reader.values().end());
    }

    void tell_of_result() const {
        if (left_out_ > 0) {
            tell("left out " + counted(left_out_, "interval") + ", as merged or not whole");
        }
        if (!source_.work && !values_.empty()) {
            tell("no value counts as work; --work names one, such as " + quote(*values_.begin()));
        }
        if (runs_.size() < 3) {
            tell("fewer than 3 runs do not show how much runs differ, so the radii may be tight");
        }
        if (const double radius = contract::usual_radius(contract_.stages);
            radius > std::max(tolerance_, 0.6)) {
            tell(fmt::format("the runs differ so much that a step may take {:.1f} times as long "
                             "unnoticed; learn from runs on a quieter machine",
                             std::pow(1 + radius, 1.5)));
        }
        if (output_ != kStandardOutput) {
            tell(fmt::format("wrote {}: {} from {}", output_,
                             counted(std::ssize(contract_.stages), "stage"),
                             counted(std::ssize(runs_), "run")));
        }
    }

    std::vector<std::string> paths_;
    std::string output_ = kStandardOutput;
    signature::Source source_;
    bool clock_was_given_ = false;
    double tolerance_ = contract::kUsualTolerance;
    Input input_;
    contract::Contract contract_;
    std::vector<std::vector<contract::Observation>> runs_;
    std::set<std::string> values_;
    std::int64_t left_out_ = 0;
};

} // namespace

std::unique_ptr<Command> make_contract_learn() {
    return std::make_unique<ContractLearn>();
}

} // namespace stepprof::cli
