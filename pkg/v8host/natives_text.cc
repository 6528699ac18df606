// The natives that move text in and out of buffers without a trip through Go.

#include <algorithm>
#include <climits>
#include <span>

#include "companion.h"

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
  auto bytes = BytesOf(args[0]);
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
  args.GetReturnValue().Set(target.empty() ? 0
                                           : args[0].As<String>()->WriteOneByte(
                                                 args.GetIsolate(), reinterpret_cast<uint8_t*>(target.data()), 0,
                                                 target.size(), String::NO_NULL_TERMINATION));
}

void Utf8Slice(const Args& args) {
  Local<String> text;
  if (Text(args.GetIsolate(), Source(args)).ToLocal(&text)) args.GetReturnValue().Set(text);
}

void Latin1Slice(const Args& args) {
  auto source = Source(args);
  if (source.size() > static_cast<size_t>(String::kMaxLength)) {
    return ThrowRangeError(args.GetIsolate(), "Invalid string length");
  }
  args.GetReturnValue().Set(String::NewFromOneByte(args.GetIsolate(), reinterpret_cast<const uint8_t*>(source.data()),
                                                   NewStringType::kNormal, source.size())
                                .ToLocalChecked());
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
    {},
};

}  // namespace avril
