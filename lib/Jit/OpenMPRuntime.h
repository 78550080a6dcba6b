//===- OpenMPRuntime.h - The private copy of libomp -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_OPENMPRUNTIME_H
#define POLYMLIR_LIB_JIT_OPENMPRUNTIME_H

#include "llvm/Support/Error.h"

#include <string>

namespace polymlir {

/// Loads the libomp at `path` so that it uses no symbol of another OpenMP
/// runtime, and returns its handle. Later calls return the same handle.
llvm::Expected<void *> loadOpenMPRuntime(const std::string &path);

/// Sets aside up to `count` threads with stacks of `stackSize` bytes for the
/// next team that this thread starts. Returns how many it obtained. libomp
/// aborts if it fails to create a thread, so no team may need more.
int reserveThreads(int count, size_t stackSize);

/// Makes the threads that this thread reserved, and libomp did not use,
/// available to other teams.
void releaseReservedThreads();

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_OPENMPRUNTIME_H
