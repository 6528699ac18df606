// clang-format off
//go:build !rogchap

// clang-format on

// Keeps a disposed isolate's memory mapped for the next one. Mapping, faulting and unmapping it
// anew was a third of a small file's cost, and V8's PageAllocator interface sees none of these calls.

#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>

// As in V8's src/base/platform/platform.h.
enum Permission { kNoAccess, kRead, kReadWrite };
struct Reservation {
  void* base;
  size_t size;
};

namespace {

// A heap is made of chunks, which V8 does not expect to be zero.
constexpr size_t kChunk = 256 << 10, kMaxIdleChunks = 96;
// Each pointer table has a reservation to itself, made of segments that must be zero.
constexpr size_t kSegment = 64 << 10, kMaxSegments = 256;
constexpr size_t kSmallestTable = 64 << 20, kLargestTable = 512 << 20;

struct Pages {
  std::mutex mutex;
  // The chunks known to be wholly writable, each with whether V8 has freed it.
  std::map<uintptr_t, bool> chunks;
  size_t idle_chunks = 0;
  // These stay writable for good.
  std::unordered_set<void*> segments;
  std::unordered_multimap<size_t, void*> idle_tables;

  void Forget(void* address, size_t size) {
    auto start = reinterpret_cast<uintptr_t>(address);
    for (auto at = chunks.lower_bound(start & ~(kChunk - 1)); at != chunks.end() && at->first < start + size;) {
      idle_chunks -= at->second;
      at = chunks.erase(at);
    }
  }
};

// Never destroyed, since V8's threads outlive the statics.
Pages& pages = *new Pages;

bool IsTable(size_t size) { return size >= kSmallestTable && size <= kLargestTable; }

bool IsKeptSegment(void* address, size_t size) {
  std::lock_guard lock(pages.mutex);
  return size == kSegment && pages.segments.contains(address);
}

template <typename Real>
bool SetPermissions(void* address, size_t size, Permission permission, Real real) {
  auto start = reinterpret_cast<uintptr_t>(address);
  bool whole = size == kChunk && start % kChunk == 0;
  {
    std::lock_guard lock(pages.mutex);
    auto chunk = pages.chunks.find(start & ~(kChunk - 1));
    if (chunk != pages.chunks.end() && start + size == chunk->first + kChunk) {
      bool& idle = chunk->second;
      if (permission == kNoAccess && !whole) return true;  // V8 trims the end of a chunk that it keeps
      if (whole && (permission == kReadWrite || (permission == kNoAccess && pages.idle_chunks < kMaxIdleChunks))) {
        pages.idle_chunks += (permission == kNoAccess) - idle;
        idle = permission == kNoAccess;
        return true;
      }
    }
    pages.Forget(address, size);
  }
  if (!real()) return false;
  if (whole && permission == kReadWrite) {
    std::lock_guard lock(pages.mutex);
    pages.chunks[start] = false;
  }
  return true;
}

void Forget(void* address, size_t size) {
  std::lock_guard lock(pages.mutex);
  pages.Forget(address, size);
}

}  // namespace

// Declares V8's own function as Real##name, and starts the definition of the one that takes its place.
#define REPLACE(symbol, result, name, ...)              \
  result Real##name(__VA_ARGS__) asm("__real_" symbol); \
  result name(__VA_ARGS__) asm("__wrap_" symbol);       \
  result name(__VA_ARGS__)

REPLACE("_ZN2v84base2OS29CreateAddressSpaceReservationEPvmmNS1_16MemoryPermissionE", std::optional<Reservation>,
        Reserve, void* hint, size_t size, size_t alignment, Permission most) {
  if (most == kReadWrite) {
    std::lock_guard lock(pages.mutex);
    auto idle = pages.idle_tables.find(size);
    if (idle != pages.idle_tables.end() && reinterpret_cast<uintptr_t>(idle->second) % alignment == 0) {
      return Reservation{pages.idle_tables.extract(idle).mapped(), size};
    }
  }
  return RealReserve(hint, size, alignment, most);
}

REPLACE("_ZN2v84base2OS27FreeAddressSpaceReservationENS0_23AddressSpaceReservationE", void, Unreserve, Reservation r) {
  Forget(r.base, r.size);
  if (!IsTable(r.size)) return RealUnreserve(r);
  std::lock_guard lock(pages.mutex);
  pages.idle_tables.emplace(r.size, r.base);
}

REPLACE("_ZN2v84base23AddressSpaceReservation8AllocateEPvmNS0_2OS16MemoryPermissionE", bool, Allocate, Reservation* r,
        void* address, size_t size, Permission permission) {
  if (IsKeptSegment(address, size)) {
    memset(address, 0, size);
    return true;
  }
  if (IsTable(r->size) && size == kSegment && (permission == kRead || permission == kReadWrite)) {
    std::lock_guard lock(pages.mutex);
    if (pages.segments.size() < kMaxSegments) {
      return RealAllocate(r, address, size, kReadWrite) && pages.segments.insert(address).second;
    }
  }
  return RealAllocate(r, address, size, permission);
}

REPLACE("_ZN2v84base23AddressSpaceReservation4FreeEPvm", bool, Free, Reservation* r, void* address, size_t size) {
  if (IsKeptSegment(address, size)) return true;
  Forget(address, size);
  return RealFree(r, address, size);
}

REPLACE("_ZN2v84base23AddressSpaceReservation14SetPermissionsEPvmNS0_2OS16MemoryPermissionE", bool, Protect,
        Reservation* r, void* address, size_t size, Permission permission) {
  return IsKeptSegment(address, size) ||
         SetPermissions(address, size, permission, [&] { return RealProtect(r, address, size, permission); });
}

REPLACE("_ZN2v84base2OS14SetPermissionsEPvmNS1_16MemoryPermissionE", bool, ProtectAny, void* address, size_t size,
        Permission permission) {
  return SetPermissions(address, size, permission, [&] { return RealProtectAny(address, size, permission); });
}

REPLACE("_ZN2v84base23AddressSpaceReservation13DecommitPagesEPvm", bool, Decommit, Reservation* r, void* address,
        size_t size) {
  Forget(address, size);
  return RealDecommit(r, address, size);
}

REPLACE("_ZN2v84base2OS13DecommitPagesEPvm", bool, DecommitAny, void* address, size_t size) {
  Forget(address, size);
  return RealDecommitAny(address, size);
}

REPLACE("_ZN2v84base2OS4FreeEPvm", void, Unmap, void* address, size_t size) {
  Forget(address, size);
  RealUnmap(address, size);
}

REPLACE("_ZN2v84base2OS7ReleaseEPvm", void, Release, void* address, size_t size) {
  Forget(address, size);
  RealRelease(address, size);
}

// V8 tries 257 times to reserve the lowest 4 GB, which cannot succeed when this program is loaded there.
REPLACE("_ZN2v84base2OS8AllocateEPvmmNS1_16MemoryPermissionE", void*, Map, void* hint, size_t size, size_t alignment,
        Permission permission) {
  auto start = reinterpret_cast<uintptr_t>(hint), program = reinterpret_cast<uintptr_t>(&Map);
  if (start + size == uintptr_t{4} << 30 && start > 0 && start < program && program < start + size) return nullptr;
  return RealMap(hint, size, alignment, permission);
}
