//===- PackExpression.cpp - Pack operand trees of a statement -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Computes the operands of one statement that the iterators `reused` do not
// affect ahead of it, into panels of `size` values of the iterator `tiled`:
//
//   for i, j, k: C[i][j] += A[i][k] * B[k][j]
//   ->  for j, k: P[j / 8][k][j % 8] = B[k][j]
//       for i, j, k: C[i][j] += A[i][k] * P[j / 8][k][j % 8]
//
// `Packing` documents the arguments. Only what nothing writes in between is
// copied, so each read sees the same write.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"
#include "polymlir/Dialect/Poly/Schedule/Expressions.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyPackExpression(ScheduleState &state, const ScheduleStep &step) {
  auto [position, indices] = findStatements(state, step);
  if (indices.size() != 1)
    throw LegalityError{"the argument 'statements' needs one name"};
  DependenceGraph graph = getGraph(state, *position.get());
  StatementPiece &piece = graph.pieces[indices.front()];
  SmallVector<std::string> names =
      state.model->getIteratorNames(*piece.statement);
  llvm::SmallDenseSet<unsigned> used;
  auto findDim = [&](const std::string &name) -> unsigned {
    unsigned dim = llvm::find(names, name) - names.begin();
    if (dim == names.size() || !used.insert(dim).second)
      throw LegalityError{
          std::format("'{}' is listed twice, or is none of the iterators {}",
                      name, llvm::join(names, ", "))};
    return dim;
  };
  Packing packing{llvm::map_to_vector(step.getStrings("reused"), findDim),
                  findDim(step.getString("tiled")),
                  parseExpression(step.getString("origin"),
                                  piece.getPrefixSchedule().get_space().range(),
                                  getOuterLoopNames(position.depth())),
                  step.getInteger("size", 1, stepArgumentLimit),
                  llvm::map_to_vector(step.getStrings("swept"), findDim),
                  step.getInteger("lanes_innermost", 0, 1, 0) != 0,
                  step.getInteger("contiguous", 0, 1, 0) != 0};
  SmallVector<Value> trees = findPackableTrees(graph, piece, packing);
  if (trees.empty())
    throw LegalityError{std::format(
        "{} has no operand that can be packed in this way", piece.name)};
  NodeList nodes = packOperandTrees(state, piece, trees, packing);
  nodes.push_back(createStatementNode(std::move(graph)));
  replaceStatements(position, std::move(nodes));
}
