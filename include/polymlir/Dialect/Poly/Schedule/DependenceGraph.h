//===- DependenceGraph.h - Statements that are not yet ordered --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_DEPENDENCEGRAPH_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_DEPENDENCEGRAPH_H

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

#include <map>

namespace polymlir::poly {

/// One affine function for each piece of a graph: a candidate for its next
/// loop.
using ScheduleDimension = llvm::SmallVector<isl::aff>;

/// The most channels of an array of structures that are unrolled and accessed
/// as an interleave group.
constexpr int64_t channelLimit = 9;

/// The number of values of an expression in one iteration of the outer loops.
struct Extent {
  int64_t size;
  /// Whether `size` is an upper bound, and not an estimate of a run-time size.
  bool isBound;
};

/// A subset of the instances of one statement.
struct StatementPiece {
  /// Its name in a trace: the statement's name, and a suffix for each split.
  std::string name;
  /// The statement, or a clone of it that reads packed operands.
  const Statement *statement;
  isl::set domain;
  /// Its leaf in the original schedule, or null for a statement added since.
  const LeafWithLoops *origin;
  /// The prefix schedule: { Stmt[] -> [value] } for each loop chosen so far.
  llvm::SmallVector<isl::aff> rows;
  /// The names of the loops around `origin`, or of a copy's iterators.
  llvm::SmallVector<std::string> loopNames = {};

  /// Whether a packing step added the statement.
  bool isCopy() const { return !origin; }
  /// The schedule dimension of the source loop at `level`.
  isl::aff getSourceRow(unsigned level) const;
  isl::aff getIterator(unsigned dim) const;
  isl::multi_aff getPrefixSchedule() const;

  /// The iterators that, with `rows`, identify an instance: those that need a
  /// loop, and the innermost ones that are short enough to unroll fully.
  llvm::ArrayRef<unsigned> getUnscheduledDims() const;
  llvm::ArrayRef<unsigned> getFullyUnrolledDims() const;
  /// Returns the product of the extents of `getFullyUnrolledDims()`.
  int64_t getFullUnrollFactor() const;
  /// Returns true if `row` has no floor division, and is linearly independent
  /// of `rows` and of the equalities of `domain`.
  bool isUnscheduled(const isl::aff &row) const;
  /// Returns the values of `row` for each prefix schedule: { [rows] -> [row] }.
  isl::map computeValues(const isl::aff &row) const;
  Extent getExtent(unsigned dim) const;
  /// Estimates the instances in one iteration of the outer loops, not counting
  /// fully unrolled dimensions.
  double estimateInstanceCount() const;

  /// To be called when `domain` or `rows` change.
  void invalidateCache();

  struct Cache {
    std::optional<llvm::SmallVector<unsigned>> freeDims;
    unsigned shortDimCount = 0;
    std::map<unsigned, Extent> extents;
  };
  /// Shared by the copies of this piece.
  std::shared_ptr<Cache> cache = std::make_shared<Cache>();
};

/// The direction of dependences along a schedule dimension, from least to most
/// restrictive. `Reduction` means that only commuting ones have a non-zero
/// distance.
enum class DependenceDirection : uint8_t { Zero, Reduction, Forward, Backward };

/// The direction of `relation` along the dimension given by `source` and
/// `sink`.
struct CachedDirection {
  isl::map relation;
  isl::aff source, sink;
  DependenceDirection direction;
};

/// A dependence between two pieces that the outer loops do not carry.
struct DependenceEdge {
  unsigned source, sink;
  /// { Source[] -> Sink[] }
  isl::map relation;
  const Array *array;
  bool commutes;
  /// Shared by the copies of this edge.
  std::shared_ptr<std::vector<CachedDirection>> cache =
      std::make_shared<std::vector<CachedDirection>>();
};

/// Statement pieces that share their outer loops, and the dependences that
/// those loops do not carry.
struct DependenceGraph {
  std::vector<StatementPiece> pieces;
  std::vector<DependenceEdge> edges;
  /// The arrays with dependences to or from instances outside this graph.
  llvm::SmallPtrSet<const Array *, 4> shared = {};

  unsigned depth() const { return pieces.front().rows.size(); }
  unsigned findDominantStatement() const;

  DependenceDirection classifyDependences(const DependenceEdge &edge,
                                          const ScheduleDimension &axis) const;
  DependenceDirection classifyDependences(const ScheduleDimension &axis) const;

  /// The graph within one iteration of a loop along `axis`.
  DependenceGraph appendDimension(const ScheduleDimension &axis) const;
  DependenceGraph getSubgraph(llvm::ArrayRef<unsigned> chosen) const;

  /// Replaces each piece by those of its subsets that have instances.
  DependenceGraph
  split(llvm::function_ref<llvm::SmallVector<isl::set>(unsigned piece)>
            getSubsets) const;

  /// Returns the graph restricted to the parameter values in `parameters`.
  DependenceGraph restrictParameters(const isl::set &parameters) const;
  /// Returns true if `edge` passes a scalar through a local within one source
  /// loop body. The local needs no storage unless that body is distributed.
  bool isLoopIndependentScalarFlow(const DependenceEdge &edge) const;
  /// Returns the strongly connected components, in a topological order as near
  /// as possible to that of `pieces`. Loop-independent scalar flow connects its
  /// pieces in both directions.
  std::vector<llvm::SmallVector<unsigned>> computeComponents() const;

  /// Returns the source loops that enclose every piece. Unless `all`, omits
  /// those that the prefix schedule already fixes.
  llvm::SmallVector<ScheduleDimension> getSharedLoops(bool all = false) const;
  /// Returns those of `getSharedLoops()` that carry no dependence.
  llvm::SmallVector<ScheduleDimension> getParallelLoops() const;
};

/// Returns the smallest shift of the sink of `edge` that makes all its
/// distances along `axis` non-negative, or nullopt if that exceeds `limit`.
std::optional<int64_t> computeMinimumShift(const DependenceEdge &edge,
                                           const ScheduleDimension &axis,
                                           int64_t limit);

/// Whether some piece depends on itself, or on a later one.
bool hasRecurrence(const DependenceGraph &graph);

/// floor(axis / size), and axis mod size.
ScheduleDimension buildTileIndices(const ScheduleDimension &axis, int64_t size);
ScheduleDimension buildTileOffsets(const ScheduleDimension &axis, int64_t size);
ScheduleDimension addDimensions(const ScheduleDimension &first,
                                const ScheduleDimension &second);

/// Returns { [outer schedule dimensions] -> [lower bound of `row`] }, so that
/// tiling from there leaves no leading partial tile. Any function would be
/// correct.
isl::aff computeOrigin(const StatementPiece &piece, const isl::aff &row);

/// Returns the only unscheduled iterator of `piece` that `row` uses, if there
/// is exactly one and its coefficient is 1 or -1.
std::optional<unsigned> findSoleDim(const StatementPiece &piece,
                                    const isl::aff &row);

/// Returns the innermost iterator that `row` uses, if any.
std::optional<unsigned> getInnermostDim(const isl::aff &row);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_DEPENDENCEGRAPH_H
