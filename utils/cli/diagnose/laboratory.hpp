#pragma once

// The environment in which a diagnosis launches its own experiments, or asks the user to.

#include "analysis/diagnosis/environment.hpp"
#include "analysis/diagnosis/knowledge.hpp"
#include "utils/cli/diagnose/run_store.hpp"
#include "utils/cli/experiment.hpp"

namespace stepprof::cli {

struct LaboratoryOptions {
    std::filesystem::path directory; ///< Empty for a name after the program.
    std::set<int> sweep;             ///< Empty for powers of two up to the cores.
    bool weak = false;
    int most_runs = 16;
    std::optional<Nanoseconds> most_time;
    bool advises = false; ///< It launches nothing, and lists what it needs instead.
    Selection selection;
};

class Laboratory final : public diagnosis::Environment {
public:
    /// Throws an Error if the command cannot be run, or does not fit the options.
    Laboratory(std::vector<std::string> words, LaboratoryOptions options,
               const diagnosis::Knowledge& knowledge, analysis::OnDamage on_damage);

    [[nodiscard]] bool offers(diagnosis::Experiment::Kind kind) const override;
    [[nodiscard]] std::string way_to(diagnosis::Experiment::Kind kind) const override;
    std::optional<diagnosis::Results> perform(const diagnosis::Experiment& experiment) override;
    [[nodiscard]] bool records_runtimes() const override { return true; }
    [[nodiscard]] bool scales_weakly() const override { return options_.weak; }

    /// Those that it has launched or used again.
    [[nodiscard]] const std::vector<std::string>& runs() const { return runs_; }

    /// Those that the user has to submit.
    [[nodiscard]] const std::vector<std::string>& commands() const { return commands_; }

    /// Those of the same profiles, from before the program was last changed. Empty if there are
    /// none.
    [[nodiscard]] std::vector<std::string> earlier_profiles() const;

private:
    [[nodiscard]] Variant variant(const std::string& name, std::optional<int> workers,
                                  const std::vector<std::string>& options) const;
    [[nodiscard]] Variant profile(const diagnosis::Experiment& experiment,
                                  std::optional<int> workers) const;
    [[nodiscard]] std::vector<Variant> variants_of(const diagnosis::Experiment& experiment) const;
    [[nodiscard]] std::optional<std::string>
    over_budget(const std::vector<Variant>& variants) const;

    /// These return what has kept the runs from being there.
    std::optional<std::string> provide(std::vector<Variant> variants, bool is_essential);
    std::optional<std::string> launch(const Variant& variant, bool is_essential);

    void note_use(const Variant& variant);
    [[nodiscard]] analysis::Run open(const Variant& variant) const;
    [[nodiscard]] diagnosis::Results results_of(const diagnosis::Experiment& experiment,
                                                const std::vector<Variant>& variants);

    std::vector<std::string> words_;
    LaboratoryOptions options_;
    const diagnosis::Knowledge& knowledge_;
    analysis::OnDamage on_damage_;
    std::vector<Binary> binaries_;
    RunStore store_;

    std::vector<std::string> runs_;
    std::vector<std::string> commands_;
    bool is_waiting_ = false; ///< For runs that the user submits.
    Nanoseconds spent_ = 0;
    Nanoseconds usual_length_ = 0;           ///< That of the first run.
    std::vector<std::string> profile_names_; ///< That of the observed one first.
    std::shared_ptr<const diagnosis::Observation> observed_;
};

/// The flags of `stepprof run` that record what a program does in its runtime libraries.
std::vector<std::string> runtime_options_for(const std::vector<Binary>& binaries);

/// The program's name, as a part of a directory's.
std::string program_name(const std::vector<std::string>& command);

} // namespace stepprof::cli
