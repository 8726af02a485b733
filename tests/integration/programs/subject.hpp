#pragma once

// `subject SCENARIO [NUMBER]` is the program that the integration tests profile.

#include <stepprof/stepprof.h>

#include <string>

namespace subject {

using Scenario = void (*)(int number);
bool add_scenario(const char* name, Scenario scenario);

/// Ends the program with status 70 unless the condition holds.
void expect(bool condition, const char* what);

/// Calls the empty region "work".
void work(int calls);

void sleep_ms(int milliseconds);

/// Prints `name` on a line, and waits until the test creates a file of that name.
void pause_at(const std::string& name);

} // namespace subject

#define DEFINE_SCENARIO(name)                                                                      \
    static void name(int);                                                                         \
    static const bool name##_added = subject::add_scenario(#name, name);                           \
    static void name([[maybe_unused]] int number)

#define EXPECT(condition) subject::expect(condition, #condition)
