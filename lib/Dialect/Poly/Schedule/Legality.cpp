//===- Legality.cpp - Check a schedule against its dependences ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Legality.h"

#include "polymlir/Dialect/Poly/Analysis/Witness.h"
#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// "S0 at (i = 1, j = 2)", for a point of the domain of `piece`.
static std::string describeIteration(const ScheduleState &state,
                                     const StatementPiece &piece,
                                     const isl::set &instance) {
  isl::point point = checked(instance.sample_point());
  Strings values;
  for (auto [dim, name] :
       llvm::enumerate(state.model->getIteratorNames(*piece.statement)))
    values.push_back(std::format(
        "{} = {}", name,
        getIntegerOrThrow(point.get_coordinate_val(isl::dim::set, int(dim)))));
  return std::format("{} at ({})", piece.statement->name,
                     llvm::join(values, ", "));
}

/// `pairs` is a non-empty part of `edge`, and `consequence` says what is wrong.
[[noreturn]] static void throwViolation(const ScheduleState &state,
                                        const DependenceGraph &graph,
                                        const DependenceEdge &edge,
                                        const isl::map &pairs,
                                        const std::string &consequence) {
  Witness witness(pairs);
  ViolatedDependence dependence{
      describeArray(*edge.array),
      describeIteration(state, graph.pieces[edge.source], witness.first()),
      describeIteration(state, graph.pieces[edge.sink], witness.second())};
  throw LegalityError{std::format("{} depends on {} through {}, but {}",
                                  dependence.sink, dependence.source,
                                  dependence.array, consequence),
                      dependence};
}

/// The pairs of `edge` whose sink is at a lower value of `dimension`.
static isl::map findBackwardPairs(const DependenceEdge &edge,
                                  const ScheduleDimension &dimension) {
  return edge.relation.intersect(
      whereLess(dimension[edge.sink], dimension[edge.source]).reverse());
}

/// The pairs of `edge` at different values of `dimension`.
static isl::map findCarriedPairs(const DependenceEdge &edge,
                                 const ScheduleDimension &dimension) {
  return edge.relation
      .intersect(whereLess(dimension[edge.source], dimension[edge.sink]))
      .unite(findBackwardPairs(edge, dimension));
}

DependenceDirection poly::verifyDimension(const ScheduleState &state,
                                          const DependenceGraph &graph,
                                          const ScheduleDimension &dimension,
                                          StringRef name) {
  for (const DependenceEdge &edge : graph.edges)
    if (graph.classifyDependences(edge, dimension) ==
        DependenceDirection::Backward)
      throwViolation(state, graph, edge, findBackwardPairs(edge, dimension),
                     std::format("loop {} would run it first", name.str()));
  return graph.classifyDependences(dimension);
}

void poly::verifySequence(const ScheduleState &state,
                          const DependenceGraph &graph,
                          ArrayRef<unsigned> ranks) {
  for (const DependenceEdge &edge : graph.edges)
    if (!edge.commutes && ranks[edge.sink] < ranks[edge.source])
      throwViolation(state, graph, edge, edge.relation, "would run first");
}

static void verifyParallel(const ScheduleState &state,
                           const DependenceGraph &graph,
                           const ScheduleDimension &dimension, StringRef name) {
  for (const DependenceEdge &edge : graph.edges)
    if (graph.classifyDependences(edge, dimension) != DependenceDirection::Zero)
      throwViolation(state, graph, edge, findCarriedPairs(edge, dimension),
                     std::format("loop {} would run them on different threads",
                                 name.str()));
}

/// Whether all lanes of a vector of `piece` update one element, as they must to
/// keep partial results.
static bool hasOneTarget(const StatementPiece &piece) {
  const Access &write = piece.statement->write();
  if (!holds(write.function.isa_multi_aff()) ||
      llvm::any_of(getSubscripts(write), hasFloor))
    return false;
  isl::multi_aff vector = piece.getPrefixSchedule();
  return holds(write.relation.intersect_domain(piece.domain)
                   .apply_domain(vector.as_map())
                   .is_single_valued());
}

/// `graph` has the one piece of a vector loop. All its lanes read before any
/// writes, so only what a lane writes can be a problem.
static void verifyVector(const ScheduleState &state,
                         const DependenceGraph &graph,
                         const ScheduleDimension &dimension, StringRef name) {
  const StatementPiece &piece = graph.pieces.front();
  const Access &write = piece.statement->write();
  for (const DependenceEdge &edge : graph.edges) {
    if (graph.classifyDependences(edge, dimension) ==
            DependenceDirection::Zero ||
        (edge.commutes && hasOneTarget(piece)))
      continue;
    isl::map carried = findCarriedPairs(edge, dimension);
    for (const Access &later : piece.statement->accesses) {
      if (later.array != write.array)
        continue;
      isl::map pairs = carried.intersect(
          write.relation.apply_range(later.relation.reverse()));
      if (!isEmpty(pairs))
        throwViolation(
            state, graph, edge, pairs,
            std::format("loop {} would run them in one vector", name.str()));
    }
  }
}

static ScheduleDimension getDimension(const NodeRef &loop, unsigned depth) {
  return llvm::map_to_vector(
      collectPieces(loop),
      [&](const StatementPiece &piece) { return piece.rows[depth]; });
}

static void verifyKind(const ScheduleState &state, const DependenceGraph &graph,
                       const NodeRef &loop) {
  ScheduleDimension dimension = getDimension(loop, graph.depth());
  if (loop->kind == LoopKind::Parallel)
    verifyParallel(state, graph, dimension, loop->name);
  if (loop->kind == LoopKind::Vector)
    verifyVector(state, graph, dimension, loop->name);
}

void poly::verifyLoopKind(const ScheduleState &state, const NodeRef &loop,
                          unsigned depth) {
  if (!loop->carriesNothing)
    verifyKind(state, collectGraph(state, loop, depth), loop);
}

/// `graph` has the pieces under `nodes`, in order.
static void verifyGraph(const ScheduleState &state,
                        const DependenceGraph &graph, ArrayRef<NodeRef> nodes) {
  if (graph.edges.empty())
    return;
  SmallVector<unsigned> ranks;
  for (auto [rank, node] : llvm::enumerate(nodes))
    ranks.append(collectPieces(node).size(), rank);
  verifySequence(state, graph, ranks);
  for (auto [rank, node] : llvm::enumerate(nodes)) {
    // Statements run in the source's order, which keeps every dependence.
    if (!node->isLoop())
      continue;
    auto [first, last] = std::equal_range(ranks.begin(), ranks.end(), rank);
    DependenceGraph inLoop = graph.getSubgraph(llvm::to_vector(
        llvm::seq<unsigned>(first - ranks.begin(), last - ranks.begin())));
    ScheduleDimension dimension = getDimension(node, graph.depth());
    verifyDimension(state, inLoop, dimension, node->name);
    verifyKind(state, inLoop, node);
    verifyGraph(state, inLoop.appendDimension(dimension), node->body);
  }
}

void poly::verifyNodes(const ScheduleState &state, ArrayRef<NodeRef> nodes,
                       unsigned depth) {
  DependenceGraph graph = collectGraph(state, nodes, depth);
  // A copy has no dependences in the model, so nothing may move around it.
  if (graph.pieces.size() > 1 &&
      llvm::any_of(graph.pieces, std::mem_fn(&StatementPiece::isCopy)))
    throw LegalityError{
        "an operand is packed inside these loops; pack it after this step"};
  verifyLaneStructure(nodes);
  verifyGraph(state, graph, nodes);
}

void poly::verifyLaneStructure(ArrayRef<NodeRef> nodes) {
  forEachStatementNode(nodes, [](const TreeNode &,
                                 ArrayRef<const TreeNode *> loops) {
    const TreeNode *lanes = nullptr;
    int64_t unrollFactor = 1;
    for (const TreeNode *loop : loops) {
      if (lanes &&
          (lanes->kind == LoopKind::Vector || !loop->isUnrolledOrVectorized()))
        throw LegalityError{
            std::format("loop {} cannot be inside the {} loop {}", loop->name,
                        lanes->kind == LoopKind::Vector ? "vector" : "unrolled",
                        lanes->name)};
      if (loop->isUnrolledOrVectorized())
        lanes = loop;
      if (loop->kind == LoopKind::Unroll &&
          (unrollFactor *= loop->extent) > unrollLimit)
        throw LegalityError{std::format(
            "the unroll factors multiply to more than {}", unrollLimit)};
    }
  });
}
