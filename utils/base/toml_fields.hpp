#pragma once

// The values of a TOML file that people type. Each reader throws an Error that gives
// the line and the key, and takes nothing whose meaning would have to be guessed.

#include "utils/base/error.hpp"
#include "utils/base/toml_tree.hpp"

#include <map>
#include <optional>
#include <span>

namespace stepprof {

/// The members of a table, whatever the case of their keys.
class Fields {
public:
    /// Throws an Error unless it is a table, each of whose keys is `known` and is there once.
    Fields(const TomlNode& table, const std::vector<std::string>& known);

    /// Null if it is absent.
    [[nodiscard]] const TomlNode* find(const std::string& key) const;
    [[nodiscard]] const TomlNode& at(const std::string& key) const;

    template <class Read>
    [[nodiscard]] auto get(const std::string& key, Read read) const {
        const TomlNode* node = find(key);
        return node != nullptr ? std::optional{read(*node)} : std::nullopt;
    }

private:
    const TomlNode& table_;
    std::map<std::string, const TomlNode*> members_;
};

Error mistake_in(const TomlNode& node, const std::string& problem);

std::string text_in(const TomlNode& node);
double amount_in(const TomlNode& node); ///< At least 0.
double rate_in(const TomlNode& node);   ///< Above 0.
std::int64_t count_in(const TomlNode& node);
double duration_in(const TomlNode& node);
double fraction_in(const TomlNode& node);

/// The position of a keyword, whatever its case.
std::size_t choice_in(const TomlNode& node, std::span<const std::string_view> choices);

/// Throws an Error if the file's `version` is above `latest`, and returns whether it has one. It
/// comes before all else, since a later version may have other keys.
bool check_version(const TomlNode& document, int latest);

} // namespace stepprof
