// Structured clone within one isolate, through V8's serializer.

#include <cstdlib>
#include <memory>

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

// What cannot be written as bytes is handed from the writer to the reader by its index.
struct Copier : ValueSerializer::Delegate, ValueDeserializer::Delegate {
  explicit Copier(const Args& args) : args(args), isolate(args.GetIsolate()), context(isolate->GetCurrentContext()) {}

  uint32_t Keep(Local<Value> value) {
    kept.emplace_back(isolate, value);
    return kept.size() - 1;
  }

  void ThrowDataCloneError(Local<String> message) override {
    Local<Value> argument = message, error;
    if (args[2].As<Function>()->Call(context, Undefined(isolate), 1, &argument).ToLocal(&error)) Throw(isolate, error);
  }
  Maybe<uint32_t> GetSharedArrayBufferId(Isolate*, Local<SharedArrayBuffer> buffer) override {
    return Just(Keep(SharedArrayBuffer::New(isolate, buffer->GetBackingStore())));
  }
  MaybeLocal<SharedArrayBuffer> GetSharedArrayBufferFromId(Isolate*, uint32_t id) override {
    return kept[id].Get(isolate).As<SharedArrayBuffer>();
  }
  Maybe<uint32_t> GetWasmModuleTransferId(Isolate*, Local<WasmModuleObject> module) override {
    return Just(Keep(module));
  }
  MaybeLocal<WasmModuleObject> GetWasmModuleFromId(Isolate*, uint32_t id) override {
    return kept[id].Get(isolate).As<WasmModuleObject>();
  }

#if !AVRIL_OLD_V8
  bool HasCustomHostObject(Isolate*) override { return args[3]->IsFunction(); }
  Maybe<bool> IsHostObject(Isolate*, Local<Object> object) override {
    Local<Value> argument = object, copy;
    if (!args[3].As<Function>()->Call(context, Undefined(isolate), 1, &argument).ToLocal(&copy)) return Nothing<bool>();
    if (copy->IsObject()) Keep(copy);
    return Just(copy->IsObject());
  }
  Maybe<bool> WriteHostObject(Isolate*, Local<Object> object) override {
    if (kept.empty() || object->InternalFieldCount() > 0)
      return ValueSerializer::Delegate::WriteHostObject(isolate, object);
    writer->WriteUint32(kept.size() - 1);
    return Just(true);
  }
  MaybeLocal<Object> ReadHostObject(Isolate*) override {
    uint32_t id;
    if (!reader->ReadUint32(&id)) return {};
    return kept[id].Get(isolate).As<Object>();
  }
#endif

  const Args& args;
  Isolate* isolate;
  Local<Context> context;
  std::vector<Global<Value>> kept;
  ValueSerializer* writer = nullptr;
  ValueDeserializer* reader = nullptr;
};

void StructuredCopy(const Args& args) {
  Copier copier(args);
  Isolate* isolate = copier.isolate;
  Local<Context> context = copier.context;
  ValueSerializer writer(isolate, &copier);
  copier.writer = &writer;
  std::vector<Local<ArrayBuffer>> moved;
  for (uint32_t i = 0; i < args[1].As<Array>()->Length(); i++) {
    Local<Value> item;
    if (!args[1].As<Array>()->Get(context, i).ToLocal(&item)) return;
    auto buffer = item->IsArrayBuffer() ? item.As<ArrayBuffer>() : Local<ArrayBuffer>();
    if (buffer.IsEmpty() || !buffer->IsDetachable() || buffer->WasDetached()) {
      return copier.ThrowDataCloneError(Intern(isolate, "A value in the transfer list cannot be transferred."));
    }
    moved.push_back(buffer);
    writer.TransferArrayBuffer(i, buffer);
  }
  writer.WriteHeader();
  if (writer.WriteValue(context, args[0]).IsNothing()) return;
  auto [data, size] = writer.Release();
  std::unique_ptr<uint8_t, decltype(&free)> owned(data, free);
  ValueDeserializer reader(isolate, data, size, &copier);
  copier.reader = &reader;
  for (uint32_t i = 0; i < moved.size(); i++) {
    auto store = moved[i]->GetBackingStore();
    if (moved[i]->Detach(Local<Value>()).IsNothing()) return;
    reader.TransferArrayBuffer(i, ArrayBuffer::New(isolate, store));
  }
  Local<Value> copy;
  if (reader.ReadHeader(context).IsJust() && reader.ReadValue(context).ToLocal(&copy)) args.GetReturnValue().Set(copy);
}

}  // namespace

const Native kCloneNatives[] = {{"structuredCopy", StructuredCopy}, {}};

}  // namespace avril
