//===- Threads.h - Native threads and process exit --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_THREADS_H
#define POLYMLIR_JIT_THREADS_H

#include <atomic>
#include <cstddef>
#include <optional>
#include <pthread.h>

namespace polymlir {

/// Starts a joinable thread with a stack of `stackSize` bytes that runs
/// `routine(argument)`. Returns nothing if the system refuses to create it.
std::optional<pthread_t> startThread(size_t stackSize, void *(*routine)(void *),
                                     void *argument);

/// Marks a scope in which native code runs without the interpreter's lock. If
/// the process exits while one exists, the static destructors of LLVM and of
/// the OpenMP runtime are skipped, because that code still uses their objects.
class ActiveWork {
public:
  ActiveWork() { ++count; }
  ActiveWork(const ActiveWork &) = delete;
  ~ActiveWork() { --count; }

  static bool exists() { return count != 0; }

private:
  static std::atomic<int> count;
};

} // namespace polymlir

#endif // POLYMLIR_JIT_THREADS_H
