// The part of simdutf that we call. V8 13.6 links the library in, but ships no header for it.
#ifndef AVRIL_SIMDUTF_H
#define AVRIL_SIMDUTF_H

#include <cstddef>
#include <cstdint>

namespace simdutf {

enum base64_options : uint64_t { base64_default, base64_url };
enum last_chunk_handling_options : uint64_t { loose };

struct result {
  int error;
  size_t count;
};

bool validate_ascii(const char* in, size_t size) noexcept;
bool validate_utf16(const char16_t* in, size_t size) noexcept;
size_t utf8_length_from_latin1(const char* in, size_t size) noexcept;
size_t utf8_length_from_utf16(const char16_t* in, size_t size) noexcept;

// These return the units written, or 0 for invalid input.
size_t convert_latin1_to_utf8(const char* in, size_t size, char* out) noexcept;
size_t convert_utf16_to_utf8(const char16_t* in, size_t size, char* out) noexcept;
size_t convert_utf8_to_utf16(const char* in, size_t size, char16_t* out) noexcept;

size_t binary_to_base64(const char* in, size_t size, char* out, base64_options) noexcept;
size_t maximal_binary_length_from_base64(const char* in, size_t size) noexcept;
result base64_to_binary(const char* in, size_t size, char* out, base64_options, last_chunk_handling_options) noexcept;

}  // namespace simdutf
#endif
