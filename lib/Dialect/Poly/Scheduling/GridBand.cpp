//===- GridBand.cpp - A permutable band from grid coordinates -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl's scheduler maps a statement by its iterators, and so cannot schedule one
// that sets the last row of a grid. Here each instance is scheduled at the
// coordinates of the element that it writes. Each statement is shifted by its
// dependence distance from earlier ones, and the grid is skewed by the time
// step.
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The largest shift, and the largest skew factor.
constexpr int64_t skewLimit = 16;

/// Returns the subscripts of the write of `piece`, or else of a read, that is
/// direct and has at least `rank` of them. Empty if there is none.
static SmallVector<isl::aff> getGridPosition(const StatementPiece &piece,
                                             unsigned rank) {
  for (const Access &access : llvm::reverse(piece.statement->accesses))
    if (access.array->rank >= rank && !access.isIndirect())
      return getSubscripts(access);
  return {};
}

/// Returns `position`, shifted and skewed by `time` until no dependence has a
/// negative distance along it, or nullopt if none is found within `skewLimit`.
static std::optional<ScheduleDimension> skewed(const Subproblem &graph,
                                               const Subproblem &oneSweep,
                                               const ScheduleDimension &time,
                                               ScheduleDimension position) {
  if (llvm::any_of(position, hasFloor))
    return std::nullopt;
  for (unsigned sink : llvm::seq<unsigned>(position.size())) {
    for (const DependenceEdge &edge : oneSweep.edges) {
      if (edge.sink != sink)
        continue;
      std::optional<int64_t> lag =
          computeMinimumShift(edge, position, skewLimit);
      if (!lag)
        return std::nullopt;
      position[sink] = position[sink].add_constant(*lag);
    }
  }
  int64_t skew = 0;
  for (const DependenceEdge &edge : graph.edges) {
    std::optional<int64_t> lag = computeMinimumShift(edge, position, skewLimit);
    if (!lag)
      return std::nullopt;
    skew = std::max(skew, *lag);
  }
  for (auto [row, sweep] : llvm::zip_equal(position, time))
    row = row.add(sweep.scale(skew));
  if (graph.classifyDependences(position) == DependenceDirection::Backward)
    return std::nullopt;
  return position;
}

SmallVector<ScheduleDimension> poly::findGridBand(const Subproblem &graph) {
  SmallVector<ScheduleDimension> loops = graph.getSharedLoops();
  const StatementPiece &dominant = graph.pieces[graph.findDominantStatement()];
  if (loops.empty() ||
      graph.classifyDependences(loops.front()) !=
          DependenceDirection::Forward ||
      !sweepsRepeatedly(*dominant.statement))
    return {};
  Subproblem oneSweep = graph.appendDimension(loops.front());
  unsigned rank = dominant.getUnscheduledDims().size() - 1;
  std::vector<SmallVector<isl::aff>> positions;
  for (const StatementPiece &piece : graph.pieces)
    if (positions.emplace_back(getGridPosition(piece, rank)).empty())
      return {};
  SmallVector<ScheduleDimension> band = {loops.front()};
  for (unsigned dim : llvm::seq(rank))
    if (std::optional<ScheduleDimension> axis =
            skewed(graph, oneSweep, loops.front(),
                   llvm::map_to_vector(positions, [&](ArrayRef<isl::aff> rows) {
                     return rows.take_back(rank)[dim];
                   })))
      band.push_back(*axis);
  return band;
}
