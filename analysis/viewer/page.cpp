#include "analysis/viewer/page.hpp"

#include "analysis/viewer/assets.hpp"
#include "analysis/viewer/base64.hpp"
#include "utils/base/file.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::viewer {
namespace {

/// A module cannot import another by a relative name from a data: URL, so all go by "viewer/...".
std::string import_map() {
    std::vector<std::string> entries;
    for (const auto& [name, text] : assets()) {
        if (name.ends_with(".js")) {
            const std::string named = fmt::format("{}//# sourceURL=viewer/{}\n", text, name);
            entries.push_back(fmt::format(R"("viewer/{}":"data:text/javascript;base64,{}")", name,
                                          base64(named)));
        }
    }
    return R"({"imports":{)" + joined(entries, ",\n") + "}}";
}

/// JSON has a "<" only inside a string. Without any, no name can end the element that holds it.
std::string inert_json(std::string_view json) {
    std::string text;
    text.reserve(json.size());
    for (const char letter : json) {
        if (letter == '<') {
            text += "\\u003c";
        } else {
            text += letter;
        }
    }
    return text;
}

/// What is put in is not searched again, so a name may look like a slot.
std::string fill_slots(std::string_view form,
                       const std::map<std::string_view, std::string>& slots) {
    std::string text;
    for (std::size_t open = 0; (open = form.find("{{")) != std::string_view::npos;) {
        const std::size_t close = form.find("}}", open);
        text.append(form.substr(0, open)).append(slots.at(form.substr(open + 2, close - open - 2)));
        form.remove_prefix(close + 2);
    }
    return text.append(form);
}

std::string assemble_page(std::string_view data, std::string_view may_connect_to) {
    std::map<std::string_view, std::string_view> files;
    for (const auto& [name, text] : assets()) {
        files[name] = text;
    }
    return fill_slots(files.at("index.html"),
                      {{"nonce", fmt::format("{:016x}{:016x}", random_bits(), random_bits())},
                       {"connect", std::string{may_connect_to}},
                       {"style", std::string{files.at("style.css")}},
                       {"imports", import_map()},
                       {"data", inert_json(data)}});
}

} // namespace

std::string offline_page(std::string_view data) {
    return assemble_page(data, "'none'");
}

std::string served_page() {
    return assemble_page("null", "'self'");
}

} // namespace stepprof::viewer
