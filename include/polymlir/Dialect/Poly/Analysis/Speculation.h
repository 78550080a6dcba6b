//===- Speculation.h - Running an op where it did not run -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_SPECULATION_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_SPECULATION_H

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

namespace polymlir::poly {

/// The bits of a scalar, with 64 for `index`.
unsigned widthOf(mlir::Type type);

/// Whether `op` is an integer division or remainder of `arith`.
bool isDivision(mlir::Operation *op);
bool isSignedDivision(mlir::Operation *op);

/// Whether `op` is a shift whose amount is not known to be under the width.
bool mayShiftTooFar(mlir::Operation *op);

/// Whether `op` has no effect and cannot trap, after `makeSpeculatable`.
bool canSpeculate(mlir::Operation *op);

/// Whether `op`, as it stands, may trap on operands that it was not meant for.
/// `isPure` does not say: upstream calls remainders and `math.ipowi` pure.
bool mayTrap(mlir::Operation *op);

/// Changes the operands of a division or a shift where they are not valid, and
/// drops the flags that make integer overflow poison. Defined results stay as
/// they are.
void makeSpeculatable(mlir::Operation *op);

/// Moves the ops of `stmt` that are the same in every instance to the model
/// block, before `before`.
void hoistInvariantOps(StmtOp stmt, mlir::Operation *before);

/// Freezes the operands of the model's parameters, preloads and views, where
/// they may be poison. The LLVM dialect must be loaded.
void freezeSteeringValues(mlir::Block &model);

/// Erases the ops of `block` that have no effect and no use.
void eraseDeadOps(mlir::Block &block);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_SPECULATION_H
