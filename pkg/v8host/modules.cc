// Compiles, links and evaluates modules. Go decides what each specifier means.

#include <memory>

#include "companion.h"

using namespace v8;

namespace avril {
namespace {

class BorrowedSource : public String::ExternalOneByteStringResource {
 public:
  explicit BorrowedSource(std::string_view code) : code_(code) {}
  const char* data() const override { return code_.data(); }
  size_t length() const override { return code_.size(); }

 private:
  std::string_view code_;
};

Unit& UnitAt(Host* host, int id) {
  if (host->units.size() <= static_cast<size_t>(id)) host->units.resize(id + 1);
  return host->units[id];
}

void Register(Host* host, int id, Local<Module> module) {
  UnitAt(host, id).module.Reset(host->isolate, module);
  host->module_ids.emplace(module->GetIdentityHash(), id);
}

int IdOf(Host* host, Local<Module> module) {
  auto [at, end] = host->module_ids.equal_range(module->GetIdentityHash());
  while (host->units[at->second].module != module) ++at;
  return at->second;
}

Local<Value> TypeAttribute(Local<Context> context, Local<FixedArray> attributes, int stride) {
  Isolate* isolate = context->GetIsolate();
  for (int i = 0; i < attributes->Length(); i += stride) {
    if (attributes->Get(context, i).As<String>()->StringEquals(Intern(isolate, "type"))) {
      return attributes->Get(context, i + 1).As<Value>();
    }
  }
  return String::Empty(isolate);
}

// Each is a flat run of specifier, type, line and column.
Local<Array> Requests(Local<Context> context, Local<Module> module) {
  Isolate* isolate = context->GetIsolate();
  Local<FixedArray> requests = module->GetModuleRequests();
  std::vector<Local<Value>> items;
  for (int i = 0; i < requests->Length(); i++) {
    auto request = requests->Get(context, i).As<ModuleRequest>();
#if AVRIL_OLD_V8
    Local<FixedArray> attributes = request->GetImportAssertions();
#else
    Local<FixedArray> attributes = request->GetImportAttributes();
#endif
    Location at = module->SourceOffsetToLocation(request->GetSourceOffset());
    items.insert(items.end(),
                 {request->GetSpecifier(), TypeAttribute(context, attributes, 3),
                  Integer::New(isolate, at.GetLineNumber() + 1), Integer::New(isolate, at.GetColumnNumber() + 1)});
  }
  return Array::New(isolate, items.data(), items.size());
}

// V8 asks in the order of the requests, so the search almost always ends at once.
MaybeLocal<Module> Resolve(Local<Context> context, Local<String> specifier, Local<FixedArray>, Local<Module> referrer) {
  Isolate* isolate = context->GetIsolate();
  Host* host = HostOf(isolate);
  Unit& unit = host->units[IdOf(host, referrer)];
  Local<FixedArray> requests = referrer->GetModuleRequests();
  for (size_t tries = 0; tries < unit.imports.size(); tries++) {
    size_t i = unit.next_import++ % unit.imports.size();
    if (requests->Get(context, i).As<ModuleRequest>()->GetSpecifier()->StringEquals(specifier)) {
      return host->units[unit.imports[i]].module.Get(isolate);
    }
  }
  ThrowRangeError(isolate, "internal error in avril: an import was not linked");
  return {};
}

MaybeLocal<Value> EvaluateSynthetic(Local<Context> context, Local<Module> module) {
  Isolate* isolate = context->GetIsolate();
  Host* host = HostOf(isolate);
  Local<Array> recipe = host->units[IdOf(host, module)].recipe.Get(isolate);
  auto part = [&](int i) { return recipe->Get(context, i).ToLocalChecked(); };
  Local<Value> value;
  if (!CallCore(host, "invoke", {part(2), part(3), part(4)}).ToLocal(&value)) return {};
  Local<Array> names = part(1).As<Array>();
  for (uint32_t i = 0; i < names->Length(); i++) {
    auto name = names->Get(context, i).ToLocalChecked().As<String>();
    Local<Value> member = Undefined(isolate);
    if (name->StringEquals(Intern(isolate, "default")) || name->StringEquals(Intern(isolate, "module.exports"))) {
      member = value;
    } else if (value->IsObject() && !value.As<Object>()->Get(context, name).ToLocal(&member)) {
      return {};
    }
    if (module->SetSyntheticModuleExport(isolate, name, member).IsNothing()) return {};
  }
  Local<Promise::Resolver> done;
  if (!Promise::Resolver::New(context).ToLocal(&done) || done->Resolve(context, Undefined(isolate)).IsNothing())
    return {};
  return done->GetPromise();
}

void SyncBuiltinExports(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  Local<Context> context = isolate->GetCurrentContext();
  Host* host = HostOf(isolate);
  // By index, since reading an export can load more units.
  for (size_t id = 0; id < host->units.size(); id++) {
    if (host->units[id].recipe.IsEmpty()) continue;
    Local<Module> module = host->units[id].module.Get(isolate);
    auto source = host->units[id].recipe.Get(isolate)->Get(context, 3).ToLocalChecked().As<String>();
    if (module->GetStatus() != Module::kEvaluated || !source->StringEquals(Intern(isolate, "publicValue"))) continue;
    if (EvaluateSynthetic(context, module).IsEmpty()) return;
  }
}

MaybeLocal<Promise> ImportDynamically(Local<Context> context, Local<Data>, Local<Value> referrer,
                                      Local<String> specifier, Local<FixedArray> attributes) {
  Isolate* isolate = context->GetIsolate();
  Local<Value> promise;
  if (!CallCore(HostOf(isolate), "invoke",
                {Intern(isolate, "core/modules"), Intern(isolate, "importDynamically"), referrer, specifier,
                 TypeAttribute(context, attributes, 2)})
           .ToLocal(&promise)) {
    return {};
  }
  return promise.As<Promise>();
}

void FillImportMeta(Local<Context> context, Local<Module> module, Local<Object> meta) {
  Isolate* isolate = context->GetIsolate();
  Host* host = HostOf(isolate);
  CallCore(host, "invoke",
           {Intern(isolate, "core/modules"), Intern(isolate, "fillImportMeta"), meta,
            Integer::New(isolate, IdOf(host, module))})
      .IsEmpty();
}

// The place of what was caught, as a stack line.
Local<Value> Place(Local<Context> context, const TryCatch& caught) {
  Isolate* isolate = context->GetIsolate();
  Local<Message> message = caught.Message();
  if (message.IsEmpty() || !message->GetScriptResourceName()->IsString()) return String::Empty(isolate);
  std::string line = std::string("    at ") + *String::Utf8Value(isolate, message->GetScriptResourceName()) + ":" +
                     std::to_string(message->GetLineNumber(context).FromMaybe(1)) + ":" +
                     std::to_string(message->GetStartColumn(context).FromMaybe(0) + 1);
  return Intern(isolate, line);
}

// V8's errors from compiling and linking say nothing of where; this puts the place in the stack.
template <typename Step>
bool Located(Isolate* isolate, Step step) {
  Local<Value> error, place;
  {
    TryCatch caught(isolate);
    if (step()) return true;
    if (!caught.HasCaught() || caught.HasTerminated()) {
      if (caught.HasCaught()) caught.ReThrow();
      return false;
    }
    error = caught.Exception();
    place = Place(isolate->GetCurrentContext(), caught);
  }
  if (error->IsNativeError() && CallCore(HostOf(isolate), "locateError", {error, place}).IsEmpty()) return false;
  Throw(isolate, error);
  return false;
}

Local<Module> ModuleArg(const Args& args) {
  return HostOf(args.GetIsolate())->units[args[0].As<Int32>()->Value()].module.Get(args.GetIsolate());
}

bool Instantiate(Isolate* isolate, Local<Module> module) {
  return module->GetStatus() != Module::kUninstantiated ||
         Located(isolate, [&] { return module->InstantiateModule(isolate->GetCurrentContext(), Resolve).IsJust(); });
}

void EvaluateModule(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  Local<Module> module = ModuleArg(args);
  if (!Instantiate(isolate, module)) return;
  Local<Value> promise;
  if (module->GetStatus() == Module::kEvaluating) {
    ThrowRangeError(isolate, "cannot require() an ES module that is still being evaluated, in a cycle: use import");
  } else if (module->Evaluate(isolate->GetCurrentContext()).ToLocal(&promise)) {
    args.GetReturnValue().Set(promise);
  }
}

MaybeLocal<Function> CompileBody(Local<Context> context, ScriptCompiler::Source* source,
                                 std::vector<Local<String>> params, ScriptCompiler::CompileOptions options) {
  return ScriptCompiler::CompileFunction(context, source, params.size(), params.data(), 0, nullptr, options);
}

void CompileFunction(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  Local<Context> context = isolate->GetCurrentContext();
  if (!args[0]->IsString() || !args[2]->IsArray()) return ThrowRangeError(isolate, "code must be a string");
  std::vector<Local<String>> params(args[2].As<Array>()->Length());
  for (size_t i = 0; i < params.size(); i++) {
    Local<Value> param;
    if (!args[2].As<Array>()->Get(context, i).ToLocal(&param) || !param->ToString(context).ToLocal(&params[i])) return;
  }
  ScriptCompiler::Source source(args[0].As<String>(), Origin(isolate, args[1], false));
  Local<Function> function;
  auto compile = [&] {
    return CompileBody(context, &source, params, ScriptCompiler::kNoCompileOptions).ToLocal(&function);
  };
  if (Located(isolate, compile)) args.GetReturnValue().Set(function);
}

void RunScript(const Args& args) {
  Isolate* isolate = args.GetIsolate();
  Local<Context> context = isolate->GetCurrentContext();
  if (!args[0]->IsString()) return ThrowRangeError(isolate, "code must be a string");
  if (args[2]->IsObject() && !args[2].As<Object>()->GetCreationContext().ToLocal(&context)) return;
  ScriptOrigin origin = Origin(isolate, args[1], false);
  Local<Script> script;
  Local<Value> result;
  if (Located(isolate, [&] { return Script::Compile(context, args[0].As<String>(), &origin).ToLocal(&script); }) &&
      !args[2]->IsNull() && script->Run(context).ToLocal(&result)) {
    args.GetReturnValue().Set(result);
  }
}

void NewRealm(const Args& args) {
  Local<Context> realm = Context::New(args.GetIsolate());
  if (realm.IsEmpty()) return;
  // Without one token, neither realm could touch the other's global object.
  realm->SetSecurityToken(args.GetIsolate()->GetCurrentContext()->GetSecurityToken());
  args.GetReturnValue().Set(realm->Global());
}

}  // namespace

const Native kModuleNatives[] = {
    {"newRealm", NewRealm},
    {"evaluateModule", EvaluateModule},
    {"instantiateModule", [](const Args& args) { Instantiate(args.GetIsolate(), ModuleArg(args)); }},
    {"moduleNamespace",
     [](const Args& args) {
       Local<Module> module = ModuleArg(args);
       if (Instantiate(args.GetIsolate(), module)) args.GetReturnValue().Set(module->GetModuleNamespace());
     }},
    {"moduleIsAsync",
     [](const Args& args) {
       Local<Module> module = ModuleArg(args);
       if (Instantiate(args.GetIsolate(), module)) args.GetReturnValue().Set(module->IsGraphAsync());
     }},
    {"moduleFunction",
     [](const Args& args) {
       Isolate* isolate = args.GetIsolate();
       args.GetReturnValue().Set(HostOf(isolate)->units[args[0].As<Int32>()->Value()].function.Get(isolate));
     }},
    {"compileFunction", CompileFunction},
    {"runScript", RunScript},
    {"syncBuiltinExports", SyncBuiltinExports},
    {},
};

ScriptOrigin Origin(Isolate* isolate, Local<Value> name, bool is_module) {
#if AVRIL_OLD_V8
  return ScriptOrigin(isolate, name, 0, 0, false, -1, {}, false, false, is_module);
#else
  return ScriptOrigin(name, 0, 0, false, -1, {}, false, false, is_module);
#endif
}

void InstallModuleHooks(Isolate* isolate) {
  isolate->SetHostImportModuleDynamicallyCallback(ImportDynamically);
  isolate->SetHostInitializeImportMetaObjectCallback(FillImportMeta);
}

}  // namespace avril

using namespace avril;

// Replies with the requests if asked, else with whether the cache was used; or with a message and its place.
avril_reply avril_compile(avril_isolate* host, int id, int kind, const char* name, size_t name_size, const char* code,
                          size_t code_size, int ascii, const char* cache, size_t cache_size, int eager,
                          int list_requests) {
  Entry entry(host);
  Isolate* isolate = host->isolate;
  Local<String> text;
  bool ok = (ascii && code_size > 0 && code_size <= static_cast<size_t>(String::kMaxLength)
                 ? String::NewExternalOneByte(isolate, new BorrowedSource({code, code_size}))
                 : Text(isolate, {code, code_size}))
                .ToLocal(&text);
  auto* cached =
      cache_size ? new ScriptCompiler::CachedData(reinterpret_cast<const uint8_t*>(cache), cache_size) : nullptr;
  // V8 10.9 aborts on an eager module.
  auto options = cached                   ? ScriptCompiler::kConsumeCodeCache
                 : eager && !AVRIL_OLD_V8 ? ScriptCompiler::kEagerCompile
                                          : ScriptCompiler::kNoCompileOptions;
  ScriptCompiler::Source source(text, Origin(isolate, Intern(isolate, {name, name_size}), kind == AVRIL_MODULE),
                                cached);
  Local<Module> module;
  Local<Function> function;
  if (ok && kind == AVRIL_MODULE) {
    ok = ScriptCompiler::CompileModule(isolate, &source, options).ToLocal(&module);
  } else if (ok) {
    std::vector<Local<String>> params;
    for (auto param : kind == AVRIL_BUILTIN ? std::vector{"$require", "$native", "$call"}
                                            : std::vector{"exports", "require", "module", "__filename", "__dirname"}) {
      params.push_back(Intern(isolate, param));
    }
    ok = CompileBody(entry.context, &source, params, options).ToLocal(&function);
  }
  if (!ok) {
    if (entry.caught.Message().IsEmpty()) return {nullptr, 0, AVRIL_TERMINATED};
    return Reply(host, List(isolate, {entry.caught.Message()->Get(), Place(entry.context, entry.caught)}), AVRIL_THREW);
  }
  bool used = cached && !cached->rejected;
  if (kind == AVRIL_MODULE) {
    Register(host, id, module);
    if (!used) host->units[id].script.Reset(isolate, module->GetUnboundModuleScript());
  } else {
    UnitAt(host, id).function.Reset(isolate, function);
  }
  if (kind != AVRIL_MODULE || !list_requests) return Reply(host, Boolean::New(isolate, used));
  return Reply(host, Requests(entry.context, module));
}

avril_reply avril_synthetic(avril_isolate* host, int id, const char* args, size_t size) {
  Entry entry(host);
  Isolate* isolate = host->isolate;
  std::string_view in(args, size);
  Local<Value> decoded;
  if (!Decode(isolate, &in, &decoded)) return {nullptr, 0, AVRIL_TERMINATED};
  auto at = [&](Local<Value> list, int i) { return list.As<Array>()->Get(entry.context, i).ToLocalChecked(); };
  Local<Value> list = at(decoded, 1);
  std::vector<Local<String>> names;
  for (uint32_t i = 0; i < list.As<Array>()->Length(); i++) names.push_back(at(list, i).As<String>());
#if AVRIL_OLD_V8
  const auto& exports = names;
#else
  MemorySpan<const Local<String>> exports(names.data(), names.size());
#endif
  Register(host, id, Module::CreateSyntheticModule(isolate, at(decoded, 0).As<String>(), exports, EvaluateSynthetic));
  host->units[id].recipe.Reset(isolate, decoded.As<Array>());
  return {nullptr, 0, AVRIL_OK};
}

void avril_link(avril_isolate* host, int id, const int32_t* imports, size_t count) {
  host->units[id].imports.assign(imports, imports + count);
}

// A failure is left for evaluation, which tries again and throws it to the guest.
void avril_instantiate(avril_isolate* host, int id) {
  Entry entry(host);
  host->units[id].module.Get(host->isolate)->InstantiateModule(entry.context, Resolve).IsNothing();
}

avril_reply avril_code_cache(avril_isolate* host, int id) {
  Entry entry(host);
  Unit& unit = host->units[id];
  std::unique_ptr<ScriptCompiler::CachedData> data;
  if (!unit.script.IsEmpty()) data.reset(ScriptCompiler::CreateCodeCache(unit.script.Get(host->isolate)));
  if (!unit.function.IsEmpty())
    data.reset(ScriptCompiler::CreateCodeCacheForFunction(unit.function.Get(host->isolate)));
  if (!data) return {nullptr, 0, AVRIL_OK};
  host->reply.assign(reinterpret_cast<const char*>(data->data), data->length);
  return {host->reply.data(), host->reply.size(), AVRIL_OK};
}
