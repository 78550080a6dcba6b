//===- Nest.cpp - Statements that form one perfect nest -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Nest.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Returns true if `array` is a local that only passes values within one
/// iteration of `nest`.
static bool isPrivatizable(const Subproblem &graph, const Nest &nest,
                           const Array *array) {
  return array->isLocal() && !nest.carriers.contains(array) &&
         !graph.shared.contains(array) &&
         llvm::any_of(graph.edges, [&](const DependenceEdge &edge) {
           return edge.array == array;
         });
}

/// Counts the accesses in `graph` with the array and kind (read or write) of
/// `access`.
static int64_t countAccesses(const Subproblem &graph, const Access &access) {
  int64_t count = 0;
  for (const StatementPiece &piece : graph.pieces)
    count +=
        llvm::count_if(piece.statement->accesses, [&](const Access &other) {
          return other.array == access.array &&
                 other.isWrite() == access.isWrite();
        });
  return count;
}

static void collectReferences(const Subproblem &graph, Nest &nest) {
  for (auto [position, piece] : llvm::enumerate(graph.pieces)) {
    for (const Access &access : piece.statement->accesses) {
      if (isPrivatizable(graph, nest, access.array) ||
          llvm::any_of(nest.references, [&](const Nest::Reference &known) {
            return known.piece == position && known.access->isExact() &&
                   known.access->isWrite() == access.isWrite() &&
                   known.access->op.getElement() == access.op.getElement();
          }))
        continue;
      nest.references.push_back(
          {&access, unsigned(position),
           llvm::map_to_vector(
               piece.getUnscheduledDims(),
               [&](unsigned dim) { return getStride(access, dim); }),
           llvm::any_of(
               piece.getFullyUnrolledDims(),
               [&](unsigned dim) { return getStride(access, dim) == 1; }) ||
               countAccesses(graph, access) > 1,
           1});
      for (unsigned dim : piece.getFullyUnrolledDims())
        if (getStride(access, dim) != 0)
          nest.references.back().elements *= piece.getExtent(dim).size;
    }
  }
}

/// Returns true if the pieces may run in order, each completing its fully
/// unrolled loops before the next starts.
static bool runsInOrder(const Subproblem &graph) {
  return llvm::all_of(graph.edges, [&](const DependenceEdge &edge) {
    if (edge.commutes || edge.source != edge.sink)
      return edge.commutes || edge.source < edge.sink;
    const StatementPiece &piece = graph.pieces[edge.source];
    isl::multi_aff order = buildTuple(
        piece.domain.get_space(),
        llvm::map_to_vector(piece.getFullyUnrolledDims(), [&](unsigned dim) {
          return piece.getIterator(dim);
        }));
    return holds(edge.relation.is_subset(whereLess(order, order)));
  });
}

std::optional<Nest> Nest::of(const Subproblem &graph) {
  unsigned rank = graph.pieces.front().getUnscheduledDims().size();
  if (llvm::any_of(graph.pieces, [&](const StatementPiece &piece) {
        return piece.getUnscheduledDims().size() != rank;
      }))
    return std::nullopt;

  Nest nest;
  Subproblem remaining = graph;
  for (unsigned level : llvm::seq(rank)) {
    Loop loop{{}, DependenceDirection::Zero, {1, true}};
    for (const StatementPiece &piece : graph.pieces) {
      loop.axis.push_back(piece.getIterator(piece.getUnscheduledDims()[level]));
      Extent extent = piece.getExtent(piece.getUnscheduledDims()[level]);
      loop.extent = {std::max(loop.extent.size, extent.size),
                     loop.extent.isBound && extent.isBound};
    }
    for (const DependenceEdge &edge : graph.edges) {
      DependenceDirection carries = graph.classifyDependences(edge, loop.axis);
      loop.direction = std::max(
          loop.direction, std::min(carries, DependenceDirection::Forward));
      if (carries != DependenceDirection::Zero)
        nest.carriers.insert(edge.array);
    }
    if (loop.direction == DependenceDirection::Forward) {
      if (remaining.classifyDependences(loop.axis) ==
          DependenceDirection::Backward)
        return std::nullopt;
      remaining = remaining.appendDimension(loop.axis);
    }
    nest.loops.push_back(loop);
    (nest.isParallel(level) ? nest.parallelLoops : nest.carryingLoops)
        .push_back(level);
  }
  if (!runsInOrder(remaining))
    return std::nullopt;
  collectReferences(graph, nest);
  return nest;
}

bool Nest::isInvariantInCarryingLoops(const Reference &reference) const {
  return llvm::all_of(carryingLoops, [&](unsigned loop) {
    return reference.strides[loop] == 0;
  });
}

bool Nest::hasOnlyReductions() const {
  return llvm::all_of(references, [&](const Reference &reference) {
    return !reference.access->isWrite() ||
           isInvariantInCarryingLoops(reference) ||
           !carriers.contains(reference.access->array);
  });
}

std::optional<isl::set>
poly::findShortDistanceParameters(const Subproblem &graph, const Nest &nest,
                                  int64_t lanes) {
  unsigned last = nest.loops.size() - 1;
  // Fully unrolled loops go outside the vector loop, which reorders instances.
  if (nest.carryingLoops != SmallVector<unsigned>{last} ||
      nest.hasOnlyReductions() ||
      llvm::any_of(graph.pieces,
                   [](const StatementPiece &piece) {
                     return !piece.getFullyUnrolledDims().empty();
                   }) ||
      llvm::any_of(nest.references, [&](const Nest::Reference &reference) {
        return std::abs(reference.strides[last]) > 1;
      }))
    return std::nullopt;
  const ScheduleDimension &axis = nest.loops[last].axis;
  isl::set where =
      isl::set::empty(graph.pieces.front().domain.get_space().params());
  for (const DependenceEdge &edge : graph.edges) {
    if (edge.source < edge.sink && !edge.commutes)
      continue;
    isl::map near = edge.relation.intersect(
        whereLess(axis[edge.sink], axis[edge.source].add_constant(lanes))
            .reverse());
    if (edge.source != edge.sink) {
      where = where.unite(near.domain().params());
      continue;
    }
    const Statement &statement = *graph.pieces[edge.source].statement;
    const Access &write = statement.write();
    for (const Access &later : statement.accesses)
      if (later.array == write.array)
        where = where.unite(
            near.intersect(write.relation.apply_range(later.relation.reverse()))
                .domain()
                .params());
  }
  return checked(where);
}

bool poly::isLegalToVectorize(const Subproblem &graph, const Nest &nest,
                              int64_t lanes) {
  std::optional<isl::set> where =
      findShortDistanceParameters(graph, nest, lanes);
  return where && isEmpty(*where);
}
