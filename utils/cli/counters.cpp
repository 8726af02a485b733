#include "analysis/render/documents.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/output.hpp"

namespace stepprof::cli {
namespace {

render::CounterList working_counters() {
    render::CounterList list;
    const auto program = helper_path(STEPPROF_BIN_TO_HELPERS, "stepprof-counters");
    if (!std::filesystem::exists(program)) {
        list.warnings.emplace_back("this stepprof was built without PAPI");
        return list;
    }
    for (const std::string& line : split(output_of({program}), '\n')) {
        auto fields = split(line, '\t');
        fields.resize(4);
        if (fields[0] == "event") {
            list.counters.push_back({fields[1], fields[2], fields[3]});
        } else if (fields[0] == "note") {
            list.warnings.push_back(fields[1]);
        }
    }
    return list;
}

class Counters final : public Command {
public:
    void declare(Arguments& arguments) override { output_.declare(arguments); }

    int run() override {
        const render::CounterList list = working_counters();
        output_.show([&](const auto& terminal) { return render::counters_table(list, terminal); },
                     [&] { return render::counters_document(list); });
        std::for_each(list.warnings.begin(), list.warnings.end(), tell);
        return kSuccess;
    }

private:
    Output output_;
};

} // namespace

std::unique_ptr<Command> make_counters() {
    return std::make_unique<Counters>();
}

} // namespace stepprof::cli
