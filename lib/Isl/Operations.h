//===- Operations.h - isl's count of operations -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_ISL_OPERATIONS_H
#define POLYMLIR_LIB_ISL_OPERATIONS_H

#include "isl/ctx.h"

#include <cstdint>

/// Counts one operation, and fails once the quota is exhausted.
extern "C" int isl_ctx_next_operation(isl_ctx *context);

namespace polymlir {

/// Restarts the count of operations of `context`. While it lives, the
/// arithmetic that isl does on this thread is added to that count.
class OperationCounter {
public:
  explicit OperationCounter(isl_ctx *context);
  ~OperationCounter();
  OperationCounter(const OperationCounter &) = delete;
  OperationCounter &operator=(const OperationCounter &) = delete;

  /// Adds `units` of work, each about the time of one multiplication.
  void charge(uint64_t units);

private:
  isl_ctx *context;
  OperationCounter *outer;
  uint64_t uncountedUnits = 0;
};

/// The operations of `context` since its count was restarted, to within a few.
/// It clears the last error of `context`.
uint64_t countOperations(isl_ctx *context);

} // namespace polymlir

#endif // POLYMLIR_LIB_ISL_OPERATIONS_H
