// A line to V8's inspector. It is connected on first use, so that other files pay nothing for it.

#include <memory>

#include "_cgo_export.h"
#include "companion.h"
#include "v8-inspector.h"

// From V8's debug-interface.h, which it does not ship.
namespace v8::debug {
void ClearStepping(Isolate* isolate);
}

using namespace v8;
using namespace v8_inspector;
using namespace avril;

namespace {

constexpr int kGroup = 1;

StringView View(std::string_view ascii) { return {reinterpret_cast<const uint8_t*>(ascii.data()), ascii.size()}; }

// The protocol's JSON escapes all that is not ASCII.
std::string Ascii(StringView text) {
  if (text.is8Bit()) return {text.characters8(), text.characters8() + text.length()};
  return {text.characters16(), text.characters16() + text.length()};
}

}  // namespace

struct Inspector : V8InspectorClient, V8Inspector::Channel {
  explicit Inspector(Host* host) : host(host), inspector(V8Inspector::create(host->isolate, this)) {
    inspector->contextCreated(V8ContextInfo(host->context.Get(host->isolate), kGroup, {}));
    session = inspector->connect(kGroup, this, {}, V8Inspector::kFullyTrusted);
  }

  void sendResponse(int, std::unique_ptr<StringBuffer> message) override { response = Ascii(message->string()); }
  void sendNotification(std::unique_ptr<StringBuffer> message) override { notification = std::move(message); }
  void flushProtocolNotifications() override {}
  Local<Context> ensureDefaultContextInGroup(int) override { return host->context.Get(host->isolate); }

  // Left to itself the inspector reads `name`, `message` and `splice`, which may be the guest's getters.
  std::unique_ptr<StringBuffer> valueSubtype(Local<Value> value) override {
    bool safe = !value->IsObject() || value->IsFunction() || value->IsArray() || value->IsTypedArray() ||
                value->IsMap() || value->IsSet() || value->IsProxy();
    return safe ? nullptr : StringBuffer::create(View(value->IsNativeError() ? "opaque" : "plain"));
  }
  std::unique_ptr<StringBuffer> descriptionForValueSubtype(Local<Context>, Local<Value>) override {
    return StringBuffer::create(View("Object"));
  }

  // The last notification is Debugger.paused. The guest resumes when this returns.
  void runMessageLoopOnPause(int) override {
    std::string event = Ascii(notification->string());
    avrilPaused(host->handle, event.data(), event.size());
  }

  Host* host;
  std::string response;
  std::unique_ptr<StringBuffer> notification;
  std::unique_ptr<V8Inspector> inspector;
  std::unique_ptr<V8InspectorSession> session;
};

namespace {

V8InspectorSession* Session(Host* host) {
  if (!host->inspector) host->inspector = new Inspector(host);
  return host->inspector->session.get();
}

void Pause(Isolate* isolate, void* data) {
  HandleScope handle_scope(isolate);
  V8InspectorSession* session = Session(static_cast<Host*>(data));
  session->dispatchProtocolMessage(View(R"({"id":1,"method":"Debugger.enable"})"));
  v8::debug::ClearStepping(isolate);  // V8 10.9 aborts on a pause while a step is under way
  // Not breakProgram, which aborts V8 if the interrupt came before a function had made its scope.
  session->dispatchProtocolMessage(View(R"({"id":1,"method":"Debugger.pause"})"));
}

}  // namespace

void avril::Disconnect(Host* host) {
  HandleScope handle_scope(host->isolate);
  delete host->inspector;
}

void avril_request_pause(avril_isolate* host) { host->isolate->RequestInterrupt(Pause, host); }

avril_reply avril_inspect(avril_isolate* host, const char* message, size_t size) {
  Entry entry(host);
  Session(host)->dispatchProtocolMessage(View({message, size}));
  return {host->inspector->response.data(), host->inspector->response.size(), AVRIL_OK};
}
