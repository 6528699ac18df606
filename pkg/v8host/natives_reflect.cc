// The natives that see what JavaScript hides.

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

// As in pkg/builtin/core/brand.enum.ts.
enum Brand {
  kPrimitive,
  kOrdinary,
  kProxy,
  kArray,
  kFunction,
  kAsyncFunction,
  kGeneratorFunction,
  kAsyncGeneratorFunction,
  kTypedArray,  // the rest follow the list below
};

int BrandOf(Local<Value> value) {
  if (!value->IsObject()) return kPrimitive;
  // Most objects are plain, and would otherwise fail every test below in turn.
  using Layout = internal::Internals;
  if (Layout::GetInstanceType(*reinterpret_cast<internal::Address*>(*value)) == Layout::kJSObjectType) return kOrdinary;
  if (value->IsProxy()) return kProxy;
  if (value->IsArray()) return kArray;
  if (value->IsFunction()) return kFunction + value->IsAsyncFunction() + 2 * value->IsGeneratorFunction();
  static constexpr bool (Value::* tests[])() const = {
      &Value::IsTypedArray,
      &Value::IsDataView,
      &Value::IsArrayBuffer,
      &Value::IsSharedArrayBuffer,
      &Value::IsPromise,
      &Value::IsNativeError,
      &Value::IsDate,
      &Value::IsRegExp,
      &Value::IsMap,
      &Value::IsSet,
      &Value::IsWeakMap,
      &Value::IsWeakSet,
#if AVRIL_OLD_V8
      nullptr,
#else
      &Value::IsWeakRef,
#endif
      &Value::IsMapIterator,
      &Value::IsSetIterator,
      &Value::IsGeneratorObject,
      &Value::IsArgumentsObject,
      &Value::IsModuleNamespaceObject,
      &Value::IsNumberObject,
      &Value::IsStringObject,
      &Value::IsBooleanObject,
      &Value::IsBigIntObject,
      &Value::IsSymbolObject,
  };
  for (size_t i = 0; i < std::size(tests); i++) {
    if (tests[i] && ((*value)->*tests[i])()) return kTypedArray + i;
  }
  return kOrdinary;
}

void PromiseDetails(const Args& args) {
  if (!args[0]->IsPromise()) return;
  Isolate* isolate = args.GetIsolate();
  auto promise = args[0].As<Promise>();
  Local<Value> state = Integer::New(isolate, promise->State());
  args.GetReturnValue().Set(promise->State() == Promise::kPending ? List(isolate, {state})
                                                                  : List(isolate, {state, promise->Result()}));
}

void ProxyDetails(const Args& args) {
  if (!args[0]->IsProxy()) return;
  auto proxy = args[0].As<Proxy>();
  args.GetReturnValue().Set(List(args.GetIsolate(), {proxy->GetTarget(), proxy->GetHandler()}));
}

void PreviewEntries(const Args& args) {
  bool pairs;
  Local<Array> entries;
  if (!args[0]->IsObject() || !args[0].As<Object>()->PreviewEntries(&pairs).ToLocal(&entries)) return;
  args.GetReturnValue().Set(List(args.GetIsolate(), {entries, Boolean::New(args.GetIsolate(), pairs)}));
}

void OwnNonIndexKeys(const Args& args) {
  Local<Array> keys;
  if (args[0]->IsObject() &&
      args[0]
          .As<Object>()
          ->GetPropertyNames(args.GetIsolate()->GetCurrentContext(), KeyCollectionMode::kOwnOnly,
                             args[1]->IsTrue() ? ONLY_ENUMERABLE : ALL_PROPERTIES, IndexFilter::kSkipIndices)
          .ToLocal(&keys)) {
    args.GetReturnValue().Set(keys);
  }
}

void GetHeapStatistics(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  HeapStatistics stats;
  isolate->GetHeapStatistics(&stats);
  Local<Value> sizes[] = {Number::New(isolate, stats.total_heap_size()), Number::New(isolate, stats.used_heap_size()),
                          Number::New(isolate, stats.external_memory())};
  args.GetReturnValue().Set(Array::New(isolate, sizes, 3));
}

void EngineVersion(const Args& args) {
  args.GetReturnValue().Set(String::NewFromUtf8(args.GetIsolate(), V8::GetVersion()).ToLocalChecked());
}

}  // namespace

const Native kReflectNatives[] = {
    {"brandOf", [](const Args& args) { args.GetReturnValue().Set(BrandOf(args[0])); }},
    {"promiseDetails", PromiseDetails},
    {"proxyDetails", ProxyDetails},
    {"previewEntries", PreviewEntries},
    {"ownNonIndexKeys", OwnNonIndexKeys},
    {"heapStatistics", GetHeapStatistics},
    {"engineVersion", EngineVersion},
    {"constructorName",
     [](const Args& args) {
       if (args[0]->IsObject()) args.GetReturnValue().Set(args[0].As<Object>()->GetConstructorName());
     }},
    {},
};

}  // namespace avril
