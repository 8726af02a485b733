#pragma once

// A subcommand is one file that implements Command, and one row in commands.cpp.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFoundIt = 1; ///< What the command was asked to check for.
inline constexpr int kBadUsageOrInput = 2;
inline constexpr int kInconclusive = 3;

/// How a subcommand declares its arguments, for the parser, its help, its manual page and
/// completion.
///
/// In the name of a value or an operand, words in lower case stand for themselves, as in
/// "rank|step" or the list "rank,thread". Those in capitals are placeholders; help/usage.cpp has
/// the shared ones. An option that several commands have keeps its value's name, and its help up to
/// the first ";".
class Arguments {
public:
    /// Stores a value, or throws an Error that says what is wrong with it.
    using Setter = std::function<void(const std::string& value)>;

    Arguments() = default;
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;

    /// `names` is as in "-o,--output". A `repeatable` option's setter is called for each use.
    virtual void option(const std::string& names, const std::string& value_name,
                        const std::string& help, Setter setter, bool repeatable = false) = 0;
    virtual void flag(const std::string& names, const std::string& help, bool& target) = 0;

    /// From one to `most` operands, or any number if `most` is 0.
    virtual void operands(const std::string& name, const std::string& help,
                          std::vector<std::string>& target, int most) = 0;

    /// Everything from "--" or the first operand on, untouched. After operands(), only from "--"
    /// on, and the command then sees to it that it has one or the other.
    virtual void trailing_command(std::vector<std::string>& target,
                                  const std::string& name = "-- CMD...") = 0;

protected:
    ~Arguments() = default;
};

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;

    /// Returns the exit status, or throws an Error for bad usage or input.
    virtual int run() = 0;
};

struct CommandRow {
    std::string_view name;
    std::string_view summary;
    std::string_view examples; ///< A line each.
    std::unique_ptr<Command> (*make)();
    /// In place of `make`, for a command whose first word chooses among several.
    std::span<const CommandRow> (*actions)() = nullptr;
};

std::span<const CommandRow> commands();

/// `stepprof` itself, whose actions are the commands.
const CommandRow& program();

std::unique_ptr<Command> make_run();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_watch();
std::unique_ptr<Command> make_info();
std::unique_ptr<Command> make_diff();
std::unique_ptr<Command> make_speedup();
std::unique_ptr<Command> make_efficiency();
std::unique_ptr<Command> make_changes();
std::unique_ptr<Command> make_diagnose();
std::unique_ptr<Command> make_clusters();
std::unique_ptr<Command> make_contract_learn();
std::unique_ptr<Command> make_contract_check();
std::unique_ptr<Command> make_contract_probe();
std::unique_ptr<Command> make_contract_project();
std::unique_ptr<Command> make_comm();
std::unique_ptr<Command> make_waits();
std::unique_ptr<Command> make_rules();
std::unique_ptr<Command> make_ctl();
std::unique_ptr<Command> make_policy();
std::unique_ptr<Command> make_view();
std::unique_ptr<Command> make_select();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_pack();
std::unique_ptr<Command> make_cc();
std::unique_ptr<Command> make_counters();
std::unique_ptr<Command> make_help();

} // namespace stepprof::cli
