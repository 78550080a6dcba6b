//===- PackOperand.cpp - Pack an array inside a loop ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// At the start of each iteration of `loop`, copies what that iteration accesses
// of `array`. An array that is only read by unrolled or vector loops is laid
// out in panels that follow their lanes, as `pack_expression` does. Any other
// gets a compact copy, as `pack_array` makes.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The panels in which the lanes among `loops` would read `read`, of the leaf
/// `piece`, in order. `outer` is `piece` within the loop that packs.
static std::optional<Packing> choosePanels(const StatementPiece &piece,
                                           const StatementPiece &outer,
                                           ArrayRef<const TreeNode *> loops,
                                           const Access &read) {
  Packing packing{.tileSize = 1,
                  .lanesInnermost = false,
                  .copiesContiguous = true,
                  .array = read.array};
  int64_t origin = 0;
  for (auto [loop, row] :
       llvm::zip(llvm::reverse(loops), llvm::reverse(piece.rows))) {
    std::optional<unsigned> dim = getInnermostDim(row);
    if (!loop->isUnrolledOrVectorized() || !dim || !read.involves(*dim) ||
        (packing.tileSize > 1 && *dim != packing.tiled))
      continue;
    if (packing.tileSize == 1)
      origin = loop->laneOrigin;
    packing.tiled = *dim;
    packing.tileSize *= loop->extent;
    packing.lanesInnermost |= loop->kind == LoopKind::Vector;
  }
  if (packing.tileSize == 1)
    return std::nullopt;
  packing.origin =
      constant(outer.getPrefixSchedule().get_space().range(), origin);
  for (unsigned dim : llvm::seq(getDimCount(piece.domain)))
    if (dim != packing.tiled && outer.isUnscheduled(outer.getIterator(dim)))
      (read.involves(dim) ? packing.swept : packing.reused).push_back(dim);
  return packing;
}

/// Packs panels of `array` for each piece under `loop` that has lanes, and
/// returns the nodes that fill them.
static NodeList packPanels(ScheduleState &state, NodeRef &loop, unsigned depth,
                           const Array &array) {
  DependenceGraph graph = collectGraph(state, loop, depth + 1);
  NodeList copies;
  unsigned index = 0;
  forEachStatementNode(loop, [&](const TreeNode &node,
                                 ArrayRef<const TreeNode *> loops) {
    for (const StatementPiece &piece : node.graph.pieces) {
      StatementPiece &outer = graph.pieces[index++];
      ArrayRef<Access> reads = piece.statement->reads();
      const Access *read = std::ranges::find(reads, &array, &Access::array);
      if (read == reads.end() || piece.isCopy())
        continue;
      std::optional<Packing> packing = choosePanels(piece, outer, loops, *read);
      SmallVector<Value> trees = packing
                                     ? findPackableTrees(graph, outer, *packing)
                                     : SmallVector<Value>();
      if (!trees.empty())
        copies.append_range(packOperandTrees(state, outer, trees, *packing));
    }
  });
  index = 0;
  editPieces(loop, [&](StatementPiece &piece) {
    piece.statement = graph.pieces[index++].statement;
  });
  return copies;
}

void poly::applyPackOperand(ScheduleState &state, const ScheduleStep &step) {
  const Array &array = findArray(state, step.getString("array"));
  bool hasPacked = false;
  rewriteLoops(state, step, step.getString("loop"),
               [&](NodeRef loop, unsigned depth) -> NodeList {
                 if (loop->isUnrolledOrVectorized())
                   requireSerial(*loop);
                 // Copies of a distributed loop that do not use the array have
                 // nothing to pack.
                 if (llvm::none_of(collectPieces(loop),
                                   [&](const StatementPiece &piece) {
                                     return std::ranges::contains(
                                         piece.statement->accesses, &array,
                                         &Access::array);
                                   }))
                   return {loop};
                 NodeList copies = packPanels(state, loop, depth, array);
                 TreeNode &edited = loop.edit();
                 edited.sourceLevel.reset();
                 edited.body.front().edit().continuesPrevious = false;
                 if (copies.empty())
                   packWholeArray(state, edited.body, depth + 1, array,
                                  array.rank - 1, 0);
                 edited.body.insert_range(edited.body.begin(), copies);
                 hasPacked = true;
                 return {loop};
               });
  if (!hasPacked)
    throw LegalityError{std::format("loop {} does not access {}",
                                    step.getString("loop"),
                                    describeArray(array))};
}
