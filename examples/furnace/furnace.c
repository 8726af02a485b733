/* A rule base heats a simulated room, through a frost that sets in after an hour.
 *
 * Usage: furnace furnace.rules
 */
#include <stepprof/fuzzy.h>

#include <stdio.h>

/* Returns 0 after an error. If no rule fires, the burner stays as it is. */
static int steer(stepprof_fuzzy* rules, double room, double trend, double* burner) {
    if (stepprof_fuzzy_set(rules, "room", room) != STEPPROF_FUZZY_OK ||
        stepprof_fuzzy_set(rules, "trend", trend) != STEPPROF_FUZZY_OK) {
        return 0;
    }
    const int result = stepprof_fuzzy_get(rules, "burner", burner);
    return result == STEPPROF_FUZZY_OK || result == STEPPROF_FUZZY_NO_VALUE;
}

int main(int count, char** arguments) {
    stepprof_fuzzy* rules = NULL;
    if (count != 2) {
        fputs("usage: furnace RULES\n", stderr);
        return 2;
    }
    int working = stepprof_fuzzy_read(arguments[1], &rules) == STEPPROF_FUZZY_OK;

    double room = 8;
    double trend = 0;
    double burner = 0;
    int comfortable = 1;
    for (int minute = 0; working && minute <= 120; ++minute) {
        const double outside = minute < 60 ? 5 : -5;
        working = steer(rules, room, trend, &burner);
        if (working && minute % 10 == 0) {
            printf("minute %3d: outside %2.0f, room %4.1f, burner %.2f\n", minute, outside, room,
                   burner);
        }
        trend = 1.2 * burner - 0.025 * (room - outside);
        room += trend;
        if (minute >= 30 && (room < 18 || room > 22)) {
            comfortable = 0;
        }
    }
    stepprof_fuzzy_free(rules);

    if (!working) {
        fprintf(stderr, "furnace: %s\n", stepprof_fuzzy_message());
        return 2;
    }
    puts(comfortable ? "The room stayed between 18 and 22." : "The room was too cold or too warm.");
    return comfortable ? 0 : 1;
}
