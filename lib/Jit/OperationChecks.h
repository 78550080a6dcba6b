//===- OperationChecks.h - The preconditions of single ops ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_OPERATIONCHECKS_H
#define POLYMLIR_LIB_JIT_OPERATIONCHECKS_H

#include "CheckBuilder.h"
#include "polymlir/Jit/Traps.h"

#include <optional>

namespace polymlir {

/// One precondition of an op, and what to raise if it is false.
struct Check {
  /// An i1.
  mlir::Value condition;
  Trap trap;
  /// The values that `trap.message` shows, or null.
  mlir::Value first = {}, second = {}, buffer = {};
  /// In a check of one subscript, its dimension.
  std::optional<int64_t> dim = {};
};

/// Returns the integer divisor of `op`, or null if it is no division.
mlir::Value getDivisor(mlir::Operation *op);

/// Builds the preconditions of `op` at `b`, which must be before it. Omits
/// those that are always true. With `ignoreDividend`, a signed division fails
/// for every divisor of -1. Affine ops must have been lowered.
llvm::SmallVector<Check> buildChecks(CheckBuilder &b, mlir::Operation *op,
                                     bool ignoreDividend = false);

/// Makes `op` raise an exception where its preconditions are false.
void insertChecks(mlir::Operation *op, TrapBuilder &traps);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_OPERATIONCHECKS_H
