#include "analysis/query/traffic.hpp"
#include "analysis/render/tables.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

using namespace stepprof;

namespace {

/// Each rank sends 1,000 bytes times its number plus one to the next, and receives as much.
analysis::Traffic ring(Rank ranks, const Selection& selection = {}) {
    analysis::TrafficBuilder builder{selection};
    for (Rank rank = 0; rank < ranks; ++rank) {
        model::Snapshot snapshot =
            test::snapshot_of({0, "solve", 0, rank, ranks}, {{"MPI_Sendrecv", kMillisecond}});
        const model::ThreadKey thread = snapshot.samples[0].key;
        const std::int64_t bytes = 1000 * std::int64_t{rank + 1};
        for (const Direction direction : {Direction::Sent, Direction::Received}) {
            snapshot.messages.push_back(
                {thread, 1, direction, (rank + 1) % ranks, size_class_of(bytes), 1, bytes});
        }
        snapshot.sites = {{"/bin/solver", 100 + rank % 2, "halo()", "src/halo.c", 12}};
        snapshot.calls = {
            {thread, 1, 0, size_class_of(2 * bytes), 1, 2 * bytes, kMillisecond, kMillisecond}};
        builder.add(snapshot);
    }
    return std::move(builder).finish();
}

} // namespace

TEST_CASE("comm shows the matrix and the pairs and the sizes and the sites") {
    test::check_golden("comm.txt", render::comm_table(ring(4), {.rows = 3}, {.width = 100}));
}

TEST_CASE("a selection of ranks keeps what they have sent") {
    const analysis::Traffic traffic = ring(4, {.phase = {}, .steps = {}, .ranks = {{1, 2}}});
    CHECK(traffic.pairs.size() == 2);
    CHECK(traffic.total.bytes == 5000);
}

TEST_CASE("the matrix of many ranks is drawn in blocks that fit") {
    const render::Terminal terminal{.width = GENERATE(std::size_t{60}, 132)};
    const std::string text = render::comm_table(ring(1000), {.rows = 10}, terminal);
    CHECK_THAT(text, test::has("a block of"));
    CHECK(split(text, '\n').size() < 80);
    for (const std::string& line : split(text, '\n')) {
        CHECK(display_width(line) <= terminal.width);
    }
}
