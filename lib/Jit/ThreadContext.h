//===- ThreadContext.h - One thread's part of an invocation -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_THREADCONTEXT_H
#define POLYMLIR_LIB_JIT_THREADCONTEXT_H

#include "polymlir/Jit/Invocation.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <csetjmp>

namespace polymlir {

struct Team;

/// The state of a thread in a call of compiled code, or in one parallel region
/// of that call. Contexts nest.
class ThreadContext {
public:
  /// `isCaller` is true on the thread that called `Invocation::run`.
  ThreadContext(Invocation &invocation, bool isCaller)
      : invocation(invocation), isCaller(isCaller) {}

  /// Returns this thread's innermost context, or null on a thread that an
  /// external library created.
  static ThreadContext *getCurrent();

  /// Runs `code` in this context, until it returns or calls `unwind`.
  void run(llvm::function_ref<void()> code);

  /// Handles a requested interrupt. Returns true if the invocation has failed
  /// on any thread.
  bool poll();

  bool hasFailed() const { return invocation.hasFailed; }

  /// Returns from `run`. The skipped frames must have no destructors.
  [[noreturn]] void unwind();

  Invocation &invocation;
  const bool isCaller;
  /// False where the skipped frames could include the OpenMP runtime's.
  bool canUnwind = true;
  /// The locks of the enclosing `omp.critical` ops, which `unwind` releases.
  llvm::SmallVector<std::atomic<int32_t> *, 2> heldLocks;

  /// Null outside a parallel region, and in one that has a single thread.
  Team *team = nullptr;
  uint64_t teamSize = 1;
  /// The barriers that this thread has reached in the region.
  uint64_t barrierCount = 0;
  /// The current dynamically scheduled loop. Its iterations are numbered from
  /// `start`, after those of the region's earlier loops.
  struct {
    uint64_t start, tripCount, lower, chunkSize;
    int64_t step;
    bool isGuided;
  } loop = {};

private:
  std::jmp_buf exit;
};

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_THREADCONTEXT_H
