// An allocator that keeps some freed buffers. V8's own searches a tree for each, and hands a large
// one's pages back to the kernel; faulting them in again costs several times as much as filling them.

#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>
#include <mutex>
#include <vector>

#include "v8.h"

namespace avril {

class Recycler : public v8::ArrayBuffer::Allocator {
 public:
  // It keeps at most capacity bytes.
  Recycler(v8::ArrayBuffer::Allocator* inner, size_t capacity) : inner_(inner), capacity_(capacity) {}

  void* Allocate(size_t size) override {
    void* data = Take(BlockSize(size));
    return data ? memset(data, 0, size) : inner_->Allocate(BlockSize(size));
  }
  void* AllocateUninitialized(size_t size) override {
    void* data = Take(BlockSize(size));
    return data ? data : inner_->AllocateUninitialized(BlockSize(size));
  }
  // V8 also calls this from its sweeper threads.
  void Free(void* data, size_t size) override {
    size = BlockSize(size);
    std::unique_lock lock(mutex_);
    if (size < kSmallest && small_kept_ + size <= capacity_ / 8) {
      small_kept_ += size;
      return small_[size / kGrain].push_back(data);
    }
    if (!IsKept(size)) {
      lock.unlock();
      return inner_->Free(data, size);
    }
    blocks_.push_back({data, size});
    for (kept_ += size; kept_ > capacity_; blocks_.pop_front()) {
      inner_->Free(blocks_.front().data, blocks_.front().size);
      kept_ -= blocks_.front().size;
    }
  }

 private:
  static constexpr size_t kSmallest = 32 << 10;
  // V8 rounds up to this anyway.
  static constexpr size_t kGrain = 128;

  struct Block {
    void* data;
    size_t size;
  };

  bool IsKept(size_t size) const { return size >= kSmallest && size <= capacity_ / 2; }

  // Eight sizes to each doubling.
  size_t BlockSize(size_t size) const {
    if (size < kSmallest) return std::max(kGrain, (size + kGrain - 1) / kGrain * kGrain);
    if (!IsKept(size)) return size;
    size_t step = std::bit_floor(size) / 8;
    return (size + step - 1) / step * step;
  }

  // The newest block is the likeliest to be in the processor's cache.
  void* Take(size_t size) {
    std::lock_guard lock(mutex_);
    if (size < kSmallest) {
      auto& stack = small_[size / kGrain];
      if (stack.empty()) return nullptr;
      void* data = stack.back();
      stack.pop_back();
      small_kept_ -= size;
      return data;
    }
    auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Block& block) { return block.size == size; });
    if (found == blocks_.rend()) return nullptr;
    void* data = found->data;
    blocks_.erase(std::next(found).base());
    kept_ -= size;
    return data;
  }

  v8::ArrayBuffer::Allocator* inner_;
  const size_t capacity_;
  std::mutex mutex_;
  std::deque<Block> blocks_;
  std::vector<void*> small_[kSmallest / kGrain];
  size_t kept_ = 0, small_kept_ = 0;
};

}  // namespace avril
