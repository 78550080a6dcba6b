//===- ReverseLoop.cpp - Loop reversal ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs `loop` from its last iteration to its first. It is legal if the loop
// carries no dependence, other than of a reduction that may be reordered.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyReverseLoop(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop");
  rewriteBands(state, step, name, [&](Band &band) {
    band.loops.front().sourceLevel.reset();
    band.editRows([&](SmallVector<isl::aff> &rows) {
      rows[band.depth] = rows[band.depth].neg();
    });
    addRemark(state, collectPieces(band.body), "Reversed",
              "reversed loop " + name);
  });
}
