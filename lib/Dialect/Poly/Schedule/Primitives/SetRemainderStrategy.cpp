//===- SetRemainderStrategy.cpp - Choose how partial tiles run ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sets the `remainder` of the unrolled or vector loop `loop` to `strategy`,
// which `poly.loop` documents. The order does not change, so it is always
// legal.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The loops around the statements of `loop`, which is under `nodes`, that are
/// neither unrolled nor vectorised.
static size_t countSerialLoops(ArrayRef<NodeRef> nodes, const NodeRef &loop) {
  std::string name = collectPieces(loop).front().name;
  size_t count = 0;
  forEachStatementNode(nodes, [&](const TreeNode &node,
                                  ArrayRef<const TreeNode *> loops) {
    if (node.graph.pieces.front().name == name)
      count = loops.take_until(std::mem_fn(&TreeNode::isUnrolledOrVectorized))
                  .size();
  });
  return count;
}

void poly::applySetRemainderStrategy(ScheduleState &state,
                                     const ScheduleStep &step) {
  std::string name = step.getString("strategy");
  std::optional<RemainderStrategy> strategy = symbolizeRemainderStrategy(name);
  if (!strategy)
    throw LegalityError{std::format(
        "the strategy must be peel, mask, scalar or columns, not '{}'", name)};
  const NodeList before = state.nodes;
  rewriteLoops(
      state, step, step.getString("loop"),
      [&](NodeRef loop, unsigned depth) -> NodeList {
        if (!loop->isUnrolledOrVectorized())
          throw LegalityError{std::format(
              "loop {} is neither unrolled nor a vector loop", loop->name)};
        if (loop->kind == LoopKind::Vector &&
            strategy != RemainderStrategy::Mask &&
            strategy != RemainderStrategy::Scalar)
          throw LegalityError{
              "the strategy of a vector loop must be mask or scalar"};
        if (loop->kind == LoopKind::Unroll &&
            depth > countSerialLoops(before, loop))
          throw LegalityError{std::format(
              "loop {} is not the outermost unrolled loop of its tile",
              loop->name)};
        loop.edit().remainder = *strategy;
        return {loop};
      });
}
