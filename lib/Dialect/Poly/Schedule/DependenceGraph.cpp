//===- DependenceGraph.cpp - Statements that are not yet ordered ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

unsigned DependenceGraph::findDominantStatement() const {
  // Among equals, one that writes an array says more about the nest's shape.
  auto getWeight = [](const StatementPiece &piece) {
    return std::pair(piece.estimateInstanceCount(),
                     !piece.statement->write().array->isLocal());
  };
  return llvm::max_element(
             pieces,
             [&](const StatementPiece &lhs, const StatementPiece &rhs) {
               return getWeight(lhs) < getWeight(rhs);
             }) -
         pieces.begin();
}

static DependenceDirection computeDirection(const DependenceEdge &edge,
                                            const ScheduleDimension &axis) {
  isl::multi_aff source(axis[edge.source]), sink(axis[edge.sink]);
  if (!holds(edge.relation.is_disjoint(whereLess(sink, source).reverse())))
    return edge.commutes ? DependenceDirection::Reduction
                         : DependenceDirection::Backward;
  if (holds(edge.relation.is_disjoint(whereLess(source, sink))))
    return DependenceDirection::Zero;
  return edge.commutes ? DependenceDirection::Reduction
                       : DependenceDirection::Forward;
}

DependenceDirection
DependenceGraph::classifyDependences(const DependenceEdge &edge,
                                     const ScheduleDimension &axis) const {
  for (const CachedDirection &cached : *edge.cache)
    if (cached.relation.get() == edge.relation.get() &&
        holds(isl_aff_plain_is_equal(cached.source.get(),
                                     axis[edge.source].get())) &&
        holds(isl_aff_plain_is_equal(cached.sink.get(), axis[edge.sink].get())))
      return cached.direction;
  DependenceDirection direction = computeDirection(edge, axis);
  edge.cache->push_back(
      {edge.relation, axis[edge.source], axis[edge.sink], direction});
  return direction;
}

DependenceDirection
DependenceGraph::classifyDependences(const ScheduleDimension &axis) const {
  DependenceDirection worst = DependenceDirection::Zero;
  for (const DependenceEdge &edge : edges)
    if (worst != DependenceDirection::Backward)
      worst = std::max(worst, classifyDependences(edge, axis));
  return worst;
}

DependenceGraph
DependenceGraph::appendDimension(const ScheduleDimension &axis) const {
  DependenceGraph inner = *this;
  for (auto [piece, row] : llvm::zip_equal(inner.pieces, axis)) {
    piece.rows.push_back(checked(row));
    piece.invalidateCache();
  }
  inner.edges.clear();
  for (DependenceEdge edge : edges) {
    edge.relation =
        edge.relation.intersect(whereEqual(axis[edge.source], axis[edge.sink]));
    if (!isEmpty(edge.relation))
      inner.edges.push_back(edge);
  }
  return inner;
}

DependenceGraph DependenceGraph::getSubgraph(ArrayRef<unsigned> chosen) const {
  DependenceGraph some{{}, {}, shared};
  SmallVector<int> renumbered(pieces.size(), -1);
  for (unsigned piece : chosen) {
    renumbered[piece] = some.pieces.size();
    some.pieces.push_back(pieces[piece]);
  }
  for (const DependenceEdge &edge : edges)
    if (renumbered[edge.source] >= 0 && renumbered[edge.sink] >= 0)
      some.edges.push_back({unsigned(renumbered[edge.source]),
                            unsigned(renumbered[edge.sink]), edge.relation,
                            edge.array, edge.commutes, edge.cache});
    else if (renumbered[edge.source] >= 0 || renumbered[edge.sink] >= 0)
      some.shared.insert(edge.array);
  return some;
}

DependenceGraph DependenceGraph::split(
    function_ref<SmallVector<isl::set>(unsigned)> getSubsets) const {
  DependenceGraph result{{}, {}, shared};
  std::vector<SmallVector<unsigned>> subsets(pieces.size());
  for (auto [position, piece] : llvm::enumerate(pieces)) {
    for (const isl::set &subset : getSubsets(position)) {
      isl::set domain = piece.domain.intersect(subset).coalesce();
      if (isEmpty(domain))
        continue;
      subsets[position].push_back(result.pieces.size());
      StatementPiece &added = result.pieces.emplace_back(piece);
      added.domain = domain;
      added.invalidateCache();
    }
  }
  for (const DependenceEdge &edge : edges) {
    for (unsigned source : subsets[edge.source]) {
      isl::map from =
          edge.relation.intersect_domain(result.pieces[source].domain);
      if (isEmpty(from))
        continue;
      for (unsigned sink : subsets[edge.sink]) {
        isl::map relation = from.intersect_range(result.pieces[sink].domain);
        if (!isEmpty(relation))
          result.edges.push_back(
              {source, sink, relation, edge.array, edge.commutes});
      }
    }
  }
  return result;
}

DependenceGraph
DependenceGraph::restrictParameters(const isl::set &parameters) const {
  return split([&](unsigned position) {
    return SmallVector<isl::set>{
        pieces[position].domain.intersect_params(parameters)};
  });
}

bool DependenceGraph::isLoopIndependentScalarFlow(
    const DependenceEdge &edge) const {
  const StatementPiece &source = pieces[edge.source], &sink = pieces[edge.sink];
  return edge.array->isLocal() &&
         source.statement->write().array == edge.array &&
         edge.array->rank == getDimCount(source.domain) &&
         source.origin->loops == sink.origin->loops &&
         !source.getUnscheduledDims().empty() &&
         llvm::all_of(pieces, [&](const StatementPiece &other) {
           return other.statement->write().array != edge.array ||
                  other.origin->loops == source.origin->loops;
         });
}

std::vector<SmallVector<unsigned>> DependenceGraph::computeComponents() const {
  unsigned size = pieces.size();
  // reachedFrom[b][a]: a path leads from a to b.
  std::vector<llvm::BitVector> reachedFrom(size, llvm::BitVector(size));
  for (unsigned piece : llvm::seq(size))
    reachedFrom[piece].set(piece);
  for (const DependenceEdge &edge : edges)
    if (!edge.commutes)
      reachedFrom[edge.sink].set(edge.source);
  for (const DependenceEdge &edge : edges)
    if (isLoopIndependentScalarFlow(edge))
      reachedFrom[edge.source].set(edge.sink);
  for (unsigned via : llvm::seq(size))
    for (llvm::BitVector &sources : reachedFrom)
      if (sources[via])
        sources |= reachedFrom[via];

  std::vector<SmallVector<unsigned>> result;
  llvm::BitVector pending(size, true);
  while (pending.any()) {
    for (unsigned piece : pending.set_bits()) {
      llvm::BitVector before = reachedFrom[piece];
      before &= pending;
      if (llvm::all_of(before.set_bits(), [&](unsigned other) {
            return reachedFrom[other][piece];
          })) {
        result.emplace_back(before.set_bits());
        pending.reset(before);
        break;
      }
    }
  }
  return result;
}

SmallVector<ScheduleDimension> DependenceGraph::getSharedLoops(bool all) const {
  unsigned shared = pieces.front().origin->loops.size();
  for (const StatementPiece &piece : pieces)
    shared =
        std::min(shared, sharedDepth(*pieces.front().origin, *piece.origin));
  SmallVector<ScheduleDimension> loops;
  for (unsigned level : llvm::seq(shared)) {
    ScheduleDimension axis;
    bool varies = all;
    for (const StatementPiece &piece : pieces) {
      axis.push_back(piece.getSourceRow(level));
      varies = varies || piece.isUnscheduled(axis.back());
    }
    // Pieces that each run in a single iteration may run in different ones.
    if (varies || classifyDependences(axis) >= DependenceDirection::Forward)
      loops.push_back(axis);
  }
  return loops;
}

SmallVector<ScheduleDimension> DependenceGraph::getParallelLoops() const {
  return llvm::filter_to_vector(
      getSharedLoops(), [&](const ScheduleDimension &axis) {
        return classifyDependences(axis) == DependenceDirection::Zero;
      });
}

std::optional<int64_t> poly::computeMinimumShift(const DependenceEdge &edge,
                                                 const ScheduleDimension &axis,
                                                 int64_t limit) {
  isl::set distances = edge.relation.apply_domain(axis[edge.source].as_map())
                           .apply_range(axis[edge.sink].as_map())
                           .deltas();
  std::optional<int64_t> least =
      computeMinimum(distances, variable(distances.get_space(), 0));
  if (!least || *least < -limit)
    return std::nullopt;
  return std::max<int64_t>(-*least, 0);
}

bool poly::hasRecurrence(const DependenceGraph &graph) {
  return llvm::any_of(graph.edges, [](const DependenceEdge &edge) {
    return edge.source >= edge.sink;
  });
}

ScheduleDimension poly::buildTileIndices(const ScheduleDimension &axis,
                                         int64_t size) {
  return llvm::map_to_vector(
      axis, [&](const isl::aff &row) { return floorDiv(row, size); });
}

ScheduleDimension poly::buildTileOffsets(const ScheduleDimension &axis,
                                         int64_t size) {
  return llvm::map_to_vector(axis, [&](const isl::aff &row) {
    return row.sub(floorDiv(row, size).scale(size));
  });
}

ScheduleDimension poly::addDimensions(const ScheduleDimension &first,
                                      const ScheduleDimension &second) {
  ScheduleDimension sum;
  for (auto [lhs, rhs] : llvm::zip_equal(first, second))
    sum.push_back(lhs.add(rhs));
  return sum;
}
