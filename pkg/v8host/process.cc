// What is set once for the whole process.

#include <sys/random.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <atomic>
#include <memory>

#include "companion.h"
#include "recycler.h"

using namespace v8;

// v8go's globals.
extern std::unique_ptr<v8::Platform> default_platform;
extern ArrayBuffer::Allocator* default_allocator;

namespace {

// Refuses buffers past the limit, which V8 answers by collecting garbage and then throwing.
class CountingAllocator : public ArrayBuffer::Allocator {
 public:
  CountingAllocator(ArrayBuffer::Allocator* inner, size_t limit) : inner_(inner), limit_(limit) {}

  void* Allocate(size_t size) override { return Reserve(size) ? Keep(inner_->Allocate(size), size) : nullptr; }
  void* AllocateUninitialized(size_t size) override {
    return Reserve(size) ? Keep(inner_->AllocateUninitialized(size), size) : nullptr;
  }
  void Free(void* data, size_t size) override {
    inner_->Free(data, size);
    used_ -= size;
  }

 private:
  // V8 aborts when some small allocations of its own fail, so those may go a little over.
  static constexpr size_t kSmall = 1024, kOverdraft = 16 << 20;

  bool Reserve(size_t size) {
    if ((used_ += size) <= limit_ + (size <= kSmall ? kOverdraft : 0)) return true;
    used_ -= size;
    return false;
  }
  void* Keep(void* data, size_t size) {
    if (!data) used_ -= size;
    return data;
  }

  ArrayBuffer::Allocator* inner_;
  size_t limit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace

v8::Platform* avril::Platform() { return default_platform.get(); }

void avril_before_init() {
#ifdef __GLIBC__
  // What one isolate frees the next one needs, so it should not go back to the kernel.
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
#endif
  // Otherwise V8 opens /dev/urandom for each of an isolate's generators.
  V8::SetEntropySource([](unsigned char* out, size_t size) { return getentropy(out, size) == 0; });
}

void avril_after_init(size_t buffer_limit) {
  auto* recycler = new avril::Recycler(default_allocator, std::min<size_t>(64 << 20, buffer_limit / 16));
  default_allocator = new CountingAllocator(recycler, buffer_limit);
}
