//===- ShiftedFusion.cpp - Fuse an update with the next reduction ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loop shifting and fusion. An outer loop often ends each iteration by updating
// an array, and starts the next with a reduction over it, as orthogonalisations
// and adaptive filters do. Shifting the update by one iteration lets both share
// one traversal.
//
//   for t:                         for t:
//     for i: s[t] += f(w[i])  =>     for i:
//     for i: w[i] += g(s[t])           w[i] += g(s[t - 1])   if t > 0
//                                      s[t] += f(w[i])       if t < T
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most ops in a loop that is cheap relative to an in-order reduction.
constexpr size_t lightBody = 8;

/// Returns true if `graph`, one iteration of an outer loop, has an in-order
/// reduction and otherwise only a few cheap loops. The reduction then takes
/// nearly all the time, and wide vectors would lower its clock frequency.
static bool isBoundByReductionLatency(const Subproblem &graph) {
  if (graph.inTile)
    return false;
  double sums = 0, others = 0;
  for (auto [position, piece] : llvm::enumerate(graph.pieces)) {
    if (piece.getUnscheduledDims().empty())
      continue;
    Block *body = piece.statement->op.getBody();
    std::optional<Nest> nest = Nest::of(graph.getSubgraph(position));
    if (!nest || nest->loops.size() > 1 ||
        !piece.getFullyUnrolledDims().empty() || !nest->hasOnlyReductions() ||
        body->getOperations().size() > lightBody ||
        llvm::any_of(*body, [](Operation &op) {
          return !isa<AccessOpInterface, arith::AddFOp, arith::SubFOp,
                      arith::MulFOp, arith::NegFOp, math::FmaOp>(op);
        }))
      return false;
    (nest->loops.front().direction == DependenceDirection::Forward ? sums
                                                                   : others) +=
        piece.estimateInstanceCount();
  }
  return sums > 0 && others <= 2 * sums;
}

namespace {

/// The piece indices of the update that ends each outer iteration, and of the
/// reduction that starts the next.
struct Seam {
  unsigned update, sum;
};

} // namespace

/// Returns the last and the first of the deepest pieces of `step`, if the last
/// writes an array that the first reduces over, with the same strides.
static std::optional<Seam> findSeam(const Subproblem &step) {
  size_t loops =
      step.pieces[step.findDominantStatement()].getUnscheduledDims().size();
  SmallVector<unsigned> deepest;
  for (ArrayRef<unsigned> cycle : step.computeComponents()) {
    for (unsigned piece : cycle) {
      if (step.pieces[piece].getUnscheduledDims().size() < loops)
        continue;
      if (cycle.size() > 1)
        return std::nullopt;
      deepest.push_back(piece);
    }
  }
  if (loops == 0 || deepest.size() < 2)
    return std::nullopt;
  Seam seam{deepest.back(), deepest.front()};
  std::optional<Nest> update = Nest::of(step.getSubgraph(seam.update)),
                      sum = Nest::of(step.getSubgraph(seam.sum));
  if (!update || !sum || !update->carryingLoops.empty() ||
      sum->carryingLoops.size() != 1 || !sum->hasOnlyReductions() ||
      step.pieces[seam.update].getUnscheduledDims() !=
          step.pieces[seam.sum].getUnscheduledDims() ||
      llvm::any_of(step.edges, [&](const DependenceEdge &edge) {
        return edge.source == seam.update;
      }))
    return std::nullopt;
  for (const Nest::Reference &written : update->references)
    for (const Nest::Reference &read : sum->references)
      if (written.access->isWrite() &&
          written.access->array == read.access->array &&
          written.strides == read.strides &&
          !llvm::is_contained(read.strides, 0))
        return seam;
  return std::nullopt;
}

/// Shifts the update by one iteration of `carrier`, and fuses it with the
/// reduction. Returns false if that is illegal or unprofitable.
bool Planner::fuseAcrossSteps(const Subproblem &graph,
                              const ScheduleDimension &carrier) {
  std::optional<Seam> seam = findSeam(graph.appendDimension(carrier));
  if (!seam)
    return false;
  SmallVector<unsigned> order;
  ScheduleDimension delayed;
  for (unsigned piece : llvm::seq<unsigned>(graph.pieces.size())) {
    if (piece == seam->sum) {
      order.push_back(seam->update);
      delayed.push_back(carrier[seam->update].add_constant(1));
    }
    if (piece != seam->update) {
      order.push_back(piece);
      delayed.push_back(carrier[piece]);
    }
  }
  Subproblem ordered = graph.getSubgraph(order);
  if (ordered.classifyDependences(delayed) == DependenceDirection::Backward)
    return false;
  Subproblem step = ordered.appendDimension(delayed);
  unsigned update = llvm::find(order, seam->update) - order.begin();
  std::vector<Cluster> cycles = step.computeComponents();
  auto first = llvm::find(cycles, Cluster{update});
  if (first == cycles.end() || first + 1 == cycles.end() ||
      first[1] != Cluster{update + 1})
    return false;
  Subproblem fused = step.getSubgraph({update, update + 1}),
             sum = step.getSubgraph(update + 1);
  std::optional<Nest> nest = Nest::of(fused), alone = Nest::of(sum);
  if (!nest || !alone || nest->carryingLoops != alone->carryingLoops)
    return false;
  RegisterTile before = chooseRegisterTile(sum, *alone, machine, options.force);
  RegisterTile after = chooseRegisterTile(fused, *nest, machine, options.force);
  // Parallelism takes priority over saving memory traffic.
  if (before.vector != after.vector || before.reuse || before.transposed ||
      before.computesAhead || before.streams != after.streams ||
      (options.parallel && !graph.isSerial && !nest->parallelLoops.empty()))
    return false;
  if (!after.vector && !graph.leavesVectorizationToLLVM && !options.force)
    return false;

  auto planAll = [&](ArrayRef<Cluster> some) {
    Cluster pieces;
    for (const Cluster &cycle : some)
      pieces.append(cycle);
    if (!pieces.empty())
      plan(step.getSubgraph(pieces));
  };
  size_t position = first - cycles.begin();
  transformBand(ordered, {delayed});
  planAll(ArrayRef(cycles).take_front(position));
  planKernel(fused, *nest);
  planAll(ArrayRef(cycles).drop_front(position + 2));
  return true;
}

void Planner::planSteps(Subproblem graph, const ScheduleDimension &carrier) {
  graph.leavesVectorizationToLLVM =
      !options.force &&
      isBoundByReductionLatency(graph.appendDimension(carrier));
  if (graph.leavesVectorizationToLLVM) {
    graph.isSerial = true;
    apply({"prefer_vector_width", {{"bits", 256}}});
  }
  if (!fuseAcrossSteps(graph, carrier))
    plan(addLoop(graph, {carrier}, false));
}
