//===- Correspondence.h - What two models have in common --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CORRESPONDENCE_H
#define POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CORRESPONDENCE_H

#include "polymlir/Dialect/Poly/Analysis/Check.h"

namespace polymlir::poly {

/// Whether two values come from ops that differ in their operands at most.
bool areAlike(mlir::Value want, mlir::Value have);

/// { x -> y : the coordinates are equal }, or empty if their numbers differ.
isl::map equalCoordinates(const isl::space &from, const isl::space &to);
isl::map equalInstances(const Statement &want, const Statement &have);

/// A model and its reference. Of two arguments, the reference's is the first.
class Correspondence {
public:
  Correspondence(const Scop &reference, const Scop &scop,
                 const mlir::IRMapping &outside)
      : reference(reference), scop(scop), outside(outside) {}

  /// Whether two values from outside the statements are equal.
  bool isSameInvariant(mlir::Value want, mlir::Value have);
  /// If the model has hoisted `want` out of its statement as `have`, makes the
  /// reference's op speculatable too. Its defined results stay as they are.
  void followSpeculation(mlir::Value want, mlir::Value have);
  /// The model's array for the same memory or the same result, or null.
  const Array *counterpartOf(const Array &before);

  /// Checks that the parameters, assumptions and written arrays agree.
  std::optional<Objection> checkDeclarations();

  const Scop &reference, &scop;

private:
  const mlir::IRMapping &outside;
  llvm::DenseMap<std::pair<mlir::Value, mlir::Value>, bool> invariants;
  llvm::DenseSet<mlir::Operation *> speculated;
};

/// Fails unless the model has the reference's instances, in another order and
/// perhaps with packed operands. Then it checks that no dependence is broken.
/// That needs no dataflow, which isl is slow to find under a tiled schedule.
mlir::FailureOr<std::optional<Objection>>
checkReordering(Correspondence &models);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CORRESPONDENCE_H
