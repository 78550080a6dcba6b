//===- Invocation.h - One call of compiled code -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_INVOCATION_H
#define POLYMLIR_JIT_INVOCATION_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

namespace polymlir {

/// A compiled function. Each scalar in its arguments and results, such as a
/// field of a memref descriptor, has one slot.
using Entry = void (*)(const int64_t *arguments, int64_t *results);

/// What precedes a function's name in the name of its `Entry`.
inline constexpr llvm::StringLiteral entryPrefix = "polymlir.entry.";

/// A function of three i64 values that ends the invocation at once.
inline constexpr llvm::StringLiteral failFunctionName = "polymlir_fail";

/// The runtime's own values for the first argument of `polymlir_fail`.
inline constexpr int64_t outOfMemoryCode = -1;
inline constexpr int64_t interruptedCode = -2;
/// The stack has no space for an allocation, or for a recursive call.
inline constexpr int64_t stackAllocationCode = -3;
inline constexpr int64_t recursionCode = -4;

/// Names and addresses for the linker.
using SymbolList = llvm::SmallVector<std::pair<llvm::StringRef, void *>>;

template <typename T>
std::pair<llvm::StringRef, void *> makeSymbol(llvm::StringRef name,
                                              T *address) {
  return {name, reinterpret_cast<void *>(address)};
}

/// Runs compiled code and tracks its allocations, so that the caller can tell
/// which results it owns, and a failure leaks nothing.
class Invocation {
public:
  /// Handles pending signals. Returns false to end the invocation.
  using InterruptHandler = bool (*)();

  /// `handler` may be null. It is called on the thread that calls `run`, at the
  /// first safepoint after each `setInterruptRequest(true)`.
  explicit Invocation(InterruptHandler handler) : handler(handler) {}

  /// Whether the function returned. If not, `getFailure` says why.
  bool run(Entry entry, const int64_t *arguments, int64_t *results);

  /// The arguments of the first call of `polymlir_fail` on any thread.
  const std::array<int64_t, 3> &getFailure() const { return failure; }

  /// Whether the code allocated `pointer`. The caller must then free it.
  bool take(void *pointer);

  /// Frees what the code allocated and nobody took.
  void freeUnreturnedBuffers();

  /// Sets or clears the request to call the `InterruptHandler`. Thread-safe.
  static void setInterruptRequest(bool isRequested);

  /// The functions that compiled code calls in place of libc's, and ours.
  static SymbolList getSymbols();

private:
  friend class ThreadContext;

  struct Allocation {
    void *pointer;
    size_t size;
    int64_t serial;
    bool isKept;
  };

  void recordFailure(const std::array<int64_t, 3> &arguments);

  static void *track(void *pointer, size_t size);
  static void release(void *pointer);
  [[noreturn]] static void fail(int64_t code, int64_t first, int64_t second);
  static int64_t mark();
  static void keep(uintptr_t address);
  static void sweep(int64_t mark);

  InterruptHandler handler;
  /// Guards `allocations` against the threads of a team.
  std::mutex mutex;
  llvm::SmallVector<Allocation, 4> allocations;
  int64_t nextSerial = 0;
  std::atomic<bool> hasFailed = false;
  std::array<int64_t, 3> failure = {};
};

/// The allocated pointer to put in the descriptor of a buffer that compiled
/// code must not free. `position` tells such buffers apart.
inline int64_t getBorrowedPointer(size_t position) {
  return static_cast<int64_t>(2 * position + 1);
}

} // namespace polymlir

#endif // POLYMLIR_JIT_INVOCATION_H
