#include "analysis/render/traces.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"
#include "utils/cli/trace_options.hpp"

namespace stepprof::cli {
namespace {

class Waits final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run that was recorded with --trace", paths_, 1);
        declare_selection(arguments, selection_);
        options_.declare(arguments);
        top_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const std::string& path = paths_.front();
        // --ranks chooses who waits. The causes are on the other ranks, so those are read too.
        const trace::Trace trace =
            options_.open(path, {selection_.phase, selection_.steps, {}}, input_);
        if (std::none_of(trace.threads().begin(), trace.threads().end(),
                         [this](const auto& thread) {
                             return selection_.has_rank(thread.key.owner.rank);
                         })) {
            throw Error{path + ": none of the selected ranks is in its trace"};
        }
        trace::Waits waits = find_waits(trace, selection_);
        tell_of_gaps(path, trace, waits.summary);

        const std::size_t hidden = top_.hidden(std::span{&waits, 1}, output_);
        waits.rows.resize(std::min(waits.rows.size(), top_.rows(output_)));
        output_.show(
            [&](const auto& terminal) { return render::waits_table(waits, hidden, terminal); },
            [&] { return render::waits_document(waits); });
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    Selection selection_;
    TraceOptions options_;
    RowLimit top_{15};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_waits() {
    return std::make_unique<Waits>();
}

} // namespace stepprof::cli
