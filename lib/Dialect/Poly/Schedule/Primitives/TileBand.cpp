//===- TileBand.cpp - Loop tiling -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Strip-mines each of `loops` by its size, and moves the loops of tiles, in the
// order that they had, outside the outermost one:
//
//   for i: for j: S  ->  for i.outer: for j.outer: for i.inner: for j.inner: S
//
// Statements that are not in all of `loops` are distributed first. It is legal
// if no dependence then runs backwards, as is so for a permutable band.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyTileBand(ScheduleState &state, const ScheduleStep &step) {
  Strings names = step.getStrings("loops");
  Integers sizes = step.getIntegers("sizes");
  if (names.size() != sizes.size())
    throw LegalityError{
        "the arguments 'loops' and 'sizes' must be lists of one length"};
  for (auto [name, size] : llvm::zip_equal(names, sizes))
    if (size < 1 || size > stepArgumentLimit)
      throw LegalityError{std::format(
          "the tile size of loop {} must be between 1 and {}, not {}", name,
          stepArgumentLimit, size)};
  rewriteBands(state, step, names, [&](Band &band) {
    for (unsigned level = 0, tileCount = 0; level < band.loops.size();
         ++level) {
      auto found = llvm::find(names, band.loops[level].name);
      if (level < tileCount || found == names.end())
        continue;
      band.stripMine(state, level++, tileCount++, sizes[found - names.begin()],
                     0);
    }
  });
}
