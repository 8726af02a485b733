// Times what the wrappers add to MPI calls, in one rank that sends to itself.
//
//   mpi_calls LAPS ROUNDS
//
// A lap is one exchange, in which chosen calls go through their wrappers and the rest straight to
// PMPI. It prints a line for each round of each kind of lap, with the nanoseconds per lap.

#include "dump/arena/clock.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <mpi.h>

namespace {

std::array<double, 2> values{};

void floor_lap(MPI_Comm /*comm*/) {
    const auto first = stepprof::arena::read_cycles();
    const auto second = stepprof::arena::read_cycles();
    asm volatile("" : : "r"(first), "r"(second));
}

template <auto probe>
void probe_lap(MPI_Comm comm) {
    int found = 0;
    probe(0, 0, comm, &found, MPI_STATUS_IGNORE);
}

template <auto post, auto send, auto wait>
void posted_receive_lap(MPI_Comm comm) {
    MPI_Request request{};
    post(&values[1], 1, MPI_DOUBLE, 0, 0, comm, &request);
    send(values.data(), 1, MPI_DOUBLE, 0, 0, comm);
    wait(&request, MPI_STATUS_IGNORE);
}

template <auto post, auto receive>
void posted_send_lap(MPI_Comm comm) {
    MPI_Request request{};
    post(values.data(), 1, MPI_DOUBLE, 0, 0, comm, &request);
    receive(&values[1], 1, MPI_DOUBLE, 0, 0, comm, MPI_STATUS_IGNORE);
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

template <auto lap>
void repeat(MPI_Comm comm, long laps) {
    for (long done = 0; done < laps; ++done) {
        lap(comm);
    }
}

struct Kind {
    const char* name;
    void (*run)(MPI_Comm comm, long laps);
};

constexpr std::array<Kind, 10> kKinds{{
    {"floor", repeat<floor_lap>},
    {"bare-probe", repeat<probe_lap<PMPI_Iprobe>>},
    {"Iprobe", repeat<probe_lap<MPI_Iprobe>>},
    {"bare-receive", repeat<posted_receive_lap<PMPI_Irecv, PMPI_Send, PMPI_Wait>>},
    {"Send", repeat<posted_receive_lap<PMPI_Irecv, MPI_Send, PMPI_Wait>>},
    {"Irecv", repeat<posted_receive_lap<MPI_Irecv, PMPI_Send, PMPI_Wait>>},
    {"Wait", repeat<posted_receive_lap<MPI_Irecv, PMPI_Send, MPI_Wait>>},
    {"bare-send", repeat<posted_send_lap<PMPI_Isend, PMPI_Recv>>},
    {"Isend", repeat<posted_send_lap<MPI_Isend, PMPI_Recv>>},
    {"Recv", repeat<posted_send_lap<PMPI_Isend, MPI_Recv>>},
}};

} // namespace

int main(int count, char** arguments) {
    if (count != 3) {
        return 2;
    }
    const long laps = std::strtol(arguments[1], nullptr, 10);
    const long rounds = std::strtol(arguments[2], nullptr, 10);
    MPI_Init(nullptr, nullptr);
    MPI_Comm split{};
    PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &split);
    for (long round = 0; round < 2 * rounds; ++round) {
        for (const Kind& kind : kKinds) {
            const auto start = stepprof::monotonic_now();
            kind.run(round < rounds ? MPI_COMM_WORLD : split, laps);
            std::printf("%s %s %f\n", round < rounds ? "world" : "split", kind.name,
                        static_cast<double>(stepprof::monotonic_now() - start) /
                            static_cast<double>(laps));
        }
    }
    return PMPI_Finalize();
}
