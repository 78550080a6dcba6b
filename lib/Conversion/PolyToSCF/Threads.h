//===- Threads.h - Loops that OpenMP runs -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_THREADS_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_THREADS_H

#include "IndexBuilder.h"

namespace polymlir::poly {

/// The most threads that a parallel loop may get, and the number of this one.
/// They declare the OpenMP function in the module around `near`.
mlir::Value buildThreadLimit(IndexBuilder &b, mlir::Operation *near);
mlir::Value buildThreadNumber(IndexBuilder &b, mlir::Operation *near);

/// Shares `range` among threads, or runs it on one where `worthwhile` is
/// false. Each thread runs `prologue` once, and `body` for its iterations.
void buildThreadedLoop(IndexBuilder &b, const Interval &range,
                       mlir::Value worthwhile,
                       llvm::function_ref<void()> prologue,
                       llvm::function_ref<void(mlir::Value)> body);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_THREADS_H
