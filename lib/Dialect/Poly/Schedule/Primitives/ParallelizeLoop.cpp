//===- ParallelizeLoop.cpp - Run a loop on threads ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The iterations of `loop` run on different threads, where it runs at least
// `threshold` ops. It is legal if the loop carries no dependence.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyParallelizeLoop(ScheduleState &state,
                                const ScheduleStep &step) {
  std::string name = step.getString("loop");
  rewriteLoops(
      state, step, name, [&](NodeRef loop, unsigned depth) -> NodeList {
        requireSerial(*loop);
        loop.edit().kind = LoopKind::Parallel;
        loop.edit().sourceLevel.reset();
        loop.edit().extent = 0;
        loop.edit().threshold =
            step.getInteger("threshold", 0, thresholdLimit, 0);
        verifyLoopKind(state, loop, depth);
        addRemark(state, collectPieces(loop), "Parallelized",
                  "parallelised loop " + getSourceName(name) +
                      (loop->threshold ? " where there is enough work" : ""));
        return {loop};
      });
}
