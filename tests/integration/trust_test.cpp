// What stepprof must not trust: the texts that it is given, and the other users of the machine.

#include "tests/support/shell.hpp"

#include "utils/base/text.hpp"

#include <csignal>

#include <unistd.h>

using namespace stepprof::test;

namespace {

struct HostileNames : Shell {
    HostileNames() {
        here.write("names", stepprof::joined(valid, "\n") + "\ntwo\\nlines\ninvalid \xff\xc3\n");
        err = record("given_names").err;
    }

    const std::vector<std::string> valid{"a,b;c",
                                         "\"quoted\" 'twice'",
                                         "a => b",
                                         "<script>alert(1)</script>",
                                         "=1+1",
                                         " @SUM(A1)",
                                         "\t-2",
                                         "\x1b[2J\x1b]0;title\a",
                                         "c1 \xc2\x9b 2J \x7f\r",
                                         "turned \xe2\x80\xae txet \xe2\x80\xac",
                                         "größe 測定",
                                         "$(touch made) `touch made`; touch made",
                                         "{} %s%n",
                                         "a/b\\c"};
    std::string err;
};

/// Nothing in it but line breaks could act on a terminal.
bool is_inert(std::string text) {
    std::erase(text, '\n');
    return stepprof::printable(text) == text;
}

struct TwoUsers : Shell {
    TwoUsers() { run("chmod 755 . && cp $SOURCE/tests/integration/stranger.py ."); }

    const std::string stranger =
        "setpriv --reuid 65534 --regid 65534 --clear-groups /usr/bin/python3 stranger.py ";

    [[nodiscard]] bool can_switch() const {
        return geteuid() == 0 && attempt(stranger + "nothing").status == 0;
    }

    /// The abstract name on which the collector listens.
    [[nodiscard]] std::string socket_name() const {
        return run("$PYTHON stranger.py name " + std::to_string(collector_of("run"))).out;
    }
};

} // namespace

TEST_CASE_METHOD(HostileNames, "no name can act on a terminal in any output") {
    CHECK(is_inert(err));
    for (const std::string command :
         {"report run", "report run --flat --by phase", "info run", "watch run",
          "diff run run --by phase", "report run --phase none"}) {
        for (const std::string format : {"table", "csv", "json"}) {
            const Result result =
                attempt(stepprof::joined({"stepprof", command, "--format", format}, " "));
            INFO(command << ' ' << format << '\n' << stepprof::printable(result.out + result.err));
            CHECK(result.status == (command.ends_with("none") ? 2 : 0));
            CHECK(is_inert(result.out + result.err));
        }
    }
}

TEST_CASE_METHOD(HostileNames, "JSON keeps every valid name whole") {
    const auto found = rows("report run");
    const Json info = json("info run");
    for (const std::string& name : valid) {
        CHECK(found.at(name)["calls"] == 1);
        CHECK(info["metadata"].at(name) == name);
    }
    CHECK(found.contains("two\nlines"));
    CHECK(found.size() == valid.size() + 3);
}

TEST_CASE_METHOD(HostileNames, "CSV keeps its shape and has no cell that a spreadsheet would run") {
    run("stepprof report run --by phase --format csv >rows.csv");
    CHECK(run(R"py($PYTHON -c "
import csv
rows = list(csv.reader(open('rows.csv', newline='', encoding='utf-8'), strict=True))
cells = [cell for row in rows for cell in row]
print(len({len(row) for row in rows}), any(cell.lstrip().startswith(tuple('=+-@')) for cell in cells),
      '\'=1+1' in cells, 'a,b;c' in cells, 'two\nlines' in cells)")py")
              .out == "1 False True True True\n");
}

TEST_CASE_METHOD(HostileNames, "watch gives names to a command as data") {
    const auto seen = json_lines(run("stepprof watch run --exec cat").out);
    REQUIRE(seen.size() == valid.size() + 3);
    for (std::size_t i = 0; i < valid.size(); ++i) {
        CHECK(seen[i]["phase"] == valid[i]);
    }
    CHECK_FALSE(std::filesystem::exists(here / "made"));
}

TEST_CASE_METHOD(Shell, "files follow the umask") {
    const auto [mask, modes] =
        GENERATE(table<std::string, std::string>({{"077", "600\n700\n"}, {"002", "664\n775\n"}}));
    CHECK(run("umask " + mask +
              "; stepprof run -o run --every 10ms -- subject steps 2; "
              "find run -printf '%m\\n' | sort -u")
              .out == modes);
}

TEST_CASE_METHOD(Shell, "the environment is not recorded") {
    run("export API_TOKEN=hunter2 STEPPROF_TOKEN=hunter2 "
        "OMPI_MCA_orte_precondition_transports=hunter2 "
        "PMIX_NAMESPACE=job OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2; stepprof run -o run "
        "--param seen=tulip -- subject steps 1");
    const std::string everything =
        run("cat run/.[cs]*[^s] 2>&1; $PYTHON -c \"import glob, h5py; [print(table[:].tolist()) "
            "for f in glob.glob('run/*.h5') for table in h5py.File(f).values()]\"")
            .out;
    CHECK_THAT(everything, has("tulip") && has("ompi-") && !has("hunter2"));
}

TEST_CASE_METHOD(TwoUsers, "another user can neither talk to a collector nor read the memory") {
    if (!can_switch()) {
        SKIP_TEST("only root can act as a second user");
    }
    Background subject = start("STEPPROF_OUTPUT=run subject paused 2");
    subject.wait_for_output("ready");
    const std::string attempts = "intrude " + socket_name() + " " + std::to_string(subject.pid()) +
                                 " " + std::to_string(collector_of("run"));
    CHECK(run("$PYTHON stranger.py " + attempts).out == "answered, opened\n");
    CHECK(run(stranger + attempts).out == "hung up on, refused\n");

    run("touch ready dumped flushed");
    CHECK(subject.finish().err.empty());
    CHECK(calls() == "work=3");
}

TEST_CASE_METHOD(TwoUsers, "another user who poses as the collector is sent nothing") {
    if (!can_switch()) {
        SKIP_TEST("only root can act as a second user");
    }
    Background subject = start("STEPPROF_OUTPUT=run subject paused 2");
    subject.wait_for_output("ready");
    const std::string name = socket_name();
    signal_collector(SIGKILL);
    Background impostor = start(stranger + "pose " + name);
    impostor.wait_for_output("listening");
    run("touch ready dumped flushed");

    CHECK(subject.finish().status == 0);
    CHECK(impostor.finish().out == "listening\nreceived 0 bytes and 0 descriptors\n");
    CHECK(calls() == "work=3");
}
