//===- Contents.h - What an access finds in memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CONTENTS_H
#define POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CONTENTS_H

#include "polymlir/Dialect/Poly/Analysis/Dataflow.h"
#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

namespace polymlir::poly {

/// What an element holds when it is touched, at each of a set of points.
struct Content {
  const Array *array;
  /// { Point[] -> Element[] }
  isl::map element;
  /// The last write before each point, updates aside.
  Origins base;
  /// { Update[] -> Point[] }: the commuting updates since.
  llvm::SmallVector<Source, 2> updates;
};

/// Exact dataflow under any schedule. A write that data steers counts as a
/// write of all that it may touch, which keeps what it does not change.
class Contents {
public:
  explicit Contents(const Scop &scop);

  /// Lets the reductions that `isAllowed` accepts be updates, where they are of
  /// the same kind as the first on their array.
  void allowUpdates(llvm::function_ref<bool(const Statement &)> isAllowed);
  bool hasUpdates() const { return !updates.empty(); }
  const Reduction &reductionOf(const Statement &update) const {
    return updates.at(&update);
  }

  /// The points are the access's instances or, if it is indirect,
  /// { [Stmt[] -> Element[]] }.
  const Content &before(const Access &access);
  /// The points are `elements`.
  const Content &atEnd(const Array &array, const isl::set &elements);

  /// All that may be written in `array`, added to `elements`.
  isl::set withWritten(const Array &array, isl::set elements) const;

private:
  llvm::SmallVector<Touch> writesOf(const Array &array) const;
  void add(Content &content, const Origins &origins) const;

  const Scop &scop;
  std::vector<LeafWithLoops> runs;
  llvm::DenseMap<const Statement *, Reduction> updates;
  std::map<const Access *, Content> known;
  std::deque<Content> finals;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_CONTENTS_H
