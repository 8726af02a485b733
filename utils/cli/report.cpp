#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/shared_options.hpp"

#include <array>

namespace stepprof::cli {
namespace {

using analysis::Grouping;

class Report final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run directory", paths_, 1);
        arguments.option(
            "--by", "LIST", "Keep apart any of rank, process, thread, interval, tick, phase",
            [this](const auto& list) { group_by(list); }, true);
        arguments.flag("--flat", "A row per region, rather than the call tree", query_.flat);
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
        query_.trends = output_.is_table() && !by.interval && !by.tick;
        analysis::Reading reading = input_.read(paths_.front(), query_);
        const std::size_t hidden = top_.hidden(reading.profile.sections, output_);
        analysis::keep_top(reading.profile, top_.rows(output_));
        output_.show(
            [&](const auto& terminal) { return render::report_table(reading, hidden, terminal); },
            [&] { return render::report_document(reading.profile); });
        return kSuccess;
    }

private:
    void group_by(const std::string& list) {
        constexpr std::array members{&Grouping::rank,     &Grouping::process, &Grouping::thread,
                                     &Grouping::interval, &Grouping::tick,    &Grouping::phase};
        for (const std::string& word : split(list, ',')) {
            query_.by.*
                members[choose(word, {"rank", "process", "thread", "interval", "tick", "phase"})] =
                true;
        }
    }

    std::vector<std::string> paths_;
    analysis::Query query_;
    RowLimit top_{40};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_report() {
    return std::make_unique<Report>();
}

} // namespace stepprof::cli
