// UTF-8 to and from V8's strings. V8 13.6 links simdutf but goes a character at a time in its
// own API, so valid text takes simdutf, and V8 is left what needs U+FFFD or does not fit.

#include "companion.h"
#include "simdutf.h"

using namespace v8;

namespace avril {
namespace {

// Shorter text is not worth the dispatch.
[[maybe_unused]] constexpr size_t kShort = 48;

}  // namespace

MaybeLocal<String> Text(Isolate* isolate, std::string_view text) {
  if (text.size() > static_cast<size_t>(String::kMaxLength)) {
    ThrowRangeError(isolate, "Invalid string length");
    return {};
  }
#if !AVRIL_OLD_V8
  if (text.size() > kShort) {
    if (simdutf::validate_ascii(text.data(), text.size())) {
      return String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t*>(text.data()), NewStringType::kNormal,
                                    text.size());
    }
    Scratch<uint16_t> units(text.size());
    if (size_t count =
            simdutf::convert_utf8_to_utf16(text.data(), text.size(), reinterpret_cast<char16_t*>(units.data))) {
      return String::NewFromTwoByte(isolate, units.data, NewStringType::kNormal, count);
    }
  }
#endif
  return String::NewFromUtf8(isolate, text.data(), NewStringType::kNormal, text.size());
}

size_t Utf8Size(Isolate* isolate, Local<String> text) {
#if !AVRIL_OLD_V8
  if (static_cast<size_t>(text->Length()) > kShort) {
    String::ValueView view(isolate, text);
    if (view.is_one_byte())
      return simdutf::utf8_length_from_latin1(reinterpret_cast<const char*>(view.data8()), view.length());
    auto units = reinterpret_cast<const char16_t*>(view.data16());
    if (simdutf::validate_utf16(units, view.length())) return simdutf::utf8_length_from_utf16(units, view.length());
  }
#endif
  return text->Utf8Length(isolate);
}

size_t CopyUtf8(Isolate* isolate, Local<String> text, char* out, size_t room, int* read) {
  size_t length = *read = text->Length();
#if AVRIL_OLD_V8
  if (CopyAscii(isolate, text, out, room) == length) return length;
#else
  if (length == 0) return 0;
  if (length <= room) {
    String::ValueView view(isolate, text);
    if (view.is_one_byte()) {
      auto bytes = reinterpret_cast<const char*>(view.data8());
      if (2 * length <= room || simdutf::utf8_length_from_latin1(bytes, length) <= room) {
        return simdutf::convert_latin1_to_utf8(bytes, length, out);
      }
    } else if (auto units = reinterpret_cast<const char16_t*>(view.data16());
               simdutf::validate_utf16(units, length) && simdutf::utf8_length_from_utf16(units, length) <= room) {
      return simdutf::convert_utf16_to_utf8(units, length, out);
    }
  }
#endif
  return text->WriteUtf8(isolate, out, room, read, String::NO_NULL_TERMINATION | String::REPLACE_INVALID_UTF8);
}

}  // namespace avril
