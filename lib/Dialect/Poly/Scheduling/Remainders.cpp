//===- Remainders.cpp - Choose how partial tiles run ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The ops that a vector must hold for each gather to beat scalar code.
constexpr size_t opsPerGather = 6;

/// The accesses of `statement` that cross rows as the iterators `dims` move.
static size_t countGathers(const Statement &statement,
                           ArrayRef<unsigned> dims) {
  return llvm::count_if(statement.accesses, [&](const Access &access) {
    if (access.array->isLocal() || access.array->rank < 2)
      return false;
    SmallVector<isl::aff> subscripts = getSubscripts(access);
    return llvm::any_of(llvm::drop_end(subscripts), [&](const isl::aff &row) {
      return llvm::any_of(dims,
                          [&](unsigned dim) { return involves(row, dim); });
    });
  });
}

void Planner::chooseRemainderStrategies() {
  llvm::StringMap<const Statement *> statements;
  llvm::StringMap<std::string> outermostUnrolledLoops;
  forEachStatementNode(
      state.nodes, [&](const TreeNode &node, ArrayRef<const TreeNode *> loops) {
        const StatementPiece &piece = node.graph.pieces.front();
        statements[piece.name] = piece.statement;
        if (const auto *loop =
                std::ranges::find(loops, LoopKind::Unroll, &TreeNode::kind);
            loop != loops.end())
          outermostUnrolledLoops[piece.name] = (*loop)->name;
      });
  for (const VectorTile &tile : vectorTiles) {
    size_t gatherCount = 0, opCount = 0;
    for (const auto &[name, dims] : tile.laneDims) {
      gatherCount += countGathers(*statements.at(name), dims);
      opCount += statements.at(name)->op.getBody()->getOperations().size();
    }
    bool isBoundByGathers = opsPerGather * gatherCount >= opCount;
    const std::string &name = tile.laneDims.front().first;
    if (!outermostUnrolledLoops.contains(name) ||
        (!tile.isWide && !isBoundByGathers))
      continue;
    RemainderStrategy strategy =
        tile.isWide && (tile.hasAccumulators || !isBoundByGathers)
            ? RemainderStrategy::Columns
            : RemainderStrategy::Scalar;
    apply({"set_remainder_strategy",
           {{"loop", outermostUnrolledLoops.at(name)},
            {"strategy", stringifyRemainderStrategy(strategy).str()},
            {"statements", Strings{name}}}});
  }
}
