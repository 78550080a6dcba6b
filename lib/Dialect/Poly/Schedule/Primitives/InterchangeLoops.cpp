//===- InterchangeLoops.cpp - Loop interchange ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts `loops` in the given order, outermost first. Other loops keep their
// depth.
//
//   for i: for j: S(i, j)  ->  for j: for i: S(i, j)
//
// Statements that are not in all of `loops` are distributed first. It is legal
// if no dependence then runs backwards.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyInterchangeLoops(ScheduleState &state,
                                 const ScheduleStep &step) {
  Strings names = step.getStrings("loops");
  rewriteBands(state, step, names, [&](Band &band) {
    SmallVector<unsigned> levels = llvm::map_to_vector(
        names, [&](StringRef name) { return band.findLevel(name); });
    SmallVector<unsigned> sortedLevels = levels;
    llvm::sort(sortedLevels);
    std::vector<TreeNode> loops = band.loops;
    for (auto [level, target] : llvm::zip_equal(levels, sortedLevels))
      band.loops[target] = loops[level];
    // The innermost loop is inside the others however the search plans it.
    for (TreeNode &loop : MutableArrayRef(band.loops).drop_back())
      loop.sourceLevel.reset();
    band.editRows([&](SmallVector<isl::aff> &rows) {
      SmallVector<isl::aff> before = rows;
      for (auto [level, target] : llvm::zip_equal(levels, sortedLevels))
        rows[band.depth + target] = before[band.depth + level];
    });
    addRemark(state, collectPieces(band.body), "Interchanged",
              "interchanged " + describeLoops(names));
  });
}
