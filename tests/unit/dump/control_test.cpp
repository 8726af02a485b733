// The control files, and what a collector makes of them.

#include "dump/collector/inbox.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

#include <random>

#include <unistd.h>

using namespace stepprof;

namespace {

struct Mailed {
    void post(model::Request request) const {
        request.run = request.run.empty() ? run.id() : request.run;
        request.issued_unix = request.issued_unix == 0 ? unix_now() : request.issued_unix;
        folder.post(request);
    }

    /// As in "request 0, decision 0 against, refusal 1".
    std::string look(Nanoseconds now = 0) {
        std::string text;
        for (const collector::Mail& mail : inbox.look(run, now)) {
            text += text.empty() ? "" : ", ";
            if (const auto* request = std::get_if<model::Request>(&mail)) {
                text += "request " + std::to_string(request->number);
            } else if (const auto* decision = std::get_if<model::Decision>(&mail)) {
                text += "decision " + std::to_string(decision->number) +
                        (decision->interval ? " for" : " against");
            } else {
                text += "refusal " + std::to_string(std::get<model::Reply>(mail).number);
            }
        }
        return text;
    }

    test::Scratch directory;
    RunDirectory run{directory.path(), "key", 1};
    model::ControlFolder folder = model::ControlFolder::create(run.path);
    collector::Inbox inbox{kSecond};
};

model::Reply odd_reply() {
    const model::Stack stack{1, 5, "a b.c", 7, {"", "100%", "line\nbreak", "\xff\t"}};
    return {
        3, "node", 4, "", {{{2, 0}, 9, 1, "", "a remark", {stack}, {{"x y", 0.1, -1e-300, 3}}}}};
}

} // namespace

TEST_CASE("a reply comes back as it was written, whatever its names") {
    const std::string text = encode(odd_reply());
    const model::Reply reply = model::decode_reply(text).value();
    CHECK(encode(reply) == text);
    CHECK(reply.answers.at(0).stacks.at(0).path == odd_reply().answers[0].stacks[0].path);
    CHECK(reply.answers[0].actuators.at(0).value == 0.1);
    CHECK_FALSE(model::decode_reply(text.substr(0, text.size() - 1)));
    CHECK(model::decode_reply("reply 3\nnewer line\nend\n").value().number == 3);
}

TEST_CASE("a control file that has been changed at random gives a record or an error") {
    std::mt19937 random{GENERATE(3U)};
    const std::array texts{
        encode(odd_reply()), encode(model::Decision{1, 5}),
        encode(model::Request{.ranks = {{1, 2}}, .patterns = {"*"}, .settings = {{"x", 1}}})};
    int errors = 0;
    for (std::size_t trial = 0; trial < 3000; ++trial) {
        std::string text = texts.at(trial % 3);
        text[random() % text.size()] = std::string_view{" \n%-9e\xff"}[random() % 7];
        try {
            trial % 3 == 0   ? void(model::decode_reply(text))
            : trial % 3 == 1 ? void(model::decode_decision(text))
                             : void(model::decode_request(text));
        } catch (const Error&) {
            ++errors;
        }
    }
    CHECK(errors > 500);
}

TEST_CASE_METHOD(Mailed, "each request is taken once and in order, and then it looks more often") {
    CHECK(look().empty());
    CHECK(inbox.next_look() == kSecond);
    post({.verb = model::Verb::Stacks});
    post({.verb = model::Verb::Disable});
    CHECK(look() == "request 0, request 1");
    CHECK(inbox.next_look() == 50 * kMillisecond);
    CHECK(look(kMinute).empty());
    CHECK(inbox.next_look() == kMinute + kSecond);
}

TEST_CASE_METHOD(Mailed, "a collector that comes late takes the switches, but not what is over") {
    post({.verb = model::Verb::Dump, .issued_unix = 1});
    post({.verb = model::Verb::Disable, .issued_unix = 1});
    post({.verb = model::Verb::Set});
    folder.propose({2, 7});
    CHECK(look() == "request 1, decision 2 for");
}

TEST_CASE_METHOD(Mailed, "a change that nobody decides is decided against, for good") {
    post({.verb = model::Verb::Set, .patience = kSecond});
    CHECK(look() == "request 0");
    CHECK(look(kSecond).empty());
    look(2 * kSecond);
    folder.propose({0, 7});
    CHECK(look(2 * kSecond) == "decision 0 against");
}

TEST_CASE_METHOD(Mailed, "only the owner's requests for this run are taken") {
    namespace fs = std::filesystem;
    const auto file = [this](int number) {
        return folder.path() / model::request_file_name(number);
    };
    post({});
    fs::permissions(file(0), fs::perms::group_write, fs::perm_options::add);
    post({.run = "another"});
    post({});
    fs::copy_file(file(2), file(3));
    fs::create_symlink(file(2), file(4));
    CHECK(look() == "refusal 0, refusal 1, request 2, refusal 3, refusal 4");
    CHECK_THROWS_WITH(model::ControlFolder(run.path, geteuid() + 1),
                      test::has("not to the run's owner"));

    post({});
    fs::permissions(folder.path(), fs::perms::others_write, fs::perm_options::add);
    CHECK(look().empty());
}
