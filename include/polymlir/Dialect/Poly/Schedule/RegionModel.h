//===- RegionModel.h - The model that schedules refer to --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONMODEL_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONMODEL_H

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Target/Machine.h"

#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringMap.h"

namespace polymlir::poly {

/// A parameter: how many elements of an array precede it in its first vector.
struct Misalignment {
  std::string name;
  int64_t elementBytes, lanes;
};

/// A private copy of a region, with its dependences, which all schedules of the
/// region share. Packing appends statements and locals to it and changes none,
/// so planning neither edits the IR nor invalidates another schedule.
class RegionModel {
public:
  /// `machine` sets only the modulus of `misalignment`. Throws `IslFailure`.
  RegionModel(ScopOp op, isl::ctx context, const Machine &machine);

  /// The names by which a trace refers to the iterators of `statement`.
  llvm::SmallVector<std::string>
  getIteratorNames(const Statement &statement) const;

  /// Destroyed last, since `scop` points into it.
  mlir::OwningOpRef<ScopOp> copy;
  std::unique_ptr<Scop> scop;
  /// The leaves of the source's schedule.
  std::vector<LeafWithLoops> leaves;
  std::vector<Dependence> dependences;
  /// Set if the region traverses an array repeatedly, as a stencil does.
  std::optional<Misalignment> misalignment;

private:
  llvm::StringMap<llvm::SmallVector<std::string>> iteratorNames;
};

/// Gives each loop in the regions under `root` a name that no other in its
/// function has: that of the source, or i, j, k by depth, with `_2`, `_3` after
/// a repeat.
void assignUniqueLoopNames(mlir::Operation *root);

/// A hash of the statements and the source order of `op`.
std::string computeFingerprint(ScopOp op);

/// Whether the outermost loop repeats all that the others do, along rows.
bool sweepsRepeatedly(const Statement &statement);

/// What messages call `array`: its name in the source, or "argument 1".
std::string describeArray(const Array &array);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONMODEL_H
