#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int rank;
int ranks;

void expect(int condition, const char* what) {
    if (!condition) {
        fprintf(stderr, "rank %d expected %s\n", rank, what);
        _exit(70);
    }
}

void pause_at(const char* name) {
    puts(name);
    fflush(stdout);
    for (int waited = 0; access(name, F_OK) != 0; ++waited) {
        EXPECT(waited < 12000);
        usleep(5000);
    }
}

void start(void) {
    MPI_Init(NULL, NULL);
    PMPI_Comm_rank(WORLD, &rank);
    PMPI_Comm_size(WORLD, &ranks);
}

#define ROW(name) {#name, name},

static const struct {
    const char* name;
    void (*run)(int number);
} kScenarios[] = {SCENARIOS(ROW)};

int main(int count, char** values) {
    for (size_t i = 0; count > 1 && i < sizeof kScenarios / sizeof *kScenarios; ++i) {
        if (strcmp(values[1], kScenarios[i].name) == 0) {
            kScenarios[i].run(count > 2 ? (int)strtol(values[2], NULL, 10) : 0);
            int finalized = 0;
            MPI_Finalized(&finalized);
            return finalized ? 0 : MPI_Finalize();
        }
    }
    return 2;
}
