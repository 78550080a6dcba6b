//===- OpenMPRuntime.cpp - The private copy of libomp ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomp reaches its exported functions and data through its global offset
// table, where another runtime in the global scope would replace them.
// RTLD_DEEPBIND
// is no remedy: it also bypasses the executable's `environ` and a preloaded
// `malloc`. So the table is corrected after loading.
//
//===----------------------------------------------------------------------===//

#include "OpenMPRuntime.h"

#include "polymlir/Jit/Stack.h"
#include "polymlir/Jit/Threads.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <memory>
#include <mutex>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

using namespace polymlir;

//===----------------------------------------------------------------------===//
// Reserved threads
//===----------------------------------------------------------------------===//

namespace {

/// A thread that waits for a start routine.
struct IdleThread {
  pthread_t handle;
  sem_t hasRoutine;
  void *(*routine)(void *);
  void *argument;
};

struct IdleThreadPool {
  std::mutex mutex;
  std::vector<IdleThread *> threads;
  /// The number of `threads` that no team has reserved.
  int availableCount = 0;
};

} // namespace

/// Replaced in the child of a fork, which has none of the threads.
static IdleThreadPool *pool;
static thread_local int reservedCount;

/// The address space that new stacks must leave for libomp's own allocations.
constexpr size_t heapHeadroom = size_t{4} << 20;

static void *runIdleThread(void *argument) {
  auto *self = static_cast<IdleThread *>(argument);
  // It fails only when a signal handler runs.
  while (sem_wait(&self->hasRoutine) != 0)
    continue;
  return self->routine(self->argument);
}

/// Adds threads to `pool` until `count` are available or the system refuses.
static void growPool(int count, size_t stackSize) {
  void *headroom = mmap(nullptr, heapHeadroom, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (headroom == MAP_FAILED)
    return;
  while (pool->availableCount < count) {
    auto thread = std::make_unique<IdleThread>();
    sem_init(&thread->hasRoutine, /*pshared=*/0, /*value=*/0);
    std::optional<pthread_t> handle = startThread(
        std::max(stackSize, 2 * minimumStackSize), runIdleThread, thread.get());
    if (!handle)
      break;
    thread->handle = *handle;
    pool->threads.push_back(thread.release());
    ++pool->availableCount;
  }
  munmap(headroom, heapHeadroom);
}

int polymlir::reserveThreads(int count, size_t stackSize) {
  std::lock_guard lock(pool->mutex);
  if (pool->availableCount < count)
    growPool(count, stackSize);
  reservedCount = std::min(count, pool->availableCount);
  pool->availableCount -= reservedCount;
  return reservedCount;
}

void polymlir::releaseReservedThreads() {
  if (reservedCount == 0)
    return;
  std::lock_guard lock(pool->mutex);
  pool->availableCount += std::exchange(reservedCount, 0);
}

/// libomp calls this in place of `pthread_create`.
static int startWorker(pthread_t *handle, const pthread_attr_t *attributes,
                       void *(*routine)(void *), void *argument) {
  if (reservedCount == 0)
    return pthread_create(handle, attributes, routine, argument);
  --reservedCount;
  std::lock_guard lock(pool->mutex);
  IdleThread *thread = pool->threads.back();
  pool->threads.pop_back();
  *handle = thread->handle;
  thread->routine = routine;
  thread->argument = argument;
  sem_post(&thread->hasRoutine);
  return 0;
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

/// Returns the value of the entry `tag` of the dynamic section, or 0.
static uintptr_t getDynamicEntry(const link_map &library, int tag) {
  for (const ElfW(Dyn) *entry = library.l_ld; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

/// Returns the table that the entry `tag` of the dynamic section points to.
template <typename T>
static T *getDynamicTable(const link_map &library, int tag) {
  // The dynamic linker relocates only some of the entries in place.
  uintptr_t address = getDynamicEntry(library, tag);
  return reinterpret_cast<T *>(
      address < library.l_addr ? library.l_addr + address : address);
}

/// Stores `value` in `slot`, which may be in a read-only page.
static void overwriteSlot(void **slot, void *value) {
  if (*slot == value)
    return;
  auto pageSize = static_cast<uintptr_t>(getpagesize());
  uintptr_t page = reinterpret_cast<uintptr_t>(slot) / pageSize * pageSize;
  if (mprotect(reinterpret_cast<void *>(page), pageSize,
               PROT_READ | PROT_WRITE) == 0)
    *slot = value;
}

/// Binds each reference of `library` to its own definition if it has one, as
/// `-Bsymbolic` would, and `pthread_create` to `startWorker`.
static void rebindSymbols(const link_map &library) {
  auto *symbols = getDynamicTable<ElfW(Sym)>(library, DT_SYMTAB);
  auto *names = getDynamicTable<char>(library, DT_STRTAB);
  for (auto [tableTag, sizeTag] :
       {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    for (const ElfW(Rela) &relocation : llvm::ArrayRef(
             getDynamicTable<ElfW(Rela)>(library, tableTag),
             getDynamicEntry(library, sizeTag) / sizeof(ElfW(Rela)))) {
      const ElfW(Sym) &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      auto slot =
          reinterpret_cast<void **>(library.l_addr + relocation.r_offset);
      // The weak definitions are hooks for profilers.
      if (symbol.st_shndx != SHN_UNDEF &&
          ELF64_ST_TYPE(symbol.st_info) != STT_TLS &&
          ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL)
        overwriteSlot(slot, reinterpret_cast<void *>(library.l_addr +
                                                     symbol.st_value +
                                                     relocation.r_addend));
      else if (llvm::StringRef(names + symbol.st_name) == "pthread_create")
        overwriteSlot(slot, reinterpret_cast<void *>(startWorker));
    }
  }
}

/// Makes the destructors of `library` run only if no `ActiveWork` exists.
static void guardDestructors(const link_map &library) {
  static auto &destructors = *new std::vector<void *>();
  void (*runDestructors)() = [] {
    while (!destructors.empty() && !ActiveWork::exists()) {
      reinterpret_cast<void (*)()>(destructors.back())();
      destructors.pop_back();
    }
  };
  for (void *&slot : llvm::MutableArrayRef(
           getDynamicTable<void *>(library, DT_FINI_ARRAY),
           getDynamicEntry(library, DT_FINI_ARRAYSZ) / sizeof(void *))) {
    destructors.push_back(slot);
    overwriteSlot(&slot, reinterpret_cast<void *>(runDestructors));
  }
}

llvm::Expected<void *> polymlir::loadOpenMPRuntime(const std::string &path) {
  static std::mutex mutex;
  static void *handle;
  std::lock_guard lock(mutex);
  if (handle)
    return handle;
  link_map *library = nullptr;
  void *opened = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!opened || dlinfo(opened, RTLD_DI_LINKMAP, &library) != 0)
    return llvm::createStringError(llvm::Twine(dlerror()));
  auto createPool = [] { pool = new IdleThreadPool(); };
  createPool();
  pthread_atfork(nullptr, nullptr, createPool);
  rebindSymbols(*library);
  guardDestructors(*library);
  return handle = opened;
}
