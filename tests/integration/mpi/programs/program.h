/* `unmodified SCENARIO [NUMBER]` is the MPI program that the tests profile. */
#pragma once

#include <stepprof/stepprof.h>

#include <mpi.h>

#define WORLD MPI_COMM_WORLD
#define EXPECT(condition) expect(condition, #condition)

/* Ends the job with status 70 unless the condition holds. */
void expect(int condition, const char* what);

/* Prints `name` on a line, and waits until the test creates a file of that name. */
void pause_at(const char* name);

/* Calls MPI_Init, and sets these two. */
void start(void);
extern int rank;
extern int ranks;

/* Each scenario calls start(), and main() calls MPI_Finalize unless the scenario has. */
/* clang-format off */
#define SCENARIOS(X) \
    X(ring) X(uneven) X(lone_dumper) X(around_mpi) X(no_finalize) X(mismatched) X(fails) X(stuck) \
    X(moving_straggler) X(statuses) X(completions) X(communicators) X(threads) X(crossed) \
    X(ignored_arguments) X(windows_and_files) X(newer_routines) X(steered) X(deadlocked) \
    X(failed_waits) X(reused_handle)
/* clang-format on */

#define DECLARE(name) void name(int number);
SCENARIOS(DECLARE)
