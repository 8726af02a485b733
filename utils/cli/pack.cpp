#include "analysis/run/packing.hpp"
#include "analysis/run/run_file.hpp"
#include "analysis/trace/files.hpp"
#include "utils/base/file.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

/// A hidden file beside `target`. It goes with this object, or with a signal that ends the command.
class HiddenDraft {
public:
    explicit HiddenDraft(fs::path target)
        : target_{std::move(target)}, path_{target_.parent_path() / (".draft-" + unique_name())} {
        if (!Descriptor{open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kFileMode)}) {
            throw system_failure("cannot write " + target_.string());
        }
        doomed_ = path_.c_str();
        for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
            if (std::signal(number, remove_and_end) == SIG_IGN) {
                std::signal(number, SIG_IGN);
            }
        }
    }
    HiddenDraft(const HiddenDraft&) = delete;
    HiddenDraft& operator=(const HiddenDraft&) = delete;
    ~HiddenDraft() {
        unlink(path_.c_str());
        doomed_ = "";
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

    /// Gives it the target's name, durably. Returns false if that exists and is not to be replaced.
    [[nodiscard]] bool publish(bool replace) const {
        if (replace || link(path_.c_str(), target_.c_str()) != 0) {
            // Not every file system has hard links.
            if (std::error_code ignored; !replace && exists(symlink_status(target_, ignored))) {
                return false;
            }
            if (std::rename(path_.c_str(), target_.c_str()) != 0) {
                throw system_failure("cannot write " + target_.string());
            }
        }
        const fs::path folder = target_.parent_path() / ".";
        if (const Descriptor entries{open(folder.c_str(), O_RDONLY | O_CLOEXEC)};
            entries.get() >= 0) {
            fsync(entries.get());
        }
        return true;
    }

private:
    static void remove_and_end(int number) {
        unlink(doomed_);
        std::signal(number, SIG_DFL);
        std::raise(number);
    }

    static inline std::atomic<const char*> doomed_ = "";
    fs::path target_;
    fs::path path_;
};

class Pack final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "The directory of a run that has ended", paths_, 1);
        arguments.option("-o,--output", "FILE.h5", "Where to write; one HDF5 file",
                         [this](const auto& word) { output_ = word; });
        arguments.flag("--force", "Replace that file if it exists", force_);
        arguments.flag("--remove", "Remove the directory once the copy has been verified", remove_);
        input_.declare(arguments);
    }

    int run() override {
        const analysis::Run run = open_run();
        check_output(run.path());
        // A limit on the size of files then gives an error, as a full disk does.
        std::signal(SIGXFSZ, SIG_IGN);
        const HiddenDraft draft{output_};
        const analysis::RunState state = check_run(run);
        const analysis::Members members = analysis::examine_run(run);
        const std::int64_t size = analysis::write_pack(run, members, draft.path(), output_);
        if (!draft.publish(force_)) {
            throw exists_already();
        }
        const auto files = std::count_if(members.begin(), members.end(), [](const auto& member) {
            return !member.name.ends_with('/');
        });
        tell(fmt::format("{} holds {}: {}, {}, verified{}", output_.string(), run.path().string(),
                         counted(files, "file"), format_bytes(size),
                         state == analysis::RunState::Complete ? "" : "; the run is incomplete"));
        if (remove_) {
            analysis::remove_packed(run, members);
            tell("removed " + run.path().string());
        }
        return kSuccess;
    }

private:
    [[nodiscard]] analysis::Run open_run() const {
        if (output_.empty()) {
            throw Error{"pack needs -o FILE.h5; see stepprof pack --help"};
        }
        const analysis::OnDamage refuse = [](const std::string& problem) {
            throw Error{problem + "; use --skip-damaged to pack the run as it is"};
        };
        const analysis::OnDamage accept = [](const std::string& problem) {
            tell(problem + "; packing the run as it is");
        };
        analysis::Run run =
            analysis::Run::open(paths_.front(), input_.skips_damage() ? accept : refuse, crew());
        const std::string name = run.path();
        if (run.is_imported() || analysis::is_packed_run(name)) {
            throw Error{name + (run.is_imported() ? ": another tool's profile cannot be packed"
                                                  : ": it is packed already")};
        }
        if (run.listing().running) {
            throw Error{name + ": it is still running; pack it once it has ended, which stepprof "
                               "watch waits for"};
        }
        return run;
    }

    [[nodiscard]] Error exists_already() const {
        return Error{output_.string() + " exists; choose another name, or replace it with --force"};
    }

    void check_output(const fs::path& run) const {
        if (output_.extension() != ".h5") {
            throw Error{"--output: " + output_.string() +
                        " does not end in .h5, by which a set of repeats knows a packed run"};
        }
        std::error_code ignored;
        const fs::path folder = weakly_canonical(absolute(output_).parent_path(), ignored);
        if (const fs::path way = folder.lexically_relative(canonical(run));
            !way.empty() && *way.begin() != "..") {
            throw Error{"--output: " + output_.string() + " is inside the run; put it elsewhere"};
        }
        if (exists(output_, ignored) && !is_regular_file(output_, ignored)) {
            throw Error{"--output: " + output_.string() + " is not a file; choose another name"};
        }
        if (!force_ && exists(symlink_status(output_, ignored))) {
            throw exists_already();
        }
    }

    /// Reads the run as the other commands would, so that no damage is packed unawares.
    static analysis::RunState check_run(const analysis::Run& run) {
        const analysis::Overview overview = analysis::survey_run(run);
        if (overview.ticks > 0 || overview.every > 0) {
            analysis::survey_run(run, model::Series::Tick);
        }
        trace::check_files(run);
        return overview.state;
    }

    std::vector<std::string> paths_;
    fs::path output_;
    bool force_ = false;
    bool remove_ = false;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_pack() {
    return std::make_unique<Pack>();
}

} // namespace stepprof::cli
