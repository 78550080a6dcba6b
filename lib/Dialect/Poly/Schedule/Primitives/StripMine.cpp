//===- StripMine.cpp - Strip-mining ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cuts `loop` into tiles of `size` iterations, the first of which starts at
// `origin`. The order does not change, so it is always legal.
//
//   for i: S  ->  for i.outer: for i.inner: S
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyStripMine(ScheduleState &state, const ScheduleStep &step) {
  int64_t size = step.getInteger("size", 1, stepArgumentLimit);
  int64_t origin =
      step.getInteger("origin", -stepArgumentLimit, stepArgumentLimit, 0);
  rewriteBands(state, step, step.getString("loop"),
               [&](Band &band) { band.stripMine(state, 0, 0, size, origin); });
}
