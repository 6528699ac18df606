// The parts of V8 that hold its block counters. They have no public header, so they are named by
// symbol and offset, which is sound only for the pinned versions.
#ifndef AVRIL_COUNTERS_H
#define AVRIL_COUNTERS_H

#include <bit>
#include <span>

#include "companion.h"

static_assert(V8_MAJOR_VERSION * 100 + V8_MINOR_VERSION == (AVRIL_OLD_V8 ? 1101 : 1306),
              "check this file against the new V8");

#define AVRIL_QUOTE(text) #text
#define AVRIL_EXPAND(text) AVRIL_QUOTE(text)
#define AVRIL_SYMBOL(name) __asm__(AVRIL_EXPAND(__USER_LABEL_PREFIX__) name)

namespace avril::internals {

// A tagged pointer, which any allocation may make stale. V8's handles, and `this` in its objects' methods, point at
// one.
using Object = v8::internal::Address;

struct Counter {
  int32_t start, end;
  uint32_t count, padding;
};

struct Functions {
  Object* list;
  int index;
};

constexpr int kBlockCountMode = 3;

void SelectMode(v8::Isolate*, int mode)
    AVRIL_SYMBOL("_ZN2v85debug8Coverage10SelectModeEPNS_7IsolateENS0_12CoverageModeE");
Object Next(Functions*) AVRIL_SYMBOL("_ZN2v88internal18SharedFunctionInfo14ScriptIterator4NextEv");
int Start(const Object* function) AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo13StartPositionEv");
int End(const Object* function) AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo11EndPositionEv");
std::unique_ptr<char[]> Name(const Object* function)
    AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo13DebugNameCStrEv");

#if AVRIL_OLD_V8
constexpr int kSharedOffset = 12, kScriptOffset = 16, kDebugInfoScriptOffset = 12;

void Begin(Functions*, v8::Isolate*, Object script)
    AVRIL_SYMBOL("_ZN2v88internal18SharedFunctionInfo14ScriptIteratorC1EPNS0_7IsolateENS0_6ScriptE");
bool HasInfo(const Object* function, v8::Isolate*)
    AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo15HasCoverageInfoEv");
Object Info(const Object* function, v8::Isolate*)
    AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo15GetCoverageInfoEv");
#else
constexpr int kSharedOffset = 16, kScriptOffset = 20, kIsActiveOffset = 8;

// A ZoneVector of start and end pairs.
struct Ranges {
  void* zone;
  const int32_t *begin, *end, *capacity;
};

void Begin(Functions*, v8::Isolate*, Object script)
    AVRIL_SYMBOL("_ZN2v88internal18SharedFunctionInfo14ScriptIteratorC1EPNS0_7IsolateENS0_6TaggedINS0_6ScriptEEE");
bool HasInfo(const Object* function, v8::Isolate*)
    AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo15HasCoverageInfoEPNS0_7IsolateE");
Object Info(const Object* function, v8::Isolate*)
    AVRIL_SYMBOL("_ZNK2v88internal18SharedFunctionInfo15GetCoverageInfoEPNS0_7IsolateE");
// An isolate is its own factory.
Object* NewInfo(v8::Isolate*, const Ranges&) AVRIL_SYMBOL(
    "_ZN2v88internal11FactoryBaseINS0_7FactoryEE15NewCoverageInfoERKNS0_10ZoneVectorINS0_11SourceRangeEEE");
// The address of a field of the isolate's debugger.
char* DebugIsActive(v8::Isolate*)
    AVRIL_SYMBOL("_ZN2v88internal17ExternalReference23debug_is_active_addressEPNS0_7IsolateE");
void Install(void* debugger, Object* function, Object* info) AVRIL_SYMBOL(
    "_ZN2v88internal5Debug19InstallCoverageInfoENS0_12DirectHandleINS0_18SharedFunctionInfoEEENS2_INS0_"
    "12CoverageInfoEEE");
#endif

template <typename T>
Object* Handle(v8::Local<T> local) {
  return std::bit_cast<Object*>(local);
}

inline v8::Local<v8::Data> Keep(v8::Isolate* isolate, Object object) {
  return v8::Local<v8::Data>::New(isolate, std::bit_cast<v8::Local<v8::Data>>(&object));
}

inline Object Field(Object object, int offset) {
  return v8::internal::Internals::ReadTaggedPointerField(object, offset);
}

// The function must have counters.
inline Object ScriptOf(Object function) {
#if AVRIL_OLD_V8
  return Field(Field(function, kScriptOffset), kDebugInfoScriptOffset);
#else
  return Field(function, kScriptOffset);
#endif
}

// Where `function`, `async` or a method's name begins. Start is the place of the parameters.
inline int HeadStart(Object function) {
  auto before = v8::internal::Internals::ReadRawField<uint16_t>(function, kScriptOffset + 8);
  return Start(&function) - (before == UINT16_MAX ? 0 : before);
}

// V8 puts a class's fields in one function and its static parts in another, and names both after the class.
inline const char* InitializerName(Object function) {
  constexpr uint32_t kKindMask = 31, kFields = 24, kStaticParts = 25;
  uint32_t kind = v8::internal::Internals::ReadRawField<uint32_t>(function, kScriptOffset + 12) & kKindMask;
  return kind == kFields ? "<instance_initializer>" : kind == kStaticParts ? "<static_initializer>" : nullptr;
}

// Empty until the function is compiled.
inline std::span<Counter> Counters(v8::Isolate* isolate, Object function) {
  if (!HasInfo(&function, isolate)) return {};
  Object info = Info(&function, isolate);
  return {reinterpret_cast<Counter*>(info - v8::internal::kHeapObjectTag + 8),
          v8::internal::Internals::ReadRawField<uint32_t>(info, 4)};
}

}  // namespace avril::internals
#endif
