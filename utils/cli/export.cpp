#include "analysis/foreign/exporters.hpp"
#include "analysis/foreign/trace_exporters.hpp"
#include "utils/base/file.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"
#include "utils/cli/trace_options.hpp"

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

class Export final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        declare_choice(arguments, "--to", {"tau", "folded", "perfetto", "otf2"},
                       "tau is for ParaProf, and folded for a flame graph; the others need a trace",
                       [this](std::size_t choice) { format_ = static_cast<Format>(choice); });
        arguments.option("-o,--output", "PATH",
                         "Where to write; a new directory for tau and otf2, otherwise a file, or - "
                         "for standard output",
                         [this](const auto& word) { output_ = word; });
        arguments.option("--counter", "COUNTER",
                         "Go by this counter rather than the time; for --to folded",
                         [this](const auto& word) { counter_ = word; });
        declare_selection(arguments, query_.selection);
        trace_options_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        if (!format_) {
            throw Error{"export needs a format and a place, as in: --to tau -o DIR"};
        }
        if (format_ == Format::Tau || format_ == Format::Otf2) {
            if (output_.empty() || output_ == kStandardOutput) {
                throw Error{"this format is a directory of files; name a new one with -o DIR"};
            }
        } else if (output_.empty()) {
            throw Error{"export needs a place: -o FILE, or -o - for standard output"};
        }
        if (counter_ && format_ != Format::Folded) {
            throw Error{"--counter goes with --to folded; TAU's files get every counter, and a "
                        "trace has none"};
        }
        if (format_ == Format::Perfetto || format_ == Format::Otf2) {
            write_trace(paths_.front());
        } else if (trace_options_.were_given()) {
            throw Error{"--window and --compensate go with --to perfetto and --to otf2"};
        } else {
            format_ == Format::Tau ? write_tau(paths_.front()) : write_folded(paths_.front());
        }
        return kSuccess;
    }

private:
    enum class Format { Tau, Folded, Perfetto, Otf2 };

    void require_new_directory() const {
        if (fs::exists(output_) && !(fs::is_directory(output_) && fs::is_empty(output_))) {
            throw Error{output_.string() +
                        " exists and is not an empty directory; the files of two "
                        "profiles must not mix"};
        }
    }

    void write_trace(const std::string& path) const {
        if (format_ == Format::Otf2) {
            foreign::require_otf2();
            require_new_directory();
        }
        const trace::Trace trace = trace_options_.open(path, query_.selection, input_);
        trace::Summary summary;
        if (format_ == Format::Otf2) {
            summary = foreign::write_otf2(trace, output_);
        } else {
            stream_output(output_, [&](const render::Document::Write& write) {
                summary = foreign::write_perfetto(trace, write);
            });
        }
        tell_of_gaps(path, trace, summary);
    }

    void write_folded(const std::string& path) const {
        const analysis::Reading reading = input_.read(path, query_);
        const analysis::Profile& profile = reading.profile;
        tell_of_estimates(path, reading.overview);
        const std::string text = foreign::folded_stacks(
            profile, about(path, [&] { return profile.figure_named(counter_); }));
        write_output(output_, text);
    }

    void write_tau(const std::string& path) {
        require_new_directory();
        query_.by.process = query_.by.thread = true;
        analysis::ProfileBuilder tree{query_};
        query_.flat = true;
        analysis::ProfileBuilder flat{query_};
        analysis::Overview overview =
            input_.visit(path, query_.selection, [&](const auto& snapshot) {
                tree.add(snapshot);
                flat.add(snapshot);
            });
        tell_of_estimates(path, overview);
        foreign::write_tau(
            {std::move(overview), std::move(tree).finish()}, std::move(flat).finish(),
            [this](const fs::path& name, std::string_view contents) {
                const fs::path file = output_ / name;
                if (std::error_code error;
                    !fs::create_directories(file.parent_path(), error) && error) {
                    throw system_failure("cannot create " + file.parent_path().string(),
                                         error.value());
                }
                replace_file(file, contents);
            });
    }

    std::vector<std::string> paths_;
    analysis::Query query_;
    std::optional<Format> format_;
    fs::path output_;
    std::optional<std::string> counter_;
    TraceOptions trace_options_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_export() {
    return std::make_unique<Export>();
}

} // namespace stepprof::cli
