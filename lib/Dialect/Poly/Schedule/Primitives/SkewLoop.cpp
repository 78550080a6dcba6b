//===- SkewLoop.cpp - Loop skewing ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Adds `factor` times the value of the loop `outer` to that of `loop`, so that
// the two may then be interchanged or tiled:
//
//   for t: for i in [0, n): S(t, i)  ->  for t: for i in [t, n + t): S(t, i -
//   t)
//
// It is always legal if `outer` is outside `loop`.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applySkewLoop(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop"), outer = step.getString("outer");
  int64_t factor = step.getInteger("factor", -1024, 1024, 1);
  rewriteBands(state, step, {outer, name}, [&](Band &band) {
    unsigned skewed = band.findLevel(name), added = band.findLevel(outer);
    band.loops[skewed].sourceLevel.reset();
    band.editRows([&](SmallVector<isl::aff> &rows) {
      rows[band.depth + skewed] =
          rows[band.depth + skewed].add(rows[band.depth + added].scale(factor));
    });
    addRemark(state, collectPieces(band.body), "Skewed", "skewed loop " + name);
  });
}
