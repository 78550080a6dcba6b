//===- RuntimeChecks.h - Checks for a module of unknown origin --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_RUNTIMECHECKS_H
#define POLYMLIR_LIB_JIT_RUNTIMECHECKS_H

#include "Inspector.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <vector>

namespace polymlir {

namespace poly {
class ScopOp;
} // namespace poly

/// Makes a module raise an exception where an op's precondition is false,
/// without changing how its loops are optimised. Call the three steps in order.
class RuntimeChecks {
public:
  explicit RuntimeChecks(mlir::ModuleOp module) : module(module) {}

  void prepareForRaising();
  /// Call it directly after `convert-loops-to-poly`.
  void recordRegions();
  /// Call it after the optimiser, and after affine ops are lowered.
  void insertAllChecks(TrapBuilder &traps);

private:
  /// What is kept of a `poly.scop` while the optimiser runs.
  struct RegionRecord {
    /// A function in no module that computes `fits` and then runs `loops`. Its
    /// arguments are the values that the region uses.
    mlir::OwningOpRef<mlir::func::FuncOp> function;
    mlir::Value fits;
    mlir::scf::ExecuteRegionOp loops;
    AccessCoverage coverage;
    /// The first of those values. A marker must not use them, because that
    /// would stop the optimiser from treating them as temporaries.
    llvm::SmallVector<mlir::Value> allocations;
    /// The markers around the region. The operands of `begin` are the other
    /// values, and those of `end` are the region's results.
    mlir::func::CallOp begin, end;
  };

  mlir::func::CallOp createMarker(mlir::Operation *before,
                                  mlir::ValueRange operands);
  void recordRegion(poly::ScopOp scop);
  void createVersions(RegionRecord &region, TrapBuilder &traps);

  mlir::ModuleOp module;
  std::vector<RegionRecord> regions;
  llvm::SmallVector<mlir::func::CallOp> boundaries;
  /// The declaration that markers call, for each type.
  llvm::DenseMap<mlir::Type, mlir::func::FuncOp> markerFunctions;
};

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_RUNTIMECHECKS_H
