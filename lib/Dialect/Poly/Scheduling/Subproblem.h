//===- Subproblem.h - What is yet to be planned -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_SUBPROBLEM_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_SUBPROBLEM_H

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"

namespace polymlir::poly {

/// An unrolled or vector loop that a trace asks for, over the iterator `dim` of
/// the statement with this name.
struct StatedLanes {
  std::string statement;
  unsigned dim;
  LoopKind kind;
  int64_t extent;

  bool operator==(const StatedLanes &) const = default;
};

/// What the loops around a subproblem tell the planner. It steers choices, and
/// has no bearing on what is legal.
struct PlanningContext {
  /// It is in a thread already, or is too little work for threads.
  bool isSerial = false;
  /// It is within a cache tile, and is not to be tiled in time again.
  bool inTile = false;
  /// The size of the innermost block of a factorisation around it, or 0.
  int64_t blockSize = 0;
  /// How many loops of tiles may still go around it.
  unsigned remainingTileLevels = 3;
  /// If its arrays will be packed with aligned rows: their misalignment there.
  std::optional<int64_t> paddedMisalignment = std::nullopt;
  /// Whether to search it for permutable bands, which can take long.
  bool usesBands = true;
  bool leavesVectorizationToLLVM = false;
  llvm::ArrayRef<StatedLanes> statedLanes = {};
};

/// A dependence graph whose derived graphs keep its context.
struct Subproblem : DependenceGraph, PlanningContext {
  Subproblem appendDimension(const ScheduleDimension &dimension) const {
    return {DependenceGraph::appendDimension(dimension), *this};
  }
  Subproblem getSubgraph(llvm::ArrayRef<unsigned> chosen) const {
    return {DependenceGraph::getSubgraph(chosen), *this};
  }
  Subproblem split(llvm::function_ref<llvm::SmallVector<isl::set>(unsigned)>
                       getSubsets) const {
    return {DependenceGraph::split(getSubsets), *this};
  }
  Subproblem restrictParameters(const isl::set &parameters) const {
    return {DependenceGraph::restrictParameters(parameters), *this};
  }
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_SUBPROBLEM_H
