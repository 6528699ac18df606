// Reads V8's block counters in place, and lets code from a cache have them.
//
// A code cache keeps the instructions that count, but not the tables that they count in. Compiling
// without one costs several times the whole run, so the tables' layout is kept beside the cache.

#include "counters.h"

#include <cstring>

using namespace v8;
using namespace avril;
using internals::Counter;
using Raw = internals::Object;

namespace {

// Visits a unit's functions in a fixed order, beginning with the unit itself.
template <typename Visit>
void EachFunction(Isolate* isolate, const Unit& unit, Visit visit) {
  Raw* root = internals::Handle(unit.counted.Get(isolate));
  internals::Functions functions;
  internals::Begin(&functions, isolate, internals::ScriptOf(*root));
  // What precedes the root is the wrapper of a CommonJS function, which never runs.
  Raw function = internals::Next(&functions);
  while (function && function != *root) function = internals::Next(&functions);
  for (; function; function = internals::Next(&functions)) visit(function);
}

void Put(Host* host, std::initializer_list<int32_t> words) {
  host->reply.append(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(int32_t));
}

avril_reply Written(Host* host) { return {host->reply.data(), host->reply.size(), AVRIL_OK}; }

#if !AVRIL_OLD_V8
void Restore(Isolate* isolate, const Unit& unit, const std::vector<int32_t>& layout) {
  void* debugger = internals::DebugIsActive(isolate) - internals::kIsActiveOffset;
  const int32_t *at = layout.data(), *end = at + layout.size();
  EachFunction(isolate, unit, [&](Raw function) {
    if (at == end || at[0] != internals::Start(&function) || at[1] != internals::End(&function)) return;
    const int32_t* ranges = at + 3;
    at = ranges + 2 * at[2];
    if (internals::HasInfo(&function, isolate)) return;
    Raw* kept = internals::Handle(internals::Keep(isolate, function));
    internals::Install(debugger, kept, internals::NewInfo(isolate, {nullptr, ranges, at, at}));
  });
}
#endif

}  // namespace

void avril_start_counting(avril_isolate* host) {
  Entry entry(host);
  internals::SelectMode(host->isolate, internals::kBlockCountMode);
}

void avril_count(avril_isolate* host, int id, const char* layout, size_t size) {
  Entry entry(host);
  Isolate* isolate = host->isolate;
  Unit& unit = host->units[id];
  Raw root = unit.module.IsEmpty()
                 ? internals::Field(*internals::Handle(unit.function.Get(isolate)), internals::kSharedOffset)
                 : *internals::Handle(unit.module.Get(isolate)->GetUnboundModuleScript());
  unit.counted.Reset(isolate, internals::Keep(isolate, root));
#if !AVRIL_OLD_V8
  if (size == 0) return;
  std::vector<int32_t> aligned(size / sizeof(int32_t));
  memcpy(aligned.data(), layout, size);
  Restore(isolate, unit, aligned);
#endif
}

avril_reply avril_counter_layout(avril_isolate* host, int id) {
  Entry entry(host);
  host->reply.clear();
  if (AVRIL_OLD_V8) return Written(host);
  EachFunction(host->isolate, host->units[id], [&](Raw function) {
    auto counters = internals::Counters(host->isolate, function);
    if (counters.empty()) return;
    Put(host, {internals::Start(&function), internals::End(&function), static_cast<int32_t>(counters.size())});
    for (const Counter& counter : counters) Put(host, {counter.start, counter.end});
  });
  return Written(host);
}

avril_reply avril_take_counts(avril_isolate* host) {
  Entry entry(host);
  Isolate* isolate = host->isolate;
  host->reply.clear();
  for (int id = 0; id < static_cast<int>(host->units.size()); id++) {
    const Unit& unit = host->units[id];
    // Linking enters a module's body, as far as its first statement.
    if (unit.counted.IsEmpty() ||
        (!unit.module.IsEmpty() && unit.module.Get(isolate)->GetStatus() < Module::kEvaluating))
      continue;
    Put(host, {id, 0});
    size_t begin = host->reply.size();
    EachFunction(isolate, unit, [&](Raw function) {
      int32_t start = internals::HeadStart(function), end = internals::End(&function);
      auto counters = internals::Counters(isolate, function);
      Put(host, {start, end, static_cast<int32_t>(counters.size())});
      for (Counter& counter : counters) {
        Put(host, {counter.start, counter.end, static_cast<int32_t>(counter.count)});
        counter.count = 0;
      }
      const char* initializer = internals::InitializerName(function);
      host->reply.append(initializer ? initializer : internals::Name(&function).get()).push_back(0);
    });
    uint32_t size = host->reply.size() - begin;
    memcpy(&host->reply[begin - sizeof size], &size, sizeof size);
  }
  return Written(host);
}
