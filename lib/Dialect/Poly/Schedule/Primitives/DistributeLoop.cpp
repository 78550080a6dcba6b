//===- DistributeLoop.cpp - Loop distribution -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives each statement and each loop in the body of `loop` its own copy of it:
//
//   for i: { S0(i); for k: S1(i, k) }  ->  for i: S0(i)
//                                          for i: for k: S1(i, k)
//
// It is legal if nothing depends on an earlier iteration of what follows it.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyDistributeLoop(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop");
  rewriteLoops(state, step, name, [&](NodeRef loop, unsigned depth) {
    expandSourceLoops(loop.edit().body);
    NodeList loops;
    for (const NodeRef &child : loop->body)
      loops.push_back(cloneLoop(*loop, {child}));
    verifyNodes(state, loops, depth);
    if (loops.size() > 1)
      addRemark(state, collectPieces(loops), "Distributed",
                "distributed loop " + name);
    return loops;
  });
}
