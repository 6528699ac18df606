// Reads the stack of a running isolate, from inside an interrupt.

#include "_cgo_export.h"
#include "companion.h"

using namespace v8;
using namespace avril;

namespace {

constexpr int kMaxFrames = 64;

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
  avrilSampled(host->handle);
}

}  // namespace

void avril_request_sample(avril_isolate* host) { host->isolate->RequestInterrupt(Sample, host); }
