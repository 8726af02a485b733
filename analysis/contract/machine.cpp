#include "analysis/contract/machine.hpp"

#include "analysis/contract/toml_values.hpp"
#include "utils/base/text.hpp"
#include "utils/base/toml_fields.hpp"

namespace stepprof::contract {

Machine machine_in(const TomlNode& table) {
    check_version(table, kFormatVersion);
    const Fields fields{table,
                        {"version", "name", "flops_per_second", "bytes_per_second", "latency"}};
    return {fields.get("name", text_in).value_or(""), rate_in(fields.at("flops_per_second")),
            fields.get("bytes_per_second", rate_in), fields.get("latency", duration_in)};
}

Machine read_machine(const std::filesystem::path& path) {
    return about(printable(path.string()),
                 [&] { return machine_in(parse_toml(read_typed_file(path))); });
}

std::string machine_text(const Machine& machine) {
    std::string text = machine.name.empty() ? "" : "name = " + toml_text(machine.name) + "\n";
    text += "flops_per_second = " + toml_number(machine.flops_per_second) + "\n";
    if (machine.bytes_per_second) {
        text += "bytes_per_second = " + toml_number(*machine.bytes_per_second) + "\n";
    }
    if (machine.latency) {
        text += "latency = " + toml_duration(*machine.latency) + "\n";
    }
    return text;
}

} // namespace stepprof::contract
