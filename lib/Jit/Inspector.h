//===- Inspector.h - Checks on data, before a region runs -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_INSPECTOR_H
#define POLYMLIR_LIB_JIT_INSPECTOR_H

#include "CheckBuilder.h"
#include "polymlir/Jit/Traps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace polymlir {

/// What the model of a region establishes about its loads and stores.
struct AccessCoverage {
  /// The accesses whose subscripts the footprint check covers, each with the
  /// dimensions that it does not.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<int64_t, 1>> indirectDims;
  /// The accesses that raising merged with an affine one, or found to be dead.
  llvm::DenseSet<mlir::Operation *> merged;
  /// The loads of elements that the region does not write.
  llvm::DenseSet<mlir::Operation *> preloads;
};

/// Builds at `b` a condition under which no op in `loops` violates a
/// precondition that `coverage` leaves open. It may be false for valid data.
/// The footprint check must have passed, and `loops` must hold no affine op.
/// Unless `mayInspect`, the condition is false if it would need a loop.
mlir::Value buildInspector(CheckBuilder &b, mlir::scf::ExecuteRegionOp loops,
                           const AccessCoverage &coverage, TrapBuilder &traps,
                           bool mayInspect);

/// Returns the ops of `function` before which a region must end, so that no
/// region writes data that its own inspector would read.
llvm::SmallVector<mlir::Operation *>
findRegionBoundaries(mlir::Operation *function);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_INSPECTOR_H
