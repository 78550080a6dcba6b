//===- Guard.h - The run-time checks ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_GUARD_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_GUARD_H

#include "IndexBuilder.h"

namespace polymlir::poly {

struct Guard {
  /// True if the optimised code may run. Null if it always may.
  mlir::Value condition;
  /// Each completes the sentence "checked at run time that ...".
  llvm::SetVector<llvm::StringRef> reasons;

  void require(IndexBuilder &b, mlir::Value holds, llvm::StringRef reason);
};

/// Builds checks of all assumptions of `scop` and its generated code.
/// `heapBytes` is the scratch memory that they need, or null.
Guard buildGuard(IndexBuilder &b, const Scop &scop, mlir::Value heapBytes);

/// Builds a check that `scop` has enough instances to amortise its guard,
/// scratch memory and remainder loops. Returns null if the count is constant.
mlir::Value hasEnoughWork(IndexBuilder &b, const Scop &scop);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_GUARD_H
