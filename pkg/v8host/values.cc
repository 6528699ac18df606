// Values to and from the encoding of pkg/op/value.go.

#include <cstring>

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

enum Tag : char { kUndefined, kNull, kFalse, kTrue, kNumber, kString, kBytes, kArray, kObject, kBigInt, kFloats };

constexpr int kMaxDepth = 64;

class Writer {
 public:
  Writer(Isolate* isolate, std::string* out) : isolate_(isolate), out_(out) {}

  bool Write(Local<Value> value, int depth) {
    if (value->IsString()) {
      WriteString(value.As<String>());
    } else if (value->IsNumber()) {
      Put(kNumber, value.As<Number>()->Value());
    } else if (value->IsNullOrUndefined()) {
      out_->push_back(kUndefined);
    } else if (value->IsBoolean()) {
      out_->push_back(value->IsTrue() ? kTrue : kFalse);
    } else if (value->IsArrayBufferView() || value->IsArrayBuffer() || value->IsSharedArrayBuffer()) {
      out_->push_back(kBytes);
      buffers_.emplace_back(out_->size(), value);
      out_->append(16, 0);
    } else if (value->IsBigInt()) {
      Put(kBigInt, value.As<BigInt>()->Int64Value());
    } else if (!value->IsObject() || value->IsFunction()) {
      out_->push_back(kUndefined);
    } else if (depth == kMaxDepth) {
      ThrowRangeError(isolate_, "an argument is nested too deeply");
      return false;
    } else {
      return WriteMembers(value.As<Object>(), depth + 1);
    }
    return true;
  }

  // Addresses are taken last, since a getter that ran after one could have detached its buffer.
  void PointAtBuffers() {
    for (auto [at, value] : buffers_) {
      uint64_t span[2];
      if (value->IsArrayBufferView()) {
        auto view = value.As<ArrayBufferView>();
        span[0] = reinterpret_cast<uint64_t>(view->Buffer()->Data()) + view->ByteOffset();
        span[1] = view->ByteLength();
      } else if (value->IsArrayBuffer()) {
        span[0] = reinterpret_cast<uint64_t>(value.As<ArrayBuffer>()->Data());
        span[1] = value.As<ArrayBuffer>()->ByteLength();
      } else {
        span[0] = reinterpret_cast<uint64_t>(value.As<SharedArrayBuffer>()->Data());
        span[1] = value.As<SharedArrayBuffer>()->ByteLength();
      }
      if (span[1] == 0) span[0] = 0;
      memcpy(out_->data() + at, span, sizeof span);
    }
  }

 private:
  template <typename T>
  void Put(Tag tag, T payload) {
    out_->push_back(tag);
    out_->append(reinterpret_cast<const char*>(&payload), sizeof payload);
  }

  void WriteString(Local<String> text) {
    uint32_t size = text->Length();
    Put(kString, size);
    size_t at = out_->size();
    out_->resize(at + size);
    if (CopyAscii(isolate_, text, out_->data() + at, size) == size) return;
    size = Utf8Size(isolate_, text);
    out_->resize(at + size);
    memcpy(out_->data() + at - sizeof size, &size, sizeof size);
    int read;
    CopyUtf8(isolate_, text, out_->data() + at, size, &read);
  }

  bool WriteMembers(Local<Object> object, int depth) {
    Local<Context> context = isolate_->GetCurrentContext();
    bool is_array = object->IsArray();
    Local<Array> list = is_array ? object.As<Array>() : Local<Array>();
    if (!is_array && !object
                          ->GetOwnPropertyNames(context, static_cast<PropertyFilter>(ONLY_ENUMERABLE | SKIP_SYMBOLS),
                                                KeyConversionMode::kConvertToString)
                          .ToLocal(&list)) {
      return false;
    }
    uint32_t count = list->Length();
    Put(is_array ? kArray : kObject, count);
    for (uint32_t i = 0; i < count; i++) {
      Local<Value> item;
      if (!list->Get(context, i).ToLocal(&item) || !Write(item, depth)) return false;
      if (!is_array && (!object->Get(context, item).ToLocal(&item) || !Write(item, depth))) return false;
    }
    return true;
  }

  Isolate* isolate_;
  std::string* out_;
  std::vector<std::pair<size_t, Local<Value>>> buffers_;
};

template <typename T>
T Take(std::string_view* in) {
  T value;
  memcpy(&value, in->data(), sizeof value);
  in->remove_prefix(sizeof value);
  return value;
}

std::string_view TakeSpan(std::string_view* in) {
  auto data = Take<const char*>(in);
  return {data, Take<size_t>(in)};
}

bool NewBuffer(Isolate* isolate, std::string_view bytes, Local<ArrayBuffer>* out) {
#if AVRIL_OLD_V8
  *out = ArrayBuffer::New(isolate, bytes.size());
#else
  if (!ArrayBuffer::MaybeNew(isolate, bytes.size(), BackingStoreInitializationMode::kUninitialized).ToLocal(out)) {
    ThrowRangeError(isolate, "Array buffer allocation failed");
    return false;
  }
#endif
  if (!bytes.empty()) memcpy((*out)->Data(), bytes.data(), bytes.size());
  return true;
}

}  // namespace

Local<String> Intern(Isolate* isolate, std::string_view text) {
  return String::NewFromUtf8(isolate, text.data(), NewStringType::kInternalized, text.size()).ToLocalChecked();
}

// Returns how much it copied, which is less than the length if the text is not all ASCII. It is
// several times as fast as V8's UTF-8 writer.
size_t CopyAscii(Isolate* isolate, Local<String> text, char* out, size_t room) {
  if (!text->IsOneByte()) return 0;
  size_t size = std::min<size_t>(text->Length(), room), done = 0;
  uint8_t chunk[4096];
  while (done < size) {
    size_t count = std::min(size - done, sizeof chunk), i = 0;
    text->WriteOneByte(isolate, chunk, done, count, String::NO_NULL_TERMINATION);
    uint64_t bits = 0;
    for (uint64_t word; i + 8 <= count; i += 8) {
      memcpy(&word, chunk + i, 8);
      bits |= word;
    }
    for (; i < count; i++) bits |= chunk[i];
    if (bits & 0x8080808080808080) break;
    memcpy(out + done, chunk, count);
    done += count;
  }
  return done;
}

bool Encode(Isolate* isolate, const Local<Value>* values, size_t count, std::string* out) {
  Writer writer(isolate, out);
  for (size_t i = 0; i < count; i++) {
    if (!writer.Write(values[i], 0)) return false;
  }
  writer.PointAtBuffers();
  return true;
}

// Runs no guest code, so Go's buffer is not reused under it.
bool Decode(Isolate* isolate, std::string_view* in, Local<Value>* out) {
  switch (Tag tag = Take<Tag>(in)) {
    case kUndefined:
      *out = Undefined(isolate);
      return true;
    case kNull:
      *out = Null(isolate);
      return true;
    case kFalse:
    case kTrue:
      *out = Boolean::New(isolate, tag == kTrue);
      return true;
    case kNumber:
      *out = Number::New(isolate, Take<double>(in));
      return true;
    case kBigInt:
      *out = BigInt::New(isolate, Take<int64_t>(in));
      return true;
    case kString:
      return Text(isolate, TakeSpan(in)).ToLocal(out);
    case kBytes:
    case kFloats: {
      std::string_view bytes = TakeSpan(in);
      Local<ArrayBuffer> buffer;
      if (!NewBuffer(isolate, bytes, &buffer)) return false;
      if (tag == kBytes) *out = Uint8Array::New(buffer, 0, bytes.size());
      if (tag == kFloats) *out = Float64Array::New(buffer, 0, bytes.size() / 8);
      return true;
    }
    case kArray: {
      std::vector<Local<Value>> items(Take<uint32_t>(in));
      for (auto& item : items) {
        if (!Decode(isolate, in, &item)) return false;
      }
      *out = Array::New(isolate, items.data(), items.size());
      return true;
    }
    case kObject: {
      Local<Object> object = Object::New(isolate);
      for (uint32_t left = Take<uint32_t>(in); left > 0; left--) {
        Take<Tag>(in);
        Local<String> key = Intern(isolate, TakeSpan(in));
        Local<Value> member;
        if (!Decode(isolate, in, &member)) return false;
        if (object->CreateDataProperty(isolate->GetCurrentContext(), key, member).IsNothing()) return false;
      }
      *out = object;
      return true;
    }
  }
  return false;
}

Local<Array> List(Isolate* isolate, std::initializer_list<Local<Value>> items) {
  return Array::New(isolate, const_cast<Local<Value>*>(items.begin()), items.size());
}

void Throw(Isolate* isolate, Local<Value> error) {
  if (!isolate->IsExecutionTerminating()) isolate->ThrowException(error);
}

void ThrowRangeError(Isolate* isolate, const char* message) {
  Throw(isolate, Exception::RangeError(Intern(isolate, message)));
}

}  // namespace avril
