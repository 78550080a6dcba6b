//===- Dataflow.h - Which write each read sees ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_DATAFLOW_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_DATAFLOW_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

#include <map>

namespace polymlir::poly {

/// Whether `statement` writes what its one read gives, with no condition.
bool isCopy(const Statement &statement);
bool copiesOntoItself(const Statement &statement);

/// What the instances of one leaf do to an array.
struct Touch {
  const LeafWithLoops *place;
  /// { Stmt[] -> Element[] }
  isl::map relation;
  /// Whether a write surely happens, and so hides the writes before it.
  bool isCertain = true;
};

struct Source {
  const Statement *writer;
  /// { Writer[] -> Reader[] }
  isl::map relation;
};

/// Where the values that a read sees come from.
struct Origins {
  llvm::SmallVector<Source, 2> sources;
  /// { Reader[] }: the instances that may see what the array held on entry.
  isl::set unwritten;
};

/// The last certain write before each instance of `read`, and the uncertain
/// ones since. All places are elements of one result of `collectLeaves`.
Origins findOrigins(const Touch &read, llvm::ArrayRef<Touch> writes);

/// The same for each element that the read touches: the readers in the result
/// are { [Reader[] -> Element[]] }.
Origins findOriginsByElement(const Touch &read, llvm::ArrayRef<Touch> writes);

/// The same at the end of the region: the readers are `elements`.
Origins findFinalOrigins(const isl::set &elements,
                         llvm::ArrayRef<Touch> writes);

/// The writes whose values may remain after the region. Each relation is
/// { Writer[] -> Element[] }.
llvm::SmallVector<Source, 2> findLastWrites(llvm::ArrayRef<Touch> writes);

/// Whether an instance at `place` can run from one at `first` to one at
/// `second`, which is below it and in the same iteration of their shared loops.
bool canRunBetween(const LeafWithLoops &place, const LeafWithLoops &first,
                   const LeafWithLoops &second);

/// The dataflow of a region in which each statement is one leaf, computed on
/// demand and kept until it is forgotten.
class Dataflow {
public:
  explicit Dataflow(const Scop &scop) : scop(scop) { reschedule(); }

  /// To be called when a leaf was added or removed.
  void reschedule();
  /// To be called when a read changes or goes.
  void forget(mlir::Operation *read);
  /// To be called when a write to `array` changes.
  void forget(const Array &array) { origins.erase(&array); }

  llvm::ArrayRef<LeafWithLoops> runs() const { return placedRuns; }
  /// The addresses of the results compare as the leaves stand in the text.
  const LeafWithLoops &placeOf(const Statement &statement) const {
    return *places.at(&statement);
  }
  /// { Stmt[] -> [its value in each of the `depth` outermost loops] }
  isl::multi_aff iterationOf(const Statement &statement, unsigned depth) const {
    return truncateSchedule(placeOf(statement).run->time, depth);
  }
  /// { First[] -> Second[] }, with pairs outside the domains.
  isl::map order(const Statement &first, const Statement &second) const;

  /// In the order of the text.
  llvm::SmallVector<const Access *> accessesOf(const Array &array) const;
  llvm::SmallVector<Touch> writesOf(const Array &array) const;
  const Origins &originsOf(const Access &read);

  /// Whether what `access` touches may be written from the end of its
  /// statement to the start of `later`. `pairs` is { Accessor[] -> Later[] }.
  bool isOverwritten(const Access &access, const Statement &later,
                     const isl::map &pairs) const;

private:
  llvm::SmallVector<Touch> writesThatMayReach(const Access &read) const;

  const Scop &scop;
  std::vector<LeafWithLoops> placedRuns;
  llvm::DenseMap<const Statement *, const LeafWithLoops *> places;
  std::map<const Array *, std::map<mlir::Operation *, Origins>> origins;
};

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_DATAFLOW_H
