// The natives that move text in and out of buffers, and compare them, without a trip through Go.

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <span>

#include "companion.h"
#include "simdutf.h"

using namespace v8;

namespace avril {
namespace {

size_t Clamp(Local<Value> value, size_t limit) {
  double number = value->IsNumber() ? value.As<Number>()->Value() : limit;
  return number >= limit ? limit : number > 0 ? static_cast<size_t>(number) : 0;
}

std::span<char> BytesOf(Local<Value> value) {
  if (!value->IsArrayBufferView()) return {};
  auto view = value.As<ArrayBufferView>();
  return {static_cast<char*>(view->Buffer()->Data()) + view->ByteOffset(), view->ByteLength()};
}

// For (source, start, end).
std::string_view Source(const Args& args) {
  // V8 keeps a short array on its heap, and asking for its buffer would allocate one.
  static thread_local char copy[64];
  auto view = args[0]->IsArrayBufferView() ? args[0].As<ArrayBufferView>() : Local<ArrayBufferView>();
  bool on_heap = !view.IsEmpty() && !view->HasBuffer() && view->ByteLength() <= sizeof copy;
  auto bytes = on_heap ? std::span(copy, view->CopyContents(copy, sizeof copy)) : BytesOf(args[0]);
  size_t end = Clamp(args[2], bytes.size()), start = Clamp(args[1], end);
  return {bytes.data() + start, end - start};
}

// For (text, target, offset, maxLength).
std::span<char> Target(const Args& args) {
  if (!args[0]->IsString()) return {};
  auto bytes = BytesOf(args[1]);
  bytes = bytes.subspan(Clamp(args[2], bytes.size()));
  return bytes.first(Clamp(args[3], std::min<size_t>(bytes.size(), INT_MAX)));
}

void Utf8Write(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  auto target = Target(args);
  int& read = HostOf(isolate)->utf8_read;
  int written = read = 0;
  if (!target.empty()) written = CopyUtf8(isolate, args[0].As<String>(), target.data(), target.size(), &read);
  args.GetReturnValue().Set(written);
}

void Latin1Write(const Args& args) {
  auto target = Target(args);
  args.GetReturnValue().Set(
      target.empty() ? 0
                     : args[0].As<String>()->WriteOneByte(args.GetIsolate(), reinterpret_cast<uint8_t*>(target.data()),
                                                          0, target.size(), String::NO_NULL_TERMINATION));
}

void Utf8Slice(const Args& args) {
  Local<String> text;
  if (Text(args.GetIsolate(), Source(args)).ToLocal(&text)) args.GetReturnValue().Set(text);
}

bool FitsString(const Args& args, size_t length) {
  if (length > static_cast<size_t>(String::kMaxLength)) ThrowRangeError(args.GetIsolate(), "Invalid string length");
  return length <= static_cast<size_t>(String::kMaxLength);
}

void ReturnLatin1(const Args& args, const char* text, size_t length) {
  args.GetReturnValue().Set(
      String::NewFromOneByte(args.GetIsolate(), reinterpret_cast<const uint8_t*>(text), NewStringType::kNormal, length)
          .ToLocalChecked());
}

void Latin1Slice(const Args& args) {
  auto source = Source(args);
  if (FitsString(args, source.size())) ReturnLatin1(args, source.data(), source.size());
}

void AsciiSlice(const Args& args) {
  auto source = Source(args);
  if (!FitsString(args, source.size())) return;
#if !AVRIL_OLD_V8
  if (simdutf::validate_ascii(source.data(), source.size())) return ReturnLatin1(args, source.data(), source.size());
#endif
  Scratch<char> out(source.size());
  std::transform(source.begin(), source.end(), out.data, [](char byte) { return byte & 0x7f; });
  ReturnLatin1(args, out.data, source.size());
}

// A buffer's bytes need not be aligned, so UTF-16 goes through a copy.
void Utf16Slice(const Args& args) {
  auto source = Source(args);
  size_t length = source.size() / 2;
  if (!FitsString(args, length)) return;
  Scratch<uint16_t> units(length);
  std::copy_n(source.data(), length * 2, reinterpret_cast<char*>(units.data));
  args.GetReturnValue().Set(
      String::NewFromTwoByte(args.GetIsolate(), units.data, NewStringType::kNormal, length).ToLocalChecked());
}

void Utf16Write(const Args& args) {
  auto target = Target(args);
  int length = target.empty() ? 0 : std::min<size_t>(target.size() / 2, args[0].As<String>()->Length());
  Scratch<uint16_t> units(length);
  if (length > 0) args[0].As<String>()->Write(args.GetIsolate(), units.data, 0, length, String::NO_NULL_TERMINATION);
  std::copy_n(reinterpret_cast<char*>(units.data), length * 2, target.data());
  args.GetReturnValue().Set(length * 2);
}

void HexSlice(const Args& args) {
  auto source = Source(args);
  if (!FitsString(args, source.size() * 2)) return;
  Scratch<char> out(source.size() * 2);
  char* next = out.data;
  for (uint8_t byte : source) {
    *next++ = "0123456789abcdef"[byte >> 4];
    *next++ = "0123456789abcdef"[byte & 15];
  }
  ReturnLatin1(args, out.data, source.size() * 2);
}

constexpr auto kNibbles = [] {
  std::array<int8_t, 256> table{};
  table.fill(-1);
  for (int i = 0; i < 16; i++) table["0123456789abcdef"[i]] = table["0123456789ABCDEF"[i]] = i;
  return table;
}();

void HexWrite(const Args& args) {
  auto target = Target(args);
  int most = target.empty() ? 0 : std::min<size_t>(target.size(), args[0].As<String>()->Length() / 2), done = 0;
  Scratch<uint8_t> text(most * 2);
  if (most > 0)
    args[0].As<String>()->WriteOneByte(args.GetIsolate(), text.data, 0, most * 2, String::NO_NULL_TERMINATION);
  for (const uint8_t* in = text.data; done < most && (kNibbles[in[0]] | kNibbles[in[1]]) >= 0; in += 2) {
    target[done++] = kNibbles[in[0]] << 4 | kNibbles[in[1]];
  }
  args.GetReturnValue().Set(done);
}

void Base64Slice([[maybe_unused]] const Args& args) {
#if !AVRIL_OLD_V8
  auto source = Source(args);
  size_t length = (source.size() + 2) / 3 * 4;
  if (!FitsString(args, length)) return;
  Scratch<char> out(length);
  auto alphabet = static_cast<simdutf::base64_options>(args[3]->IsTrue());
  ReturnLatin1(args, out.data, simdutf::binary_to_base64(source.data(), source.size(), out.data, alphabet));
#endif
}

void Base64Write([[maybe_unused]] const Args& args) {
#if !AVRIL_OLD_V8
  auto target = Target(args);
  if (target.empty()) return;
  String::ValueView view(args.GetIsolate(), args[0].As<String>());
  if (!view.is_one_byte()) return;
  auto* in = reinterpret_cast<const char*>(view.data8());
  if (simdutf::maximal_binary_length_from_base64(in, view.length()) > target.size()) return;
  auto alphabet = static_cast<simdutf::base64_options>(args[4]->IsTrue());
  auto [error, count] = simdutf::base64_to_binary(in, view.length(), target.data(), alphabet, simdutf::loose);
  if (!error) args.GetReturnValue().Set(static_cast<int>(count));
#endif
}

std::string_view Whole(Local<Value> value) {
  auto bytes = BytesOf(value);
  return {bytes.data(), bytes.size()};
}

void CompareBytes(const Args& args) {
  args.GetReturnValue().Set(std::clamp(Whole(args[0]).compare(Whole(args[1])), -1, 1));
}

void IndexOfBytes(const Args& args) {
  auto bytes = Whole(args[0]), pattern = Whole(args[1]);
  size_t at = bytes.find(pattern.substr(0, 1), Clamp(args[2], bytes.size()));
  // Skipping to the first byte is fastest when that is rare; memmem bounds the rest to linear time.
  auto* found =
      at == bytes.npos ? nullptr : memmem(bytes.data() + at, bytes.size() - at, pattern.data(), pattern.size());
  args.GetReturnValue().Set(found ? static_cast<double>(static_cast<const char*>(found) - bytes.data()) : -1.0);
}

}  // namespace

const Native kTextNatives[] = {
    {"utf8Length",
     [](const Args& args) {
       if (!args[0]->IsString()) return;
       args.GetReturnValue().Set(static_cast<uint32_t>(Utf8Size(args.GetIsolate(), args[0].As<String>())));
     }},
    {"utf8Write", Utf8Write},
    {"utf8Read", [](const Args& args) { args.GetReturnValue().Set(HostOf(args.GetIsolate())->utf8_read); }},
    {"utf8Slice", Utf8Slice},
    {"latin1Write", Latin1Write},
    {"latin1Slice", Latin1Slice},
    {"asciiSlice", AsciiSlice},
    {"utf16Slice", Utf16Slice},
    {"utf16Write", Utf16Write},
    {"hexSlice", HexSlice},
    {"hexWrite", HexWrite},
    {"base64Slice", Base64Slice},
    {"base64Write", Base64Write},
    {"compareBytes", CompareBytes},
    {"indexOfBytes", IndexOfBytes},
    {},
};

}  // namespace avril
