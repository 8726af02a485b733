#include "dump/hdf5/snapshot_file.hpp"
#include "tests/fuzz/random_inputs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using test::has;

namespace {

/// With enough paths, the large tables are compressed rather than compact.
model::Snapshot example(int paths) {
    std::vector<test::Spent> spent;
    spent.reserve(static_cast<std::size_t>(paths));
    for (int path = 0; path < paths; ++path) {
        spent.push_back({"solve/" + std::to_string(path), 1000 + path * path, path, path % 2});
    }
    model::Snapshot snapshot = test::snapshot_of({3, "solve", 17}, spent);
    snapshot.counters = {"perf::TASK-CLOCK"};
    for (model::Sample& sample : snapshot.samples) {
        sample.counts = {sample.calls - 1};
    }
    snapshot.values.push_back({{}, "residual", 2, 0.75, 0.25, 0.5, 0.25, 99});
    snapshot.notes.push_back({{}, model::NoteKind::Param, "workers", "2"});
    return snapshot;
}

model::Snapshot through_file(const test::Scratch& scratch, const std::string& bytes) {
    scratch.write("file.h5", bytes);
    return hdf5::read_snapshot(scratch / "file.h5");
}

} // namespace

TEST_CASE("a snapshot comes back from its file unchanged") {
    const test::Scratch scratch;
    model::Snapshot snapshot = example(GENERATE(3, 40'000));
    snapshot.paths[2].name = std::string(10'000, 'x') + "ä\xff";
    const std::string bytes = hdf5::encode_snapshot(snapshot);

    const model::Snapshot read = through_file(scratch, bytes);
    CHECK(read.paths.at(2).name == snapshot.paths[2].name);
    CHECK(read.counters == snapshot.counters);
    CHECK(read.samples.at(0).counts.at(0) == model::kNotMeasured);
    CHECK(read.samples.back().exclusive == snapshot.samples.back().exclusive);
    CHECK(read.processes.at(0).step == 17);
    CHECK(read.values.at(0).sum == 0.75);
    CHECK((hdf5::encode_snapshot(read) == bytes));
}

TEST_CASE("no flipped bit or truncation changes what is read") {
    const test::Scratch scratch;
    const std::string bytes = hdf5::encode_snapshot(example(GENERATE(3, 600)));
    int rejected = 0;
    for (std::size_t position = 0; position < bytes.size(); position += 7) {
        CAPTURE(position);
        std::string damaged = bytes;
        damaged[position] = static_cast<char>(damaged[position] ^ (1 << position % 8));
        try {
            const model::Snapshot read = through_file(scratch, damaged);
            REQUIRE((hdf5::encode_snapshot(read) == bytes)); // The byte was padding.
        } catch (const std::runtime_error& error) {
            REQUIRE_THAT(error.what(), has("file.h5: "));
            ++rejected;
        }
        REQUIRE_THROWS_WITH(through_file(scratch, bytes.substr(0, position)), has("file.h5: "));
    }
    CHECK(rejected > 300);
}

TEST_CASE("a file that makes no sense is rejected with the reason") {
    const test::Scratch scratch;
    const auto check = [&](const char* reason, auto&& spoil) {
        model::Snapshot snapshot = example(3);
        spoil(snapshot);
        CHECK_THROWS_WITH(through_file(scratch, hdf5::encode_snapshot(snapshot)), has(reason));
    };
    check("after its parent", [](auto& snapshot) { snapshot.paths[1].parent = 2; });
    check("path is out of range", [](auto& snapshot) { snapshot.samples[0].path = 99; });
    check("impossible figure", [](auto& snapshot) { snapshot.samples[0].exclusive = -5; });
    check("belongs to no process", [](auto& snapshot) { snapshot.threads[0].key.owner.rank = 4; });
    CHECK_THROWS_WITH(through_file(scratch, "rank,calls\n"), has("not an HDF5 file"));
    CHECK_THROWS_WITH(through_file(scratch, ""), has("the file is empty"));
}

TEST_CASE("a snapshot that passes for valid can be analysed in every way") {
    fuzz::try_random_inputs(fuzz::fuzz_snapshot, 60);
}
