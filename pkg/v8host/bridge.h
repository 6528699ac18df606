// The C surface of the companion. Values cross in the encoding of pkg/op.
#ifndef AVRIL_BRIDGE_H
#define AVRIL_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct avril_isolate avril_isolate;

enum { AVRIL_OK, AVRIL_THREW, AVRIL_TERMINATED };
enum { AVRIL_MODULE, AVRIL_COMMONJS, AVRIL_BUILTIN };

// A reply's data lasts until the next call on its isolate.
typedef struct {
  const char* data;
  size_t size;
  int status;
} avril_reply;

void avril_before_init(void);
void avril_after_init(size_t buffer_limit);
void avril_set_globals(const char* names, size_t size);

avril_isolate* avril_attach(void* v8_isolate, uintptr_t handle);
void avril_detach(avril_isolate* host);
void avril_free(avril_isolate* host);
size_t avril_memory(avril_isolate* host);
void avril_redetect_time_zone(avril_isolate* host);

// `code` must stay where it is until the isolate is disposed.
avril_reply avril_compile(avril_isolate* host, int id, int kind, const char* name, size_t name_size, const char* code,
                          size_t code_size, int ascii, const char* cache, size_t cache_size, int eager,
                          int list_requests);
avril_reply avril_synthetic(avril_isolate* host, int id, const char* args, size_t size);
void avril_link(avril_isolate* host, int id, const int32_t* imports, size_t count);
void avril_instantiate(avril_isolate* host, int id);
avril_reply avril_code_cache(avril_isolate* host, int id);

void avril_start_counting(avril_isolate* host);
void avril_count(avril_isolate* host, int id, const char* layout, size_t size);
avril_reply avril_counter_layout(avril_isolate* host, int id);
avril_reply avril_take_counts(avril_isolate* host);

avril_reply avril_boot(avril_isolate* host, int id);
avril_reply avril_call(avril_isolate* host, const char* name, size_t name_size, const char* args, size_t size);

void avril_request_sample(avril_isolate* host);
void avril_request_pause(avril_isolate* host);
// Connects V8's inspector if need be, and replies with the JSON of its answer.
avril_reply avril_inspect(avril_isolate* host, const char* message, size_t size);

#ifdef __cplusplus
}
#endif
#endif
