//===- Invocation.cpp - One call of compiled code -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most buffers are freed by `memref.dealloc`. Where a loop hands buffers from
// one iteration to the next, which are dead is known only at run time. The
// loop then calls `polymlir_mark` once, and after each iteration
// `polymlir_keep` on the live buffers and `polymlir_sweep` with the mark.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Invocation.h"

#include "Safepoints.h"
#include "ThreadContext.h"
#include "polymlir/Jit/Stack.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

using namespace polymlir;

static thread_local ThreadContext *current = nullptr;

/// Safepoints call `ThreadContext::poll` while this is not zero. The lowest bit
/// is the interrupt request. The others count the invocations that have failed
/// and still have threads to stop. No written variable shares its cache line.
static struct alignas(64) {
  std::atomic<int32_t> bits;
} pollFlag;
constexpr int32_t interruptBit = 1;
constexpr int32_t failureIncrement = 2;

ThreadContext *ThreadContext::getCurrent() { return current; }

void ThreadContext::run(llvm::function_ref<void()> code) {
  ThreadContext *volatile outer = std::exchange(current, this);
  if (setjmp(exit) == 0)
    code();
  current = outer;
}

void ThreadContext::unwind() {
  for (std::atomic<int32_t> *lock : heldLocks)
    *lock = 0;
  std::longjmp(exit, 1);
}

bool ThreadContext::poll() {
  if (isCaller && invocation.handler && (pollFlag.bits & interruptBit)) {
    Invocation::setInterruptRequest(false);
    if (!hasFailed() && !invocation.handler())
      invocation.recordFailure({interruptedCode, 0, 0});
  }
  return hasFailed();
}

void Invocation::setInterruptRequest(bool isRequested) {
  if (isRequested)
    pollFlag.bits |= interruptBit;
  else if (pollFlag.bits & interruptBit)
    pollFlag.bits &= ~interruptBit;
}

bool Invocation::run(Entry entry, const int64_t *arguments, int64_t *results) {
  runWithStack(minimumStackSize, [&] {
    ThreadContext context(*this, /*isCaller=*/true);
    context.run([&] { entry(arguments, results); });
  });
  if (!hasFailed)
    return true;
  pollFlag.bits -= failureIncrement;
  return false;
}

void Invocation::recordFailure(const std::array<int64_t, 3> &arguments) {
  if (hasFailed.exchange(true))
    return;
  failure = arguments;
  pollFlag.bits += failureIncrement;
}

void Invocation::fail(int64_t code, int64_t first, int64_t second) {
  if (!current || !current->canUnwind)
    llvm::reportFatalUsageError("polymlir: compiled code failed on a thread "
                                "that cannot raise an exception");
  current->invocation.recordFailure({code, first, second});
  current->unwind();
}

/// Asks for huge pages from the size at which NumPy does.
static void adviseHugePages(void *pointer, size_t size) {
  constexpr size_t threshold = size_t{4} << 20;
  if (size < threshold)
    return;
  auto page = static_cast<size_t>(getpagesize());
  size_t skipped = page - reinterpret_cast<uintptr_t>(pointer) % page;
  madvise(static_cast<char *>(pointer) + skipped, size - skipped,
          MADV_HUGEPAGE);
}

void *Invocation::track(void *pointer, size_t size) {
  if (!pointer)
    return nullptr;
  adviseHugePages(pointer, size);
  if (current) {
    Invocation &self = current->invocation;
    std::lock_guard lock(self.mutex);
    self.allocations.emplace_back(pointer, size, self.nextSerial++,
                                  /*isKept=*/false);
  }
  return pointer;
}

bool Invocation::take(void *pointer) {
  std::lock_guard lock(mutex);
  for (Allocation &allocation : llvm::reverse(allocations)) {
    if (allocation.pointer == pointer) {
      allocation = allocations.back();
      allocations.pop_back();
      return true;
    }
  }
  return false;
}

void Invocation::release(void *pointer) {
  bool isBorrowed = reinterpret_cast<uintptr_t>(pointer) % 2 != 0;
  if (isBorrowed)
    return;
  if (current)
    current->invocation.take(pointer);
  std::free(pointer);
}

void Invocation::freeUnreturnedBuffers() {
  for (Allocation &allocation : allocations)
    std::free(allocation.pointer);
  allocations.clear();
}

int64_t Invocation::mark() { return current->invocation.nextSerial; }

void Invocation::keep(uintptr_t address) {
  for (Allocation &allocation : current->invocation.allocations)
    if (address - reinterpret_cast<uintptr_t>(allocation.pointer) <=
        allocation.size)
      allocation.isKept = true;
}

void Invocation::sweep(int64_t mark) {
  llvm::erase_if(current->invocation.allocations,
                 [&](const Allocation &allocation) {
                   if (allocation.isKept || allocation.serial < mark)
                     return false;
                   std::free(allocation.pointer);
                   return true;
                 });
  for (Allocation &allocation : current->invocation.allocations)
    allocation.isKept = false;
}

static bool hasStackSpace(uint64_t size) {
  size_t freeSize = getFreeStackSize();
  // Zero is an unknown stack, such as a coroutine of an external library.
  return freeSize == 0 ||
         (freeSize >= stackMargin && freeSize - stackMargin >= size);
}

SymbolList Invocation::getSymbols() {
  auto allocate = [](size_t size) { return track(std::malloc(size), size); };
  // LLVM turns an allocation that is then cleared into this.
  auto allocateZeros = [](size_t count, size_t size) {
    return track(std::calloc(count, size), count * size);
  };
  auto poll = [] {
    if (current && current->poll())
      current->unwind();
  };
  auto checkAlloca = [](uint64_t count, uint64_t elementSize) {
    if (!hasStackSpace(llvm::SaturatingMultiply(count, elementSize)))
      fail(stackAllocationCode, 0, 0);
    return count;
  };
  auto checkFrame = [] {
    if (!hasStackSpace(0))
      fail(recursionCode, 0, 0);
  };
  return {makeSymbol("malloc", +allocate),
          makeSymbol("calloc", +allocateZeros),
          makeSymbol("free", release),
          makeSymbol(failFunctionName, fail),
          makeSymbol(pollFlagName, &pollFlag.bits),
          makeSymbol(pollFunctionName, +poll),
          makeSymbol(checkAllocaFunctionName, +checkAlloca),
          makeSymbol(checkFrameFunctionName, +checkFrame),
          makeSymbol("polymlir_mark", mark),
          makeSymbol("polymlir_keep", keep),
          makeSymbol("polymlir_sweep", sweep)};
}
