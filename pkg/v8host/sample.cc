// Reads the stack of a running isolate, from inside an interrupt.

#include "_cgo_export.h"
#include "companion.h"

using namespace v8;
using namespace avril;

namespace {

constexpr int kMaxFrames = 200;

// Reads context.owner.id, as pkg/builtin/core/context.ts and the test engine lay it out.
int Owner(Host* host) {
  Isolate* isolate = host->isolate;
  Isolate::DisallowJavascriptExecutionScope no_getters(isolate,
                                                       Isolate::DisallowJavascriptExecutionScope::THROW_ON_FAILURE);
  TryCatch caught(isolate);
  Local<Value> value = GetContinuation(isolate);
  for (const char* key : {"owner", "id"}) {
    if (!value->IsObject() ||
        !value.As<Object>()->Get(host->context.Get(isolate), Intern(isolate, key)).ToLocal(&value))
      return 0;
  }
  return value->IsInt32() ? value.As<Int32>()->Value() : 0;
}

void Sample(Isolate* isolate, void* data) {
  Host* host = static_cast<Host*>(data);
  HandleScope handle_scope(isolate);
  Local<StackTrace> trace = StackTrace::CurrentStackTrace(isolate, kMaxFrames);
  auto text = [&](Local<String> name) { return name.IsEmpty() ? "" : std::string(*String::Utf8Value(isolate, name)); };
  for (int i = 0; i < trace->GetFrameCount(); i++) {
    Local<StackFrame> frame = trace->GetFrame(isolate, i);
    avrilFrame(host->handle, text(frame->GetFunctionName()).data(), text(frame->GetScriptName()).data(),
               frame->GetLineNumber(), frame->GetColumn(), frame->IsWasm());
  }
  Context::Scope context_scope(host->context.Get(isolate));
  isolate->EnqueueMicrotask([](void* count) { ++*static_cast<int*>(count); }, &host->markers_run);
  avrilSampled(host->handle, Owner(host), host->markers_run);
}

}  // namespace

void avril_request_sample(avril_isolate* host) { host->isolate->RequestInterrupt(Sample, host); }
