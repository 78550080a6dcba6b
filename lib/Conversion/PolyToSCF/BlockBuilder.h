//===- BlockBuilder.h - Straight-line code ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowers schedule leaves, and the `unroll` and `vector` loops around them, by
// if-conversion: each unrolled iteration runs under a predicate, its loads and
// stores are masked, and its other ops are speculated.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_BLOCKBUILDER_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_BLOCKBUILDER_H

#include "ScalarReplacement.h"

namespace polymlir::poly {

class BlockBuilder {
public:
  /// `nodes` must contain no serial loop.
  BlockBuilder(IndexBuilder &b, const Storage &storage,
               const ScheduleSpaceModel &scheduleSpace,
               llvm::ArrayRef<ScheduleNode> nodes);

  /// Returns the smallest loop depth, at least `outermost`, from which all
  /// accumulators of the innermost loop can stay in registers.
  unsigned promotionDepth(unsigned outermost);

  /// Returns true if some accumulator can stay in a register in the loops from
  /// `depth` inwards.
  bool accumulates(unsigned depth);

  /// Loads the elements whose addresses are invariant in the loops from `depth`
  /// inwards. Returns the initial values that those loops must carry. `context`
  /// holds for the enclosing induction variables.
  llvm::SmallVector<mlir::Value> promote(unsigned depth,
                                         const isl::set &context);

  /// Builds the block, and updates `carried`.
  void build(const isl::set &context,
             llvm::MutableArrayRef<mlir::Value> carried);

  /// Stores the final `carried` values of the elements that `promote` loaded.
  void demote(mlir::ValueRange carried);

private:
  /// One unrolled iteration of a leaf.
  struct Copy {
    const ScheduledStatement *run;
    /// The induction variable of each `unroll` loop.
    llvm::SmallVector<int64_t, 4> lanes;
    /// True where it runs in some iteration of the loops given to `promote`.
    Predicate ever;
  };

  /// An access, as a function of the unrolled and vector loops.
  struct Pattern {
    unsigned family;
    llvm::SmallVector<int64_t, 4> offset;
    /// For each of those loops, the increment of each subscript per iteration.
    llvm::SmallVector<llvm::SmallVector<int64_t, 4>, 4> steps;
    std::optional<Reduction::Kind> partial;
    /// Each partial result accumulates two adjacent lanes.
    bool isPaired = false;
    /// The subscripts, for an access that is not scalar-replaced.
    ScheduleFunction irregular;
  };
  using Patterns =
      llvm::DenseMap<const ScheduledStatement *, std::vector<Pattern>>;

  void enumerate(const ScheduleSpaceModel &scheduleSpace,
                 llvm::ArrayRef<ScheduleNode> nodes,
                 llvm::SmallVector<int64_t, 4> &lanes);
  Patterns classify(ScalarReplacement &registers, const isl::set &context);
  std::optional<ElementOffset>
  computeOffset(const Copy &copy, const Pattern &pattern, bool isWrite) const;
  llvm::SmallVector<bool> promotable(ScalarReplacement &registers,
                                     const Patterns &patterns, unsigned depth);
  unsigned countAccumulators(ScalarReplacement &registers,
                             const Patterns &patterns, unsigned depth);
  bool isPassedOn(const Array &local) const;
  Predicate evaluateAt(const Copy &copy, const isl::set &set);
  void setLanes(const Copy &copy);
  void buildCopy(const Copy &copy, const Predicate &predicate,
                 ScalarReplacement &registers, llvm::ArrayRef<Pattern> patterns,
                 llvm::ArrayRef<int> slots);
  Address buildAddress(const Copy &copy, const Access &access,
                       const ScheduleFunction &function,
                       const mlir::IRMapping &values);
  mlir::Value loadPieces(const Copy &copy, const Access &access,
                         const ScheduleFunction &function,
                         const Predicate &predicate);

  IndexBuilder &b;
  const Storage &storage;
  const ScheduleSpaceModel &scheduleSpace;
  std::vector<Copy> copies;
  llvm::SmallVector<const ScheduledStatement *> runs;
  /// What `promote` loaded, and the sets behind `Copy::ever`.
  std::optional<ScalarReplacement> promoted;
  llvm::DenseMap<const ScheduledStatement *, isl::set> everRuns;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_BLOCKBUILDER_H
