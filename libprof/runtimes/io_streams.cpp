// The wrappers of C's streams. The C library does their reads and writes inside itself, where no
// wrapper of POSIX I/O sees them.

#include "libprof/runtimes/wrapped.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>

using namespace stepprof::runtimes;

namespace {

auto items_of(std::size_t size) {
    return [size](std::size_t items) { return size * items; };
}

std::int64_t length_of(const char* text) {
    return text != nullptr ? static_cast<std::int64_t>(std::strlen(text)) : stepprof::kNoSize;
}

} // namespace

// The names, and the variable arguments, are the C library's.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-parameter-name,*-variadic-functions)
#pragma GCC visibility push(default)
extern "C" {

FILE* fopen(const char* path, const char* mode) {
    return timed<"fopen">(fopen, path, mode);
}

FILE* fopen64(const char* path, const char* mode) {
    return timed<"fopen64">(fopen64, path, mode);
}

int fclose(FILE* stream) {
    return timed<"fclose">(fclose, stream);
}

int fflush(FILE* stream) {
    return timed<"fflush">(fflush, stream);
}

size_t fread(void* data, size_t size, size_t count, FILE* stream) {
    return measured<"fread">(items_of(size), fread, data, size, count, stream);
}

size_t __fread_chk(void* data, size_t room, size_t size, size_t count, FILE* stream) {
    return measured<"__fread_chk">(items_of(size), __fread_chk, data, room, size, count, stream);
}

size_t fwrite(const void* data, size_t size, size_t count, FILE* stream) {
    return measured<"fwrite">(items_of(size), fwrite, data, size, count, stream);
}

char* fgets(char* line, int size, FILE* stream) {
    return measured<"fgets">(length_of, fgets, line, size, stream);
}

char* __fgets_chk(char* line, size_t room, int size, FILE* stream) {
    return measured<"__fgets_chk">(length_of, __fgets_chk, line, room, size, stream);
}

int fputs(const char* text, FILE* stream) {
    const auto size = [text](int result) { return length_of(result != EOF ? text : nullptr); };
    return measured<"fputs">(size, fputs, text, stream);
}

int vfprintf(FILE* stream, const char* format, va_list values) {
    return transfer<"vfprintf">(vfprintf, stream, format, values);
}

int __vfprintf_chk(FILE* stream, int level, const char* format, va_list values) {
    return transfer<"__vfprintf_chk">(__vfprintf_chk, stream, level, format, values);
}

int fprintf(FILE* stream, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int result = transfer<"vfprintf">(vfprintf, stream, format, values);
    va_end(values);
    return result;
}

int __fprintf_chk(FILE* stream, int level, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int result = transfer<"__vfprintf_chk">(__vfprintf_chk, stream, level, format, values);
    va_end(values);
    return result;
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-parameter-name,*-variadic-functions)
