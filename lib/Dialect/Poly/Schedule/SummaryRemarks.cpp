//===- SummaryRemarks.cpp - Remarks on a finished schedule ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Why `loop`, which is innermost and inside `depth` others, has no vectors.
static std::string explainScalarLoop(const ScheduleState &state,
                                     const NodeRef &loop, unsigned depth) {
  if (!loop->carriesNothing) {
    DependenceGraph graph = collectGraph(state, loop, depth);
    ScheduleDimension dimension = llvm::map_to_vector(
        collectPieces(loop),
        [&](const StatementPiece &piece) { return piece.rows[depth]; });
    for (const DependenceEdge &edge : graph.edges) {
      if (graph.classifyDependences(edge, dimension) !=
          DependenceDirection::Forward)
        continue;
      const Statement &sink = *graph.pieces[edge.sink].statement;
      bool isFloatSum = isa<FloatType>(edge.array->elementType) &&
                        llvm::any_of(sink.reads(), isAccumulator) &&
                        !sink.write().involves(
                            getInnermostDim(dimension[edge.sink]).value_or(0));
      return "each iteration depends on an earlier one through " +
             describeArray(*edge.array) +
             (isFloatSum ? " (fp=fast would let a sum be reordered)" : "");
    }
  }
  if (state.preferredVectorBits != 0)
    return "it is left to LLVM, since an in-order reduction takes most of the "
           "time";
  return "its types, strides or trip count suit scalar code, which LLVM may "
         "still vectorise";
}

namespace {

/// A leaf, and the loops around it that stay loops.
struct MainLeaf {
  const StatementPiece *piece;
  SmallVector<const TreeNode *> loops, lanes;
};

} // namespace

void poly::addSummaryRemarks(ScheduleState &state) {
  // Each statement is described by the leaf with the most loops, the last of
  // equals.
  llvm::MapVector<const Statement *, MainLeaf> mainLeaves;
  llvm::SmallPtrSet<const Statement *, 8> vectorized;
  forEachStatementNode(
      state.nodes, [&](const TreeNode &node, ArrayRef<const TreeNode *> loops) {
        const StatementPiece &piece = node.graph.pieces.front();
        if (piece.isCopy() || loops.empty())
          return;
        const Statement *statement = piece.origin->run->statement;
        if (loops.back()->kind == LoopKind::Vector)
          vectorized.insert(statement);
        ArrayRef<const TreeNode *> serial =
            loops.take_until(std::mem_fn(&TreeNode::isUnrolledOrVectorized));
        MainLeaf &main = mainLeaves[statement];
        if (std::pair(serial.size(), loops.size() - serial.size()) >=
            std::pair(main.loops.size(), main.lanes.size()))
          main = {&piece, llvm::to_vector(serial),
                  llvm::to_vector(loops.drop_front(serial.size()))};
      });

  // The deepest statements of a nest speak for it.
  std::map<std::optional<uint64_t>, unsigned> ranks;
  for (const Statement *statement : llvm::make_first_range(mainLeaves)) {
    unsigned &rank = ranks[statement->op.getNest()];
    rank = std::max(rank, getDimCount(statement->domain));
  }
  // Initialisations and small pieces have unroll factors of their own, which
  // are left out.
  for (const auto &[statement, leaf] : mainLeaves)
    for (const TreeNode *loop : leaf.lanes)
      if (loop->kind == LoopKind::Unroll && loop->extent > 1 &&
          getDimCount(statement->domain) == ranks[statement->op.getNest()])
        addRemark(state, *leaf.piece, "UnrolledAndJammed",
                  "unrolled loop " + getSourceName(loop->name) + " by " +
                      std::to_string(loop->extent));
  llvm::SmallPtrSet<const TreeNode *, 8> described;
  for (const auto &[statement, leaf] : mainLeaves) {
    if (leaf.loops.empty() ||
        getDimCount(statement->domain) < ranks[statement->op.getNest()] ||
        !described.insert(leaf.loops.back()).second)
      continue;
    if (leaf.loops.size() > 1)
      addRemark(state, *leaf.piece, "LoopOrder",
                "loop order " +
                    llvm::join(llvm::map_range(leaf.loops,
                                               [](const TreeNode *loop) {
                                                 return loop->name;
                                               }),
                               ", "));
    if (!vectorized.contains(statement))
      addRemark(state, *leaf.piece, "NotVectorized",
                "loop " + getSourceName(leaf.loops.back()->name) +
                    " not vectorised: " +
                    explainScalarLoop(state, *leaf.loops.back(),
                                      leaf.loops.size() - 1));
  }
  // From the outside in, as the code is read.
  constexpr StringLiteral order[] = {
      "Versioned",    "DomainSplit", "Distributed",  "Fused", "Shifted",
      "Skewed",       "Reversed",    "Interchanged", "Tiled", "LoopOrder",
      "Parallelized", "Packed",      "Vectorized"};
  std::ranges::stable_sort(state.remarks, {}, [&](const auto &remark) {
    return llvm::find(order, remark->identifier);
  });
}
