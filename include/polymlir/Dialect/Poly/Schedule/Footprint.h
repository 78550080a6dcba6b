//===- Footprint.h - Strides and footprints of accesses ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are estimates for the cost model. Legality must not depend on them.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_FOOTPRINT_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_FOOTPRINT_H

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"

#include "llvm/ADT/MapVector.h"

namespace polymlir::poly {

/// The stride reported for an access whose stride is irregular or dynamic.
constexpr int64_t farStride = 1 << 20;

/// Returns the subscripts of the affine piece of `access` that uses the most
/// iterators.
llvm::SmallVector<isl::aff> getSubscripts(const Access &access);

/// Returns the stride of `access` along iterator `dim`, in elements.
int64_t getStride(const Access &access, unsigned dim);

/// Returns true if `access` is invariant in iterator `dim`, or cycles through a
/// few buffers along it, as in `u[t % 2]`.
bool repeatsAlong(const Access &access, unsigned dim);

/// Returns true if `value`, in the body of `statement`, depends on iterator
/// `dim`.
bool dependsOn(const Statement &statement, mlir::Value value, unsigned dim);

/// Estimates the bytes that `access` covers over all unscheduled iterators of
/// `piece` except those in `fixed`.
double estimateFootprint(const StatementPiece &piece, const Access &access,
                         llvm::ArrayRef<unsigned> fixed = {});

/// The largest such footprint in each array, within one value of `axis` if
/// that is not empty.
llvm::MapVector<const Array *, double>
estimateFootprints(const DependenceGraph &graph,
                   const ScheduleDimension &axis = {});
double estimateTotalFootprint(const DependenceGraph &graph,
                              const ScheduleDimension &axis = {});

struct SweptData {
  double bytes;
  /// Whether all iterations access mostly the same data.
  bool isReused;
};

/// Estimates the footprint of one iteration of `sweep`. Omits locals that are
/// private to an iteration, because they are contracted.
SweptData estimateSweptData(const DependenceGraph &graph,
                            const ScheduleDimension &sweep);

/// The bytes that each further value of `axis` adds.
double estimateSliceBytes(const DependenceGraph &graph,
                          const ScheduleDimension &axis);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_FOOTPRINT_H
