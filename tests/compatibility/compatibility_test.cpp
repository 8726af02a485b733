// What a release has shipped keeps working. The files beside this one are added to, never changed.

#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

/// Later releases may add fields to an object, and nothing else.
void check_holds(const Json& found, const Json& frozen, const std::string& where) {
    INFO(where);
    if (frozen.is_primitive()) {
        CHECK(found == frozen);
        return;
    }
    REQUIRE((frozen.is_object() || found.size() == frozen.size()));
    std::size_t position = 0;
    for (const auto& [key, value] : frozen.items()) {
        check_holds(frozen.is_object() ? found.at(key) : found.at(position++), value,
                    (where + " ").append(key));
    }
}

} // namespace

TEST_CASE_METHOD(Shell, "a frozen run of each format gives the answers that it gave") {
    const std::string format = GENERATE("1.0", "1.1", "1.1-traced", "1.2-nodes", "1.2-classes");
    const std::string folder = STEPPROF_SOURCE_DIR "/tests/compatibility/format-" + format;
    run("cp -R '" + folder + "/run' .");
    const auto answers = json_lines(stepprof::read_file(folder + "/answers.jsonl").value());
    REQUIRE(answers.size() >= 5);
    for (const Json& frozen : answers) {
        check_holds(json(frozen.at("command")), frozen.at("answer"), frozen.at("command"));
    }
}

TEST_CASE_METHOD(Shell, "the library exports the listed symbols and nothing else") {
    const std::string listed = run("cat $SOURCE/tests/compatibility/exports.txt").out;
    CHECK(run("nm -D --defined-only $BUILD/lib*/libstepprof.so | "
              "awk '$2 != \"A\" && !/ _ZN8stepprof6bridge.*@STEPPROF_PRIVATE_/ { print $3 }' | "
              "LC_ALL=C sort")
              .out == listed);
    CHECK(run("grep -h ^STEPPROF_API_ $SOURCE/include/stepprof/*.h | grep -oE "
              "'stepprof_[a-z_]+[(]' | tr -d '(' | LC_ALL=C sort")
              .out == run("cat $SOURCE/tests/compatibility/exports*.txt | sed 's/@.*//; "
                          "/preloaded_at/d' | LC_ALL=C sort")
                          .out);
}

TEST_CASE_METHOD(Shell, "the MPI libraries export MPI's names and the listed ones of their own") {
    if (attempt("ls $BUILD/lib*/libstepprof-preload.so").status != 0) {
        SKIP_TEST("this build has no MPI");
    }
    CHECK(run("nm -D --defined-only $(ls $BUILD/lib*/libstepprof-*.so | "
              "grep -vE '(tau|fuzzy)[.]so$') | "
              "awk 'NF == 3 && tolower($3) !~ /^mpi_/ { print $3 }' | LC_ALL=C sort -u")
              .out == run("cat $SOURCE/tests/compatibility/exports-mpi.txt").out);
}
