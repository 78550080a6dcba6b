//===- Nest.h - Statements that form one perfect nest -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_NEST_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_NEST_H

#include "Subproblem.h"
#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

#include "polymlir/Target/Machine.h"

#include "polymlir/Dialect/Poly/Schedule/Packing.h"

#include "llvm/ADT/SetVector.h"

namespace polymlir::poly {

/// A graph whose pieces can share all their loops, in the order of their
/// iterators, and run in the order of `pieces` within the innermost.
struct Nest {
  static std::optional<Nest> of(const Subproblem &graph);

  struct Loop {
    ScheduleDimension axis;
    /// Never `Backward`. `Forward` loops must keep their relative order; the
    /// others may be permuted freely.
    DependenceDirection direction;
    Extent extent;
  };

  /// An access, and its stride along each loop.
  struct Reference {
    const Access *access;
    unsigned piece;
    llvm::SmallVector<int64_t> strides;
    /// A fully unrolled loop, or another access, may cover the adjacent
    /// elements.
    bool fillsGaps;
    /// The number of elements that it accesses in the fully unrolled loops.
    int64_t elements;
  };

  bool isParallel(unsigned loop) const {
    return loops[loop].direction == DependenceDirection::Zero;
  }

  /// Whether `reference` stays on one element throughout the carrying loops.
  bool isInvariantInCarryingLoops(const Reference &reference) const;

  /// Whether the loops carry dependences only through such invariant writes.
  bool hasOnlyReductions() const;

  llvm::SmallVector<Loop> loops;
  llvm::SmallVector<unsigned> parallelLoops, carryingLoops;
  /// One for each distinct access, except those to privatisable locals.
  llvm::SmallVector<Reference> references;
  /// The arrays through which loops carry dependences.
  llvm::SmallSetVector<const Array *, 2> carriers;
};

/// How the innermost loops of a nest fill the vector registers.
struct RegisterTile {
  /// The index of the vector loop, if any, and the vector width.
  std::optional<unsigned> vector;
  int64_t width = 1;
  /// The unroll-and-jam factor of each loop.
  llvm::SmallVector<int64_t> unrollFactors;
  /// A loop whose unrolled iterations share their vector operands.
  std::optional<unsigned> reuse;
  /// A loop that is unrolled by `width`, to transpose square blocks in
  /// registers.
  std::optional<unsigned> transposed;
  /// A parallel loop that runs innermost, because an operand that is costly to
  /// gather is invariant in it.
  std::optional<unsigned> holding;
  /// The reduction is scalar, but its operands are precomputed in vectors.
  bool computesAhead = false;
  /// The vector loop is innermost, and not the loops that carry dependences.
  bool streams = false;

  int64_t sizeAlong(unsigned loop) const {
    return unrollFactors[loop] * (loop == vector ? width : 1);
  }
};

RegisterTile chooseRegisterTile(const Subproblem &graph, const Nest &nest,
                                const Machine &machine, bool force);

/// Returns the vector width for a wavefront across the two loops of `nest`, or
/// 0 if it should stay scalar. `steps` is the index of the loop along a row.
int64_t chooseWavefrontWidth(const Subproblem &graph, const Nest &nest,
                             unsigned steps, const Machine &machine,
                             bool force);

/// Returns the vector width for `graph`, or 0 if some type cannot be
/// vectorised.
int64_t computeVectorWidth(const Subproblem &graph, const Machine &machine);

/// Returns the parameter values for which the innermost loop has a dependence
/// of distance below `lanes` that vectorisation would violate. Anti-dependences
/// within a statement do not count, because all lanes read before any writes.
/// Returns nullopt unless only that loop carries dependences, not all of them
/// reductions, all its strides are at most 1, and no loop is fully unrolled.
std::optional<isl::set> findShortDistanceParameters(const Subproblem &graph,
                                                    const Nest &nest,
                                                    int64_t lanes);
/// Returns true if the innermost loop can be vectorised by `lanes`, although it
/// carries dependences.
bool isLegalToVectorize(const Subproblem &graph, const Nest &nest,
                        int64_t lanes);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_NEST_H
