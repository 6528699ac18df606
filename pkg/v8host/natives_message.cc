// Values as bytes for another process, in the format of Node's "advanced" child messages.

#include <cstdlib>
#include <cstring>
#include <memory>

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

// A view travels as a zero, its kind, its length and its bytes. args[1] translates between kinds and classes.
struct Views : ValueSerializer::Delegate, ValueDeserializer::Delegate {
  explicit Views(const Args& args) : args(args), isolate(args.GetIsolate()), context(isolate->GetCurrentContext()) {}

  void ThrowDataCloneError(Local<String> message) override { Throw(isolate, Exception::Error(message)); }

  Maybe<bool> WriteHostObject(Isolate*, Local<Object> object) override {
    if (!object->IsArrayBufferView()) return ValueSerializer::Delegate::WriteHostObject(isolate, object);
    Local<Value> argument = object, kind;
    if (!args[1].As<Function>()->Call(context, Undefined(isolate), 1, &argument).ToLocal(&kind)) return Nothing<bool>();
    auto view = object.As<ArrayBufferView>();
    writer->WriteUint32(0);
    writer->WriteUint32(kind.As<Number>()->Value());
    writer->WriteUint32(view->ByteLength());
    writer->WriteRawBytes(static_cast<char*>(view->Buffer()->Data()) + view->ByteOffset(), view->ByteLength());
    return Just(true);
  }

  MaybeLocal<Object> ReadHostObject(Isolate*) override {
    uint32_t tag, kind, size;
    const void* data;
    if (!reader->ReadUint32(&tag) || tag != 0 || !reader->ReadUint32(&kind) || !reader->ReadUint32(&size) ||
        !reader->ReadRawBytes(size, &data)) {
      return ValueDeserializer::Delegate::ReadHostObject(isolate);
    }
    Isolate::AllowJavascriptExecutionScope allow(isolate);
    auto whole = args[0].As<ArrayBufferView>()->Buffer();
    size_t offset = static_cast<const char*>(data) - static_cast<char*>(whole->Data());
    Local<Value> parts[] = {Number::New(isolate, kind), Uint8Array::New(whole, offset, size)}, view;
    if (!args[1].As<Function>()->Call(context, Undefined(isolate), 2, parts).ToLocal(&view)) return {};
    return view.As<Object>();
  }

  const Args& args;
  Isolate* isolate;
  Local<Context> context;
  ValueSerializer* writer = nullptr;
  ValueDeserializer* reader = nullptr;
};

void SerializeMessage(const Args& args) {
  Views views(args);
  ValueSerializer writer(views.isolate, &views);
  views.writer = &writer;
  writer.SetTreatArrayBufferViewsAsHostObjects(true);
  writer.WriteHeader();
  if (writer.WriteValue(views.context, args[0]).IsNothing()) return;
  auto [data, size] = writer.Release();
  std::unique_ptr<uint8_t, decltype(&free)> owned(data, free);
  // The guest allocates, so that a refusal is an exception.
  Local<Value> argument = Number::New(views.isolate, size), bytes;
  if (!args[2].As<Function>()->Call(views.context, Undefined(views.isolate), 1, &argument).ToLocal(&bytes)) return;
  auto target = bytes.As<ArrayBufferView>();
  if (!bytes->IsArrayBufferView() || target->ByteLength() < size) return;
  memcpy(static_cast<char*>(target->Buffer()->Data()) + target->ByteOffset(), data, size);
  args.GetReturnValue().Set(bytes);
}

void DeserializeMessage(const Args& args) {
  if (!args[0]->IsArrayBufferView()) return;
  Views views(args);
  auto bytes = args[0].As<ArrayBufferView>();
  auto store = bytes->Buffer()->GetBackingStore();
  ValueDeserializer reader(views.isolate, static_cast<uint8_t*>(store->Data()) + bytes->ByteOffset(),
                           bytes->ByteLength(), &views);
  views.reader = &reader;
  Local<Value> value;
  if (reader.ReadHeader(views.context).IsJust() && reader.ReadValue(views.context).ToLocal(&value)) {
    args.GetReturnValue().Set(value);
  }
}

}  // namespace

const Native kMessageNatives[] = {
    {"serializeMessage", SerializeMessage}, {"deserializeMessage", DeserializeMessage}, {}};

}  // namespace avril
