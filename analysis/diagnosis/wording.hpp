#pragma once

// The pieces of a finding's sentences. All that they return is printable.

#include "analysis/diagnosis/detector.hpp"

namespace stepprof::diagnosis {

std::string short_name(std::string_view name);
std::string short_list(const std::vector<std::int32_t>& numbers);

/// As --steps takes them.
std::string format_steps(const Range& steps);

std::string duration(Time time);

/// As in "1.20 s, 35.0% of the run".
std::string time_and_share(Time time, const Case& known);

/// As in "'forces' (forces.cpp:88)".
std::string place(const Totals& totals, PathId path);
std::string place(const SyncObject& object);

/// A subject with its number, as in "rank 0" or "threads 1-3 of rank 2".
struct Subject {
    std::string words;
    bool is_plural = false;

    /// The subject, and a regular verb in the form that it needs.
    [[nodiscard]] std::string does(const std::string& verb) const;
};

Subject ranks_subject(const std::vector<Rank>& ranks);
Subject culprits(const Suspect& suspect);

/// A sentence that begins by saying when, as in "From step 40 on, ", if that is known.
std::string sentence(const Suspect& suspect, const std::string& clause);
std::string capitalised(std::string text);

/// As in " The other ranks wait in 'MPI_Send'.", or empty if that is not known.
std::string victims_sentence(const Suspect& suspect, const std::string& for_what);

/// The evidence of where and how long the victims wait, if that is known, and what the trace adds.
void add_waiting_evidence(const Suspect& suspect, Finding& finding);

/// A command line for the diagnosed run, with the options that select the component's steps.
std::string command_for(const Suspect& suspect, const std::string& command,
                        const std::vector<std::string>& options = {});

/// That which shows the culprits beside the other workers.
std::string command_for_workers(const Suspect& suspect);

} // namespace stepprof::diagnosis
