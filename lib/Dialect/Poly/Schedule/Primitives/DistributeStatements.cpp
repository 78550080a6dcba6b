//===- DistributeStatements.cpp - Run some statements before the others ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loop distribution, for all loops that are not yet placed. With S0:
//
//   for i: { S0(i); S1(i) }  ->  for i: S0(i)
//                                for i: S1(i)
//
// It is legal if none of `statements` depends on one that stays behind.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyDistributeStatements(ScheduleState &state,
                                     const ScheduleStep &step) {
  auto [position, first] = findStatements(state, step);
  DependenceGraph graph = getGraph(state, *position.get());
  SmallVector<unsigned> ranks(graph.pieces.size(), 1), second;
  for (unsigned index : first)
    ranks[index] = 0;
  for (auto [index, rank] : llvm::enumerate(ranks))
    if (rank == 1)
      second.push_back(index);
  if (second.empty())
    return;
  verifySequence(state, graph, ranks);
  replaceStatements(position, {createStatementNode(graph.getSubgraph(first)),
                               createStatementNode(graph.getSubgraph(second))});
}
