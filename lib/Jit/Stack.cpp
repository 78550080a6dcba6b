//===- Stack.cpp - Stack space for native code ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Stack.h"

#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

using namespace polymlir;

namespace {

/// The half-open address range of a stack.
struct StackBounds {
  uintptr_t low = 0;
  uintptr_t high = 0;
};

/// A memory mapping whose lowest page is a guard page.
struct PrivateStack {
  explicit PrivateStack(size_t size)
      : size(size),
        memory(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)) {
    if (memory == MAP_FAILED)
      throw std::bad_alloc();
    mprotect(memory, getpagesize(), PROT_NONE);
  }
  PrivateStack(const PrivateStack &) = delete;
  ~PrivateStack() { munmap(memory, size); }

  size_t size;
  void *memory;
};

struct PendingWork {
  llvm::function_ref<void()> work;
  std::exception_ptr exception;
};

} // namespace

/// The default stack size of a thread on Linux.
constexpr size_t privateStackSize = size_t{8} << 20;

static thread_local StackBounds currentBounds;
static thread_local PendingWork *pendingWork;

static StackBounds getThreadStackBounds() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return {1, 1};
  void *address = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &address, &size);
  pthread_attr_destroy(&attributes);
  auto low = reinterpret_cast<uintptr_t>(address);
  return {low, low + size};
}

size_t polymlir::getFreeStackSize() {
  StackBounds bounds = currentBounds;
  if (bounds.high == 0)
    bounds = currentBounds = getThreadStackBounds();
  auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return bounds.low < frame && frame < bounds.high ? frame - bounds.low : 0;
}

/// The bottom frame of a private stack, which no exception can cross.
static void runPendingWork() {
  PendingWork &pending = *pendingWork;
  try {
    pending.work();
  } catch (const std::exception &) {
    pending.exception = std::current_exception();
  }
}

[[gnu::noinline]] static void
runOnPrivateStack(size_t size, llvm::function_ref<void()> work) {
  static thread_local std::unique_ptr<PrivateStack> cachedStack;
  std::unique_ptr<PrivateStack> stack = std::move(cachedStack);
  if (!stack || stack->size < size)
    stack = std::make_unique<PrivateStack>(std::max(size, privateStackSize));

  auto low = reinterpret_cast<uintptr_t>(stack->memory);
  llvm::SaveAndRestore bounds(currentBounds, {low, low + stack->size});
  PendingWork pending{work, nullptr};
  pendingWork = &pending;
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack->memory;
  callee.uc_stack.ss_size = stack->size;
  callee.uc_link = &caller;
  makecontext(&callee, runPendingWork, 0);
  swapcontext(&caller, &callee);
  pendingWork = nullptr;
  cachedStack = std::move(stack);
  if (pending.exception)
    std::rethrow_exception(pending.exception);
}

void polymlir::runWithStack(size_t size, llvm::function_ref<void()> work) {
  if (getFreeStackSize() >= size)
    work();
  else
    runOnPrivateStack(size, work);
}
