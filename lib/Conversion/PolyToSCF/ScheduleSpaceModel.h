//===- ScheduleSpaceModel.h - Statements in schedule space ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The model is in terms of statement instances, but generated code has only its
// induction variables: the schedule vector. This file expresses the domain and
// the subscripts of each schedule leaf in terms of that vector.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCHEDULESPACEMODEL_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCHEDULESPACEMODEL_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "llvm/ADT/DenseMap.h"

namespace polymlir::poly {

/// A piecewise affine function of the schedule vector.
using ScheduleFunction = llvm::SmallVector<Piece, 1>;

/// `row` with the dimensions from `first` up to `depth` set to zero.
isl::aff withoutLanes(const isl::aff &row, unsigned first, unsigned depth);
/// Returns true if `function` has one piece, and each result is linear in the
/// dimensions from `first` up to `depth`.
bool isLinearFrom(const ScheduleFunction &function, unsigned first,
                  unsigned depth);
/// Returns the coefficient of dimension `dim` in each result of `function`.
llvm::SmallVector<int64_t, 4> getStep(const isl::multi_aff &function,
                                      unsigned dim);

struct ScheduledStatement {
  LeafWithLoops placed;
  /// The schedule leaf, which clones for remainder loops share.
  const ScheduleLeaf *leaf;
  /// The number of enclosing loops that are neither unrolled nor vectorised.
  unsigned serialDepth;
  /// The extent of the vector loop, or 0.
  unsigned width;
  /// { [schedule vector] }: exactly the iterations in which it runs.
  isl::set times;
  /// { [schedule vector] }: each unrolled or vector loop is within its extent.
  isl::set laneBox;
  /// `projections[d]` holds the first d values of each point of `times`, and
  /// has no existential variable.
  std::vector<isl::set> projections;
  /// { [schedule vector] -> [iterator] }
  ScheduleFunction counters;
  /// { [schedule vector] -> [subscript] }, for each access.
  std::vector<ScheduleFunction> subscripts;

  const Statement &statement() const { return *placed.run->statement; }
  unsigned depth() const { return placed.loops.size(); }
  int64_t getExtent(unsigned dim) const { return placed.loops[dim]->extent; }

  /// Derives `projections` from `times`.
  void computePrefixProjections();
  /// { [first `depth` schedule dimensions] -> Element[] }
  isl::map footprint(const Access &access, unsigned depth) const;

  /// Returns { [serial induction variables] }: a convex set on which every
  /// unrolled iteration and lane is in the convex hull of `times`, and each
  /// subscript uses its most general piece, where that is possible.
  isl::set computeFullTiles() const;
};

struct ScheduleSpaceModel {
  explicit ScheduleSpaceModel(const Scop &scop);

  /// The leaves below `nodes` that have instances.
  llvm::SmallVector<const ScheduledStatement *>
  collectLeavesBelow(llvm::ArrayRef<ScheduleNode> nodes) const;

  /// Returns a clone of `nodes` in which the `unroll` loops are serial, down to
  /// the innermost that may have inactive iterations. Under
  /// `RemainderStrategy::Scalar`, vector loops become serial too. Returns an
  /// empty list if no loop changes.
  llvm::ArrayRef<ScheduleNode>
  rerollRemainder(llvm::ArrayRef<ScheduleNode> nodes);

  /// Returns a clone of `loop` inside a serial loop over the columns of its
  /// register tile, so that it processes one vector of each row. Returns null
  /// unless the strategy is `RemainderStrategy::Columns` and the columns are
  /// independent.
  const ScheduleNode *interchangeRemainder(const ScheduleNode &loop);

  std::deque<ScheduledStatement> runs;
  std::deque<std::vector<ScheduleNode>> remainderNodes;
  llvm::DenseMap<const ScheduleLeaf *, const ScheduledStatement *> byRun;
};

/// One access of one leaf.
using ScheduledAccess = std::pair<const ScheduledStatement *, const Access *>;

/// Returns the union of the footprints of `accesses`, which must not be empty.
isl::map uniteFootprints(llvm::ArrayRef<ScheduledAccess> accesses,
                         unsigned depth);

/// Extends `function`, of the outer dimensions of `space`, to all of `space`.
isl::aff liftTo(const isl::aff &function, const isl::space &space);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCHEDULESPACEMODEL_H
