// The natives that spare a large file's contents a clearing and a copy.

#include <algorithm>
#include <cstring>
#include <memory>

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

void UninitializedMemory(const Args& args) {
#if !AVRIL_OLD_V8
  Local<ArrayBuffer> memory;
  if (args[0]->IsUint32() && ArrayBuffer::MaybeNew(args.GetIsolate(), args[0].As<Uint32>()->Value(),
                                                   BackingStoreInitializationMode::kUninitialized)
                                 .ToLocal(&memory)) {
    args.GetReturnValue().Set(memory);
  }
#endif
}

bool IsAscii(const char* data, size_t size) {
  constexpr size_t kBlock = 256;
  size_t i = 0;
  for (; i + kBlock <= size; i += kBlock) {
    unsigned char bits = 0;
    for (size_t j = 0; j < kBlock; j++) bits |= data[i + j];
    if (bits & 0x80) return false;
  }
  return std::none_of(data + i, data + size, [](char c) { return c & 0x80; });
}

// V8 is told of the size, or it would see no reason to collect the string.
class SharedText : public String::ExternalOneByteStringResource {
 public:
  SharedText(Isolate* isolate, std::shared_ptr<BackingStore> store) : isolate_(isolate), store_(std::move(store)) {
    isolate_->AdjustAmountOfExternalAllocatedMemory(length());
  }
  ~SharedText() override { isolate_->AdjustAmountOfExternalAllocatedMemory(-static_cast<int64_t>(length())); }
  const char* data() const override { return static_cast<const char*>(store_->Data()); }
  size_t length() const override { return store_->ByteLength(); }

 private:
  Isolate* isolate_;
  std::shared_ptr<BackingStore> store_;
};

void AdoptAscii(const Args& args) {
  if (!args[0]->IsArrayBuffer()) return;
  auto memory = args[0].As<ArrayBuffer>();
  auto store = memory->GetBackingStore();
  size_t size = store->ByteLength();
  if (size > static_cast<size_t>(String::kMaxLength) || !IsAscii(static_cast<char*>(store->Data()), size)) return;
  if (!memory->IsDetachable() || memory->Detach(Local<Value>()).IsNothing()) return;
  auto* text = new SharedText(args.GetIsolate(), std::move(store));
  args.GetReturnValue().Set(String::NewExternalOneByte(args.GetIsolate(), text).ToLocalChecked());
}

}  // namespace

const Native kBulkNatives[] = {{"uninitializedMemory", UninitializedMemory}, {"adoptAscii", AdoptAscii}, {}};

}  // namespace avril
