// The natives that the event loop is built from.

#include <chrono>

#include "companion.h"
#include "libplatform/libplatform.h"

using namespace v8;

namespace avril {
namespace {

void TakeRejections(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  auto& list = HostOf(isolate)->rejections;
  std::vector<Local<Value>> items;
  for (auto& rejection : list) {
    Local<Promise> promise = rejection.promise.Get(isolate);
    if (!promise->HasHandler()) items.insert(items.end(), {promise, promise->Result(), rejection.context.Get(isolate)});
  }
  list.clear();
  if (!items.empty()) args.GetReturnValue().Set(Array::New(isolate, items.data(), items.size()));
}

void SetContinuation(const Args& args) {
#if AVRIL_OLD_V8
  args.GetIsolate()->GetCurrentContext()->SetContinuationPreservedEmbedderData(args[0]);
#else
  args.GetIsolate()->SetContinuationPreservedEmbedderData(args[0]);
#endif
}

thread_local bool pumping = false;

void PumpPlatform(const Args& args) {
  pumping = true;
  args.GetReturnValue().Set(platform::PumpMessageLoop(Platform(), args.GetIsolate()));
  pumping = false;
}

void Now(const Args& args) {
  args.GetReturnValue().Set(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace

void RejectTaskException(Local<Message>, Local<Value> exception) {
  if (!pumping) return;
  Local<Context> context = Isolate::GetCurrent()->GetCurrentContext();
  Local<Promise::Resolver> resolver;
  if (Promise::Resolver::New(context).ToLocal(&resolver)) resolver->Reject(context, exception).FromMaybe(false);
}

const Native kLoopNatives[] = {
    {"getContinuation", [](const Args& args) { args.GetReturnValue().Set(GetContinuation(args.GetIsolate())); }},
    {"setContinuation", SetContinuation},
    {"runMicrotasks", [](const Args& args) { args.GetIsolate()->PerformMicrotaskCheckpoint(); }},
    {"enqueueMicrotask", [](const Args& args) { args.GetIsolate()->EnqueueMicrotask(args[0].As<Function>()); }},
    {"takeRejections", TakeRejections},
    {"pumpPlatform", PumpPlatform},
    {"hasBackgroundWork",
     [](const Args& args) { args.GetReturnValue().Set(args.GetIsolate()->HasPendingBackgroundTasks()); }},
    {"now", Now},
    {},
};

}  // namespace avril
