// What the companion's files share.
#ifndef AVRIL_COMPANION_H
#define AVRIL_COMPANION_H

#if !__has_include("v8.h")
#error the headers of V8 are not linked yet: run make
#endif

#include <deque>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bridge.h"
#include "v8.h"

#define AVRIL_OLD_V8 (V8_MAJOR_VERSION < 12)

// A compiled script, under the id that Go gave it.
struct Unit {
  v8::Global<v8::Module> module;
  v8::Global<v8::UnboundModuleScript> script;
  v8::Global<v8::Function> function;
  // Under coverage, V8's record of the outermost function.
  v8::Global<v8::Data> counted;
  // For a synthetic module: its name, its export names, then the call that gives its value.
  v8::Global<v8::Array> recipe;
  std::vector<int32_t> imports;
  size_t next_import = 0;
};

struct Rejection {
  v8::Global<v8::Promise> promise;
  v8::Global<v8::Value> context;
};

struct Inspector;

struct avril_isolate {
  v8::Isolate* isolate;
  uintptr_t handle;
  v8::Global<v8::Context> context;
  v8::Global<v8::Object> core;
  std::unordered_map<std::string, v8::Global<v8::Function>> core_functions;
  std::deque<Unit> units;
  std::unordered_multimap<int, int> module_ids;
  std::vector<Rejection> rejections;
  std::string reply;
  int utf8_read = 0;
  Inspector* inspector = nullptr;
  // Counts the markers that samples have put in the microtask queue and that have run.
  int markers_run = 0;
};

namespace avril {

using Host = avril_isolate;
using Args = v8::FunctionCallbackInfo<v8::Value>;

// Slot 0 is v8go's.
constexpr int kHostSlot = 1;

inline Host* HostOf(v8::Isolate* isolate) { return static_cast<Host*>(isolate->GetData(kHostSlot)); }

// Enters the isolate from Go, on whichever thread the goroutine is. It nests.
class Entry {
 public:
  explicit Entry(Host* host)
      : locker_(host->isolate),
        isolate_scope_(host->isolate),
        handle_scope_(host->isolate),
        context(host->context.Get(host->isolate)),
        context_scope_(context),
        caught(host->isolate) {}

 private:
  v8::Locker locker_;
  v8::Isolate::Scope isolate_scope_;
  v8::HandleScope handle_scope_;

 public:
  v8::Local<v8::Context> context;

 private:
  v8::Context::Scope context_scope_;

 public:
  v8::TryCatch caught;
};

// Uninitialised room, on the stack when it is small.
template <typename T>
class Scratch {
  T small_[2048];
  std::unique_ptr<T[]> large_;

 public:
  explicit Scratch(size_t count)
      : large_(count > std::size(small_) ? new T[count] : nullptr), data(large_ ? large_.get() : small_) {}
  T* const data;
};

// values.cc
v8::Local<v8::String> Intern(v8::Isolate* isolate, std::string_view text);
v8::MaybeLocal<v8::String> Text(v8::Isolate* isolate, std::string_view text);
size_t Utf8Size(v8::Isolate* isolate, v8::Local<v8::String> text);
// Writes whole characters only, and returns the bytes; read gets the UTF-16 units.
size_t CopyUtf8(v8::Isolate* isolate, v8::Local<v8::String> text, char* out, size_t room, int* read);
size_t CopyAscii(v8::Isolate* isolate, v8::Local<v8::String> text, char* out, size_t room);
bool Encode(v8::Isolate* isolate, const v8::Local<v8::Value>* values, size_t count, std::string* out);
bool Decode(v8::Isolate* isolate, std::string_view* in, v8::Local<v8::Value>* out);
v8::Local<v8::Array> List(v8::Isolate* isolate, std::initializer_list<v8::Local<v8::Value>> items);
void Throw(v8::Isolate* isolate, v8::Local<v8::Value> error);
void ThrowRangeError(v8::Isolate* isolate, const char* message);

// isolate.cc
avril_reply Reply(Host* host, v8::Local<v8::Value> value, int status = AVRIL_OK);
v8::MaybeLocal<v8::Value> CallCore(Host* host, std::string_view name, std::vector<v8::Local<v8::Value>> args);
v8::Local<v8::Value> GetContinuation(v8::Isolate* isolate);
v8::Platform* Platform();

// inspector.cc
void Disconnect(Host* host);

// modules.cc
void InstallModuleHooks(v8::Isolate* isolate);
v8::ScriptOrigin Origin(v8::Isolate* isolate, v8::Local<v8::Value> name, bool is_module);

// Each file of natives lists its own, ending with an empty one.
struct Native {
  const char* name;
  v8::FunctionCallback callback;
};
extern const Native kLoopNatives[], kModuleNatives[], kReflectNatives[], kTextNatives[], kCloneNatives[],
    kMessageNatives[], kBulkNatives[];

// V8 swallows what its own tasks throw, as a FinalizationRegistry's callback may. This makes it an unhandled rejection.
void RejectTaskException(v8::Local<v8::Message>, v8::Local<v8::Value> exception);

}  // namespace avril
#endif
