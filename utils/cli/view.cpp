#include "analysis/contract/contract_file.hpp"
#include "analysis/viewer/page.hpp"
#include "analysis/viewer/page_data.hpp"
#include "analysis/viewer/site.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"
#include "utils/cli/trace_options.hpp"

#include <set>

namespace stepprof::cli {
namespace {

int parse_port(const std::string& word) {
    const std::int64_t port = to_integer(word).value_or(0);
    if (port < 1 || port > 65535) {
        throw Error{quote(word) + " is not a port from 1 to 65535"};
    }
    return static_cast<int>(port);
}

/// The end of each path, or where those do not differ the paths as they were given.
std::vector<std::string> run_labels(const std::vector<std::string>& paths) {
    std::vector<std::string> labels;
    for (const std::string& path : paths) {
        const auto whole = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
        labels.push_back((whole.has_filename() ? whole : whole.parent_path()).filename());
    }
    return std::set(labels.begin(), labels.end()).size() == labels.size() ? labels : paths;
}

class View final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "Runs or sets of repeats; the others are compared with the first",
                           paths_, 0);
        arguments.option("-o,--output", "FILE.html", "Where to write; one page that opens offline",
                         [this](const auto& word) { output_ = word; });
        arguments.flag("--serve", "Serve the page on loopback, and follow a live run", serve_);
        arguments.option("--port", "PORT", "Serve on this port rather than on any free one",
                         [this](const auto& word) { port_ = parse_port(word); });
        arguments.flag("--weak", "The work grows with the workers; for the speedup", weak_);
        arguments.option("--over", "workers|ranks|threads|PARAM",
                         "What counts as the workers; for the speedup",
                         [this](const auto& word) { over_ = word; });
        trace_.declare(arguments);
        arguments.flag("--no-trace", "Leave a run's trace out of the page", no_trace_);
        arguments.flag("--no-source", "Leave the source code out of the page", no_source_);
        arguments.option(
            "--source-dir", "DIR", "Look for the source code under this directory too",
            [this](const auto& word) {
                entries_of(word); // Throws if it is no directory.
                source_folders_.emplace_back(word);
            },
            true);
        arguments.option("--contract", "FILE",
                         "Also show each interval's grade under this contract",
                         [this](const auto& word) {
                             query_.behaviour.contract = contract::read_contract(word);
                             query_.behaviour.contract_name = word;
                         });
        arguments.option(
            "--rules", "FILE", "Grade with this fuzzy rule base; with --contract",
            [this](const auto& word) { query_.behaviour.grader = contract::read_grader(word); });
        declare_work(arguments, query_.behaviour.work);
        declare_selection(arguments, query_.selection);
        input_.declare(arguments);
    }

    int run() override {
        if (output_.has_value() == serve_) {
            throw Error{"give either -o FILE.html or --serve"};
        }
        if (port_ && !serve_) {
            throw Error{"--port goes with --serve"};
        }
        if (query_.behaviour.grader && !query_.behaviour.contract) {
            throw Error{"--rules goes with --contract"};
        }
        if (weak_ || over_) {
            query_.scaling = {.weak = weak_, .over = over_.value_or("workers")};
        }
        if (no_trace_ && trace_.were_given()) {
            throw Error{"--window and --compensate are for the trace, which --no-trace leaves out"};
        }
        if (!no_trace_) {
            query_.trace = {trace_.window(), trace_.compensate(), !no_source_, source_folders_};
        }
        if (output_) {
            write(*output_);
        } else {
            serve();
        }
        return kSuccess;
    }

private:
    void write(const std::string& file) {
        const viewer::PageFigures figures = viewer::read_figures(open(), query_, require_selected);
        const std::string page = viewer::offline_page(viewer::page_data(figures));
        write_output(file, page);
        if (file != kStandardOutput) {
            tell("wrote " + file + " (" + format_bytes(std::ssize(page)) + ")");
        }
        std::set<std::string_view> sources; // Runs of one program have the same.
        for (const viewer::RunFigures& run : figures.runs) {
            if (run.no_timeline) {
                tell(*run.no_timeline);
            }
            if (!run.sources) {
                continue;
            }
            for (const viewer::SourceFile& source : *run.sources) {
                if (source.text) {
                    sources.insert(*source.text);
                }
            }
        }
        if (!sources.empty()) {
            tell("it holds " + counted(std::ssize(sources), "file") +
                 " of source code; --no-source leaves that out");
        }
    }

    void serve() {
        viewer::require_server();
        viewer::LiveData data{[this] { return open(); },
                              [this](const auto& operands) { return data_of(operands); }};
        const viewer::Site site{data};
        viewer::serve(
            port_.value_or(0), [&site](const auto& request) { return site.answer(request); },
            [&site](int port) {
                print("http://127.0.0.1:" + std::to_string(port) + site.root() + "\n");
                tell("serving until Ctrl-C; whoever has this address can read the run");
            });
    }

    std::vector<viewer::Operand> open() {
        // A run is read more than once, but each problem is told once.
        const auto on_damage = [this, report = input_.on_damage()](const std::string& problem) {
            if (!told_.contains(problem)) {
                report(problem);
                told_.insert(problem);
            }
        };
        const std::vector<std::string> labels = run_labels(paths_);
        std::vector<viewer::Operand> operands;
        operands.reserve(paths_.size());
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            operands.push_back(
                {labels[i], analysis::Run::open_repeats(paths_[i], on_damage, crew())});
        }
        return operands;
    }

    [[nodiscard]] std::string data_of(const std::vector<viewer::Operand>& operands) const {
        return viewer::page_data(viewer::read_figures(operands, query_, require_selected));
    }

    std::vector<std::string> paths_;
    std::optional<std::string> output_;
    bool serve_ = false;
    std::optional<int> port_;
    bool weak_ = false;
    std::optional<std::string> over_;
    TraceOptions trace_;
    bool no_trace_ = false;
    bool no_source_ = false;
    std::vector<std::filesystem::path> source_folders_;
    viewer::PageQuery query_;
    Input input_;
    std::set<std::string> told_;
};

} // namespace

std::unique_ptr<Command> make_view() {
    return std::make_unique<View>();
}

} // namespace stepprof::cli
