//===- UnrollAndJam.cpp - Unroll-and-jam ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Strip-mines `loop` by `factor`, and unrolls the iterations of a strip in each
// innermost body:
//
//   for i: for k: S(i, k)  ->  for i by 2: for k: { S(i, k); S(i + 1, k) }
//
// It is legal if no dependence then runs backwards.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static bool isStraightLine(const NodeRef &node) {
  return !node->isLoop() || node->isUnrolledOrVectorized();
}

/// Wraps each stretch of straight-line code under `nodes`, which are inside
/// `depth` loops, in a loop of `lanes`.
static void jamInto(NodeList &nodes, unsigned depth, const Lanes &lanes) {
  NodeList result;
  for (ArrayRef<NodeRef> rest = nodes; !rest.empty();) {
    if (!isStraightLine(rest.front())) {
      NodeRef &loop = result.emplace_back(rest.consume_front());
      jamInto(loop.edit().body, depth + 1, lanes);
      continue;
    }
    ArrayRef<NodeRef> body = rest.take_while(isStraightLine);
    result.push_back(lanes.wrap(body.vec(), depth));
    rest = rest.drop_front(body.size());
  }
  nodes = std::move(result);
}

void poly::applyUnrollAndJam(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop");
  int64_t factor = step.getInteger("factor", 1, unrollLimit);
  rewriteLoops(
      state, step, name, [&](NodeRef loop, unsigned depth) -> NodeList {
        createLanes(state, loop, depth, LoopKind::Unroll, factor, jamInto);
        return {loop};
      });
}
