//===- PartialResults.h - Vectorised reductions -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_PARTIALRESULTS_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_PARTIALRESULTS_H

#include "IndexBuilder.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

namespace polymlir::poly {

/// Builds the identity element of `kind`, the initial value of each lane.
mlir::Value buildIdentity(IndexBuilder &b, Reduction::Kind kind,
                          mlir::Type type);

/// `total` updated with the partial results in `lanes`.
mlir::Value combine(IndexBuilder &b, Reduction::Kind kind, mlir::Value lanes,
                    mlir::Value total);

/// Builds the sums of adjacent lanes of `terms`. Lanes that `predicate` masks
/// off count as zero.
mlir::Value addPairs(IndexBuilder &b, mlir::Value terms,
                     const Predicate &predicate);

/// Drops the flags of a reduction's update that hold only in its original
/// order: a partial sum may overflow, and the identity may be an infinity.
void allowPartialResults(const Statement &reduction);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_PARTIALRESULTS_H
