#include "analysis/render/counter_list.hpp"

#include "utils/base/text.hpp"

namespace stepprof::render {

std::string counters_table(const CounterList& list, const Terminal& terminal) {
    if (list.counters.empty()) {
        return "No counter works here.\n";
    }
    Table table{{{"counter", Column::Kind::Text},
                 {"kind", Column::Kind::Text, 1},
                 {"description", Column::Kind::Name}}};
    for (const auto& [kind, name, description] : list.counters) {
        table.add({{printable(name)}, {printable(kind)}, {printable(description)}});
    }
    return table.render(terminal);
}

} // namespace stepprof::render
