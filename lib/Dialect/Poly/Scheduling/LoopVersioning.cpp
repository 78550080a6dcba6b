//===- LoopVersioning.cpp - Split a loop into simpler cases ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loop versioning on a dependence distance that is a parameter.
//
//   for i:                      if d >= 8: for i, vectorised by 8: ...
//     A[i + d] += A[i]     =>   else:      for i: ...
//
// This file also peels periodic boundaries, and splits non-convex domains.
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most vector versions of a loop.
constexpr size_t caseLimit = 3;
/// The most rows that wrap around a periodic grid.
constexpr int64_t wrapLimit = 4;
/// The loop length, in vectors, from which a separate version is profitable.
constexpr int64_t versionedVectors = 4;

/// If dependence distances depend on parameters, adds vector versions for the
/// parameter values at which they are at least the vector width. Returns false
/// if it adds none.
bool Planner::splitByDistance(const Subproblem &graph, const Nest &nest) {
  int64_t lanes = computeVectorWidth(graph, machine);
  std::optional<isl::set> waits =
      findShortDistanceParameters(graph, nest, lanes);
  if (lanes < 2 || !waits || isEmpty(*waits))
    return false;
  SmallVector<Subproblem> versions;
  isl::set rest = isl::set::universe(waits->get_space());
  for (const Constraint &constraint :
       getConstraints(computeConvexHull(extendTo(*waits, 0)))) {
    isl::set near = setOf(constraint).params();
    for (const isl::basic_set &side : computeDisjuncts(rest.subtract(near))) {
      Subproblem far = graph.restrictParameters(side);
      if (far.pieces.size() != graph.pieces.size() ||
          versions.size() == caseLimit)
        continue;
      const StatementPiece &piece = far.pieces[far.findDominantStatement()];
      if (piece.getUnscheduledDims().size() != nest.loops.size() ||
          piece.getExtent(piece.getUnscheduledDims().back()).size <
              (options.force ? 2 : versionedVectors * lanes))
        continue;
      versions.push_back(far);
      rest = rest.subtract(side).coalesce();
    }
  }
  if (versions.empty())
    return false;
  if (Subproblem near = graph.restrictParameters(rest); !near.pieces.empty())
    versions.push_back(near);
  splitDomains(graph, llvm::to_vector(llvm::make_pointer_range(versions)));
  for (const Subproblem &version : versions)
    plan(version);
  return true;
}

static isl::aff getOuterIterator(const StatementPiece &piece) {
  return piece.getIterator(piece.getUnscheduledDims().front());
}

/// Returns { [outer iterator] }: the source iterations of `edge` that are more
/// than `wrapLimit` after their sink iterations, as at a periodic boundary.
/// Returns nullopt unless they form one range of at most `wrapLimit`.
static std::optional<isl::set> findWrappingRows(const Subproblem &graph,
                                                const DependenceEdge &edge) {
  const StatementPiece &source = graph.pieces[edge.source],
                       &sink = graph.pieces[edge.sink];
  auto isPiecewise = [](const Access &access) {
    return !holds(access.function.isa_multi_aff());
  };
  if (edge.source >= edge.sink || source.getUnscheduledDims().size() < 2 ||
      sink.getUnscheduledDims() != source.getUnscheduledDims() ||
      (llvm::none_of(source.statement->reads(), isPiecewise) &&
       llvm::none_of(sink.statement->reads(), isPiecewise)))
    return std::nullopt;
  isl::set rows =
      edge.relation
          .intersect(whereLess(getOuterIterator(sink).add_constant(wrapLimit),
                               getOuterIterator(source))
                         .reverse())
          .domain()
          .apply(getOuterIterator(source).as_map())
          .coalesce();
  if (isEmpty(rows))
    return std::nullopt;
  rows = rows.gist_params(rows.params());
  std::optional<Window> window = computeWindow(isl::map::from_range(rows));
  if (!window || window->size > wrapLimit || computeDisjuncts(rows).size() > 1)
    return std::nullopt;
  return rows;
}

/// Peels a periodic boundary. The first rows of a nest depend on the last rows
/// of the previous nest, which prevents fusion. Once those last rows run first,
/// a small shift suffices.
bool Planner::runLastRowsFirst(const Subproblem &graph) {
  if ((options.parallel && !graph.isSerial) || graph.inTile ||
      graph.remainingTileLevels == 0)
    return false;
  const StatementPiece &first = graph.pieces.front();
  auto isInBody = [&](const StatementPiece &piece) {
    return piece.origin->loops == first.origin->loops &&
           piece.getUnscheduledDims() == first.getUnscheduledDims();
  };
  isl::set rows;
  for (const DependenceEdge &edge : graph.edges)
    if (isInBody(graph.pieces[edge.source]) &&
        !isInBody(graph.pieces[edge.sink]))
      if (std::optional<isl::set> more = findWrappingRows(graph, edge))
        rows = rows.is_null() ? *more : rows.unite(*more).coalesce();
  if (rows.is_null() ||
      (!options.force && estimateTotalFootprint(graph) <= machine.level2Cache))
    return false;

  auto selectLastRows = [&](const StatementPiece &piece) {
    return isInBody(piece) ? piece.domain.intersect(rows.preimage(
                                 isl::multi_aff(getOuterIterator(piece))))
                           : isl::set::empty(piece.domain.get_space());
  };
  if (llvm::any_of(graph.edges, [&](const DependenceEdge &edge) {
        return !holds(
            edge.relation
                .intersect_range(selectLastRows(graph.pieces[edge.sink]))
                .domain()
                .is_subset(selectLastRows(graph.pieces[edge.source])));
      }))
    return false;
  Subproblem last = graph.split([&](unsigned piece) {
    return SmallVector<isl::set>{selectLastRows(graph.pieces[piece])};
  });
  Subproblem rest = graph.split([&](unsigned piece) {
    return SmallVector<isl::set>{
        selectLastRows(graph.pieces[piece]).complement()};
  });
  if (last.pieces.empty() || rest.pieces.size() != graph.pieces.size())
    return false;

  splitDomains(graph, {&last, &rest});
  plan(last);
  plan(rest);
  return true;
}

/// Splits a scalar loop with a non-convex domain, as under `j != i`, into two
/// loops over contiguous ranges, with no condition inside.
bool Planner::splitAtHoles(const Subproblem &graph, const Nest &nest) {
  if (graph.pieces.size() != 1 || nest.loops.size() != 1 ||
      nest.loops.front().direction != DependenceDirection::Forward)
    return false;
  SmallVector<isl::basic_set> subsets =
      computeDisjuncts(graph.pieces.front().domain);
  if (subsets.size() != 2 ||
      !holds(isl::set(subsets.front()).is_disjoint(subsets.back())))
    return false;
  Subproblem stretches = graph.split([&](unsigned) {
    return SmallVector<isl::set>{subsets.front(), subsets.back()};
  });
  if (stretches.computeComponents().size() != 2 ||
      llvm::any_of(stretches.pieces, [](const StatementPiece &stretch) {
        return computeDisjuncts(stretch.domain).size() > 1;
      }))
    return false;
  splitDomains(graph, &stretches);
  for (const Cluster &stretch : stretches.computeComponents())
    planCycle(stretches.getSubgraph(stretch));
  return true;
}
