#pragma once

// Values as bytes, between processes of one build. A class that is not trivially copyable takes
// part through a function `fields_of(value)` beside it, which ties its members.

#include "utils/base/error.hpp"

#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace stepprof {

/// For the parameter of a `fields_of`, which serves both directions.
template <class Value, class Plain>
concept Either = std::same_as<std::remove_const_t<Value>, Plain>;

namespace wire {

/// A view is trivially copyable too, but what it points to is not there in another process.
template <class Value>
concept Plain = std::is_trivially_copyable_v<Value> && !std::ranges::view<Value>;

/// Asking for tuple_size_v would be an error, and not false, for any other class.
template <class Value>
concept TupleLike = requires {
    typename std::tuple_size<Value>::type;
};

template <class Value>
concept Flat = std::ranges::contiguous_range<Value> && Plain<typename Value::value_type>;

template <class Value>
void put(std::string& bytes, const Value& value) {
    if constexpr (TupleLike<Value>) {
        std::apply([&bytes](const auto&... parts) { (put(bytes, parts), ...); }, value);
    } else if constexpr (Plain<Value>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.native(); }) {
        put(bytes, value.native());
    } else if constexpr (requires { value.has_value(); }) {
        put(bytes, value.has_value());
        if (value) {
            put(bytes, *value);
        }
    } else if constexpr (requires { fields_of(value); }) {
        put(bytes, fields_of(value));
    } else if constexpr (Flat<Value>) {
        put(bytes, value.size());
        bytes.append(reinterpret_cast<const char*>(value.data()),
                     value.size() * sizeof(typename Value::value_type));
    } else {
        put(bytes, value.size());
        for (const auto& element : value) {
            put(bytes, element);
        }
    }
}

inline void take_bytes(std::string_view& bytes, void* target, std::size_t size) {
    if (size > bytes.size()) {
        throw Error{"a message between workers has been cut short"};
    }
    bytes.remove_prefix(bytes.copy(static_cast<char*>(target), size));
}

template <class Value>
void take(std::string_view& bytes, Value& value);

template <class Value>
Value taken(std::string_view& bytes) {
    Value value{};
    take(bytes, value);
    return value;
}

template <class Container>
void take_elements(std::string_view& bytes, Container& container) {
    using Element = std::ranges::range_value_t<Container>;
    const auto size = taken<std::size_t>(bytes);
    container.clear();
    if constexpr (Flat<Container>) {
        container.resize(size);
        take_bytes(bytes, container.data(), size * sizeof(Element));
    } else if constexpr (requires { container.data(); }) {
        container.resize(size);
        for (Element& element : container) {
            take(bytes, element);
        }
    } else {
        for (std::size_t i = 0; i < size; ++i) {
            auto key = taken<typename Container::key_type>(bytes);
            if constexpr (requires { typename Container::mapped_type; }) {
                take(bytes, container.try_emplace(container.end(), std::move(key))->second);
            } else {
                container.insert(container.end(), std::move(key));
            }
        }
    }
}

template <class Value>
void take(std::string_view& bytes, Value& value) {
    if constexpr (TupleLike<Value>) {
        std::apply([&bytes](auto&... parts) { (take(bytes, parts), ...); }, value);
    } else if constexpr (Plain<Value>) {
        take_bytes(bytes, &value, sizeof value);
    } else if constexpr (requires { value.native(); }) {
        value = taken<std::string>(bytes);
    } else if constexpr (requires { value.has_value(); }) {
        value.reset();
        if (taken<bool>(bytes)) {
            take(bytes, value.emplace());
        }
    } else if constexpr (requires { fields_of(value); }) {
        auto fields = fields_of(value);
        take(bytes, fields);
    } else {
        take_elements(bytes, value);
    }
}

} // namespace wire

template <class... Values>
std::string to_wire(const Values&... values) {
    std::string bytes;
    (wire::put(bytes, values), ...);
    return bytes;
}

template <class... Values>
void from_wire(std::string_view bytes, Values&... values) {
    (wire::take(bytes, values), ...);
}

} // namespace stepprof
