#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/error.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class Diff final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "Two runs or sets of repeats; or one, with --before and --after",
                           paths_, 2);
        arguments.option("--by", "phase", "Compare each phase by itself", [this](const auto& word) {
            choose(word, {"phase"});
            query_.by.phase = true;
        });
        arguments.option("--before", "SEL", "The first part: PHASE, PHASE@A:B or @A:B",
                         [this](const auto& word) {
                             before_ = {word, parse_part(word)};
                         });
        arguments.option("--after", "SEL", "The second part; the two are compared per step",
                         [this](const auto& word) {
                             after_ = {word, parse_part(word)};
                         });
        arguments.flag("--flat", "Compare regions, wherever they are called from", query_.flat);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const bool parts = before_ || after_;
        if (parts ? !(before_ && after_) : paths_.size() < 2) {
            throw Error{"diff needs two runs, or one run with both --before and --after"};
        }
        if (parts && query_.selection.by_label()) {
            throw Error{"--before and --after choose the phase and steps, so leave out --phase and "
                        "--steps"};
        }
        const analysis::DiffSide before = side(paths_.front(), before_);
        analysis::Diff diff = analysis::compare(before, side(paths_.back(), after_), parts);

        const std::size_t hidden = top_.hidden(diff.sections, output_);
        for (analysis::DiffSection& section : diff.sections) {
            section.rows.resize(std::min(section.rows.size(), top_.rows(output_)));
        }
        output_.show(
            [&](const auto& terminal) { return render::diff_table(diff, hidden, terminal); },
            [&] { return render::diff_document(diff); });
        return kSuccess;
    }

private:
    struct Part {
        std::string text;
        Selection selection;
    };

    [[nodiscard]] analysis::DiffSide side(const std::string& path,
                                          const std::optional<Part>& part) const {
        analysis::DiffSide result{path, {}};
        analysis::Query query = query_;
        if (const std::string selected = format_selection(query.selection); !selected.empty()) {
            result.label += " " + selected;
        }
        if (part) {
            result.label += ", " + part->text;
            query.selection.phase = part->selection.phase;
            query.selection.steps = part->selection.steps;
        }
        for (analysis::Reading& reading : input_.read_repeats(path, query)) {
            result.repeats.push_back(std::move(reading.profile));
        }
        return result;
    }

    std::vector<std::string> paths_;
    analysis::Query query_;
    std::optional<Part> before_;
    std::optional<Part> after_;
    RowLimit top_{15};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_diff() {
    return std::make_unique<Diff>();
}

} // namespace stepprof::cli
