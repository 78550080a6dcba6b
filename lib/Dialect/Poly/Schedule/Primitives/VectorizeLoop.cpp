//===- VectorizeLoop.cpp - Loop vectorisation -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Strip-mines `loop` by `width`, and runs the iterations of a strip as the
// lanes of each statement inside. The loop need not be innermost:
//
//   for j: for k: S(j, k)  ->  for j by 4: for k: S(j .. j + 3, k)
//
// It is legal if the lanes are independent, update one element by a reduction
// that may be reordered, or only read what a later lane overwrites.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Wraps each statement under `nodes`, which are inside `depth` loops, in a
/// loop of `lanes`.
static void wrapStatements(NodeList &nodes, unsigned depth,
                           const Lanes &lanes) {
  for (NodeRef &node : nodes) {
    if (node->kind == LoopKind::Vector)
      throw LegalityError{std::format("{} is vectorised already",
                                      collectPieces(node).front().name)};
    if (node->isLoop())
      wrapStatements(node.edit().body, depth + 1, lanes);
    else
      node = lanes.wrap({node}, depth);
  }
}

static void verifyTypes(const StatementPiece &piece) {
  for (Operation &op : *piece.statement->op.getBody()) {
    auto isElementType = [](Type type) { return type.isIntOrIndexOrFloat(); };
    if (!llvm::all_of(op.getOperandTypes(), isElementType) ||
        !llvm::all_of(op.getResultTypes(), isElementType))
      throw LegalityError{
          std::format("'{}' in {} has a type with no vector form",
                      op.getName().getStringRef().str(), piece.name)};
  }
}

void poly::applyVectorizeLoop(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop");
  int64_t width = step.getInteger("width", 2, 128);
  if (!llvm::isPowerOf2_64(width))
    throw LegalityError{std::format(
        "the argument 'width' must be a power of two, not {}", width)};
  rewriteLoops(state, step, name,
               [&](NodeRef loop, unsigned depth) -> NodeList {
                 llvm::for_each(collectPieces(loop), verifyTypes);
                 createLanes(state, loop, depth, LoopKind::Vector, width,
                             wrapStatements);
                 addRemark(state, collectPieces(loop), "Vectorized",
                           std::format("vectorised loop {} by {}",
                                       getSourceName(name), width));
                 return {loop};
               });
}
