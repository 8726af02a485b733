#include "dump/collector/regions.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

namespace stepprof::collector {
namespace {

arena::NameId name_id(const std::string& digits) {
    return arena::NameId{static_cast<std::uint32_t>(to_integer(digits).value_or(0))};
}

} // namespace

const std::optional<model::Path>& Regions::find(arena::NameId id) {
    if (const auto found = known_.find(id); found != known_.end()) {
        return found->second;
    }
    const auto& [kind, text, traits, entry] = description_.name(id);
    model::Path region = kind == arena::EntryKind::Code
                             ? name_code(text)
                             : model::Path{.name = text,
                                           .file = traits.file == arena::NameId::None
                                                       ? ""
                                                       : description_.name(traits.file).text,
                                           .line = static_cast<std::int32_t>(traits.line)};
    region.category = traits.category;
    const bool kept = description_.filter().keeps(region.name, region.file, region.category);
    return known_[id] = kept ? std::optional{std::move(region)} : std::nullopt;
}

bool Regions::is_construct(const arena::JournalText& name) {
    return name.traits.category == Category::OpenMpWait ||
           (name.kind == arena::EntryKind::Code && !arena::CodeEntry{name.text}.construct.empty());
}

Module& Regions::module(const std::string& id) {
    const auto [path, build_id] = arena::split_pair(description_.name(name_id(id)).text);
    return symbols_.module(path, build_id);
}

model::Path Regions::name_code(const std::string& text) {
    const auto [fallback, module_id, offset, construct] = arena::CodeEntry{text};
    model::Site site{"", to_integer(offset).value_or(0)};
    if (construct.empty()) {
        return module(module_id)
            .function_at(site.offset)
            .value_or(model::Path{.name = fallback, .file = ""});
    }
    module(module_id).locate(site);
    const std::string where =
        site.file.empty()
            ? fallback
            : fmt::format("{}:{}", site.file.substr(site.file.rfind('/') + 1), site.line);
    return {.name = fmt::format("{} ({})", construct, where), .file = site.file, .line = site.line};
}

std::string Regions::with_names(std::string warning) {
    for (const arena::JournalText& name : description_.names()) {
        const std::string unnamed =
            name.kind == arena::EntryKind::Code ? quote(arena::CodeEntry{name.text}.fallback) : "";
        if (const auto at = warning.find(unnamed); !unnamed.empty() && at != std::string::npos) {
            warning.insert(at + unnamed.size(), " (" + printable(name_code(name.text).name) + ")");
        }
    }
    return warning;
}

std::vector<std::int64_t> Regions::answer(const std::string& question) {
    const auto [module_id, name] = arena::split_pair(question);
    if (!module_id.empty()) {
        return module(module_id).addresses_of(name);
    }
    const auto [id, first] = arena::split_pair(name);
    const std::string whole = name_code(description_.name(name_id(id)).text).name;
    const auto skipped = static_cast<std::size_t>(to_integer(first).value_or(0));
    std::vector<std::int64_t> words(std::tuple_size_v<decltype(arena::Mailbox::answer)>);
    whole.copy(reinterpret_cast<char*>(words.data()), std::span{words}.size_bytes(),
               std::min(skipped, whole.size()));
    return words;
}

} // namespace stepprof::collector
