#include "pmpi/handle_table.hpp"
#include "tests/support/catch.hpp"

#include <map>
#include <random>

TEST_CASE("the table of handles agrees with a map under random use") {
    static constinit stepprof::pmpi::HandleTable<int, int> table;
    std::map<int, int> expected;
    std::mt19937 random{7}; // NOLINT(*-random-generator-seed): the test has to repeat
    int wrong = 0;
    for (int step = 1; step <= 50'000; ++step) {
        const int handle = static_cast<int>(1 + random() % 300) << 4;
        if (random() % 2 == 0) {
            *table.access().add(handle) = expected[handle] = step;
        } else {
            wrong += table.take(handle) != expected[handle] ? 1 : 0;
            expected.erase(handle);
        }
    }
    CHECK(wrong == 0);
}
