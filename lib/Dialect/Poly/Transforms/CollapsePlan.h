//===- CollapsePlan.h - Which loops to collapse -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_COLLAPSEPLAN_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_COLLAPSEPLAN_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "llvm/ADT/MapVector.h"

namespace polymlir::poly {

/// Two perfectly nested loops over a rectangle.
struct LoopPair {
  /// The outer loop, and the dimension that it is in each statement.
  const ScheduleNode *loop;
  unsigned depth;
  llvm::SmallVector<const Statement *> statements;
  /// Functions of the parameters.
  isl::aff firstRow, firstColumn, rows, columns;
};

/// Two dimensions of an array that every access sweeps in row-major order.
struct Sweep {
  unsigned dim;
  /// The length of a row, as a function of the parameters.
  isl::aff columns;
};

struct CollapsePlan {
  /// No statement is in two of them.
  std::vector<LoopPair> pairs;
  llvm::MapVector<const Array *, Sweep> sweeps;
  /// The pairs that could be collapsed, but to no gain.
  int64_t declined = 0;
};

CollapsePlan planCollapse(const Scop &scop, bool force);

/// Whether the element depends on either counter of the pair.
bool usesPair(const Access &access, const LoopPair &pair);

/// A function of the parameters, as one on the set space `space`.
isl::aff onSpace(const isl::aff &row, const isl::space &space);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_COLLAPSEPLAN_H
