// Attaches to an isolate that v8go made, and carries calls between Go and the guest's core.

#include <unistd.h>

#include <cstring>
#include <ctime>

#include "_cgo_export.h"
#include "companion.h"
#include "libplatform/libplatform.h"

using namespace v8;

namespace avril {
namespace {

// The start of the m_ctx that both v8go versions keep in slot 0. Using its context
// for the guest saves making a second one, which is a third of an isolate's cost.
struct V8goContext {
  Isolate* isolate;
  std::unordered_map<long, void*> values;
  std::vector<void*> scripts;
  Persistent<Context> context;
};

std::vector<std::string> global_names;

// $call(id, ...args) runs an op.
void CallOp(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  Host* host = HostOf(isolate);
  constexpr int kMaxArgs = 16;
  Local<Value> values[kMaxArgs];
  int count = std::min(args.Length() - 1, kMaxArgs);
  for (int i = 0; i < count; i++) values[i] = args[i + 1];
  // Borrowed and given back, since an op can come back here through the guest.
  std::string encoded = std::move(host->reply);
  encoded.clear();
  if (!Encode(isolate, values, count, &encoded)) return;
  auto reply = avrilOp(host->handle, args[0].As<Int32>()->Value(), encoded.data(), encoded.size());
  if (encoded.capacity() < (1 << 20)) host->reply = std::move(encoded);
  if (reply.r2 == AVRIL_TERMINATED) {
    // V8 acts on a termination at its next function entry, so give it one.
    isolate->TerminateExecution();
    CallCore(host, "alive", {}).IsEmpty();
    return;
  }
  std::string_view in(reinterpret_cast<const char*>(reply.r0), reply.r1);
  Local<Value> result;
  if (!Decode(isolate, &in, &result)) return;
  if (reply.r2 == AVRIL_OK) {
    args.GetReturnValue().Set(result);
  } else if (CallCore(host, "makeError", {result}).ToLocal(&result)) {
    Throw(isolate, result);
  }
}

MaybeLocal<Function> NewFunction(Isolate* isolate, FunctionCallback callback) {
  return Function::New(isolate->GetCurrentContext(), callback, {}, 0, ConstructorBehavior::kThrow);
}

// $native(name) makes one of the natives.
void FindNative(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  String::Utf8Value name(isolate, args[0]);
  for (const Native* list :
       {kLoopNatives, kModuleNatives, kReflectNatives, kTextNatives, kCloneNatives, kMessageNatives, kBulkNatives}) {
    for (; list->name; list++) {
      if (strcmp(list->name, *name) != 0) continue;
      Local<Function> function;
      if (NewFunction(isolate, list->callback).ToLocal(&function)) args.GetReturnValue().Set(function);
      return;
    }
  }
  ThrowRangeError(isolate, (std::string("internal error in avril: no native ") + *name).c_str());
}

void LoadGlobal(Local<v8::Name> name, const PropertyCallbackInfo<Value>& info) {
  Local<Value> value;
  if (CallCore(HostOf(info.GetIsolate()), "loadGlobal", {name}).ToLocal(&value)) info.GetReturnValue().Set(value);
}

void TrackRejection(PromiseRejectMessage message) {
  Isolate* isolate = Isolate::GetCurrent();
  auto& list = HostOf(isolate)->rejections;
  if (message.GetEvent() == kPromiseRejectWithNoHandler) {
    list.push_back({{isolate, message.GetPromise()}, {isolate, GetContinuation(isolate)}});
  } else if (message.GetEvent() == kPromiseHandlerAddedAfterReject && !list.empty() &&
             list.back().promise == message.GetPromise()) {
    list.pop_back();  // takeRejections skips any others that were handled
  }
}

MaybeLocal<Value> PrepareStack(Local<Context> context, Local<Value> error, Local<Array> sites) {
  return CallCore(HostOf(context->GetIsolate()), "prepareStack", {error, sites});
}

size_t NearHeapLimit(void* data, size_t limit, size_t) {
  Host* host = static_cast<Host*>(data);
  avrilOutOfMemory(host->handle);
  return limit + limit / 4 + (64 << 20);  // room to unwind
}

void FatalOutOfMemory(const char*, const OOMDetails&) {
  avrilFatalOutOfMemory();
  _exit(1);
}

avril_reply Outcome(Host* host, Entry& entry, MaybeLocal<Value> maybe) {
  Local<Value> value;
  if (maybe.ToLocal(&value)) return Reply(host, value);
  if (!entry.caught.HasCaught() || entry.caught.HasTerminated()) return {nullptr, 0, AVRIL_TERMINATED};
  if (!entry.caught.StackTrace(entry.context).ToLocal(&value) || !value->IsString()) {
    value = Intern(host->isolate, "an exception without a stack");
  }
  return Reply(host, value, AVRIL_THREW);
}

}  // namespace

Local<Value> GetContinuation(Isolate* isolate) {
#if AVRIL_OLD_V8
  return HostOf(isolate)->context.Get(isolate)->GetContinuationPreservedEmbedderData();
#else
  return isolate->GetContinuationPreservedEmbedderData();
#endif
}

avril_reply Reply(Host* host, Local<Value> value, int status) {
  std::string encoded;
  if (!Encode(host->isolate, &value, 1, &encoded)) return {nullptr, 0, AVRIL_TERMINATED};
  host->reply.assign(encoded);
  return {host->reply.data(), host->reply.size(), status};
}

MaybeLocal<Value> CallCore(Host* host, std::string_view name, std::vector<Local<Value>> args) {
  Isolate* isolate = host->isolate;
  Local<Context> context = host->context.Get(isolate);
  if (host->core.IsEmpty()) return Undefined(isolate);
  Global<Function>& known = host->core_functions[std::string(name)];
  if (known.IsEmpty()) {
    Local<Value> found;
    if (!host->core.Get(isolate)->Get(context, Intern(isolate, name)).ToLocal(&found)) return {};
    known.Reset(isolate, found.As<Function>());
  }
  return known.Get(isolate)->Call(context, Undefined(isolate), args.size(), args.data());
}

}  // namespace avril

using namespace avril;

void avril_set_globals(const char* names, size_t size) {
  for (const char* end = names + size; names < end; names += strlen(names) + 1) global_names.emplace_back(names);
}

avril_isolate* avril_attach(void* v8_isolate, uintptr_t handle) {
  Isolate* isolate = static_cast<Isolate*>(v8_isolate);
  Locker locker(isolate);
  Isolate::Scope isolate_scope(isolate);
  HandleScope handle_scope(isolate);
  Host* host = new Host{isolate, handle};
  host->context.Reset(isolate, static_cast<V8goContext*>(isolate->GetData(0))->context.Get(isolate));
  isolate->SetData(kHostSlot, host);
  isolate->SetMicrotasksPolicy(MicrotasksPolicy::kExplicit);
  isolate->SetCaptureStackTraceForUncaughtExceptions(false);
  isolate->SetPromiseRejectCallback(TrackRejection);
  isolate->AddMessageListener(RejectTaskException);
  isolate->SetPrepareStackTraceCallback(PrepareStack);
  isolate->AddNearHeapLimitCallback(NearHeapLimit, host);
  isolate->SetOOMErrorHandler(FatalOutOfMemory);
  InstallModuleHooks(isolate);
  return host;
}

avril_reply avril_boot(avril_isolate* host, int id) {
  Entry entry(host);
  Isolate* isolate = host->isolate;
  Local<Object> global = entry.context->Global();
  for (const auto& name : global_names) {
    global->SetLazyDataProperty(entry.context, Intern(isolate, name), LoadGlobal, {}, DontEnum).Check();
  }
  Local<Value> args[] = {Undefined(isolate), NewFunction(isolate, FindNative).ToLocalChecked(),
                         NewFunction(isolate, CallOp).ToLocalChecked()};
  Local<Value> core;
  if (!host->units[id].function.Get(isolate)->Call(entry.context, args[0], 3, args).ToLocal(&core)) {
    return Outcome(host, entry, {});
  }
  host->core.Reset(isolate, core.As<Object>());
  return Outcome(host, entry, CallCore(host, "boot", {core}));
}

avril_reply avril_call(avril_isolate* host, const char* name, size_t name_size, const char* args, size_t size) {
  Entry entry(host);
  std::vector<Local<Value>> values;
  for (std::string_view in(args, size); !in.empty();) {
    if (!Decode(host->isolate, &in, &values.emplace_back())) return Outcome(host, entry, {});
  }
  return Outcome(host, entry, CallCore(host, {name, name_size}, std::move(values)));
}

size_t avril_memory(avril_isolate* host) {
  Locker locker(host->isolate);
  HeapStatistics stats;
  host->isolate->GetHeapStatistics(&stats);
  return stats.total_heap_size() + stats.external_memory();
}

void avril_redetect_time_zone(avril_isolate* host) {
  Locker locker(host->isolate);
  Isolate::Scope isolate_scope(host->isolate);
  HandleScope handles(host->isolate);
  tzset();
  host->isolate->DateTimeConfigurationChangeNotification(Isolate::TimeZoneDetection::kRedetect);
}

void avril_detach(avril_isolate* host) {
  Locker locker(host->isolate);
  Isolate::Scope isolate_scope(host->isolate);
  Disconnect(host);
  host->units.clear();
  host->rejections.clear();
  host->core_functions.clear();
  host->core.Reset();
  host->context.Reset();
  // The platform keys its queues by address, which the next isolate may get.
  platform::NotifyIsolateShutdown(avril::Platform(), host->isolate);
}

void avril_free(avril_isolate* host) { delete host; }
