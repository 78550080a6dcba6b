//===- PreferVectorWidth.cpp - Limit the vectors that LLVM chooses --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sets the widest vectors that LLVM uses for the scalar loops of the function.
// On some CPUs, wider ones lower the clock. It changes no order, so is always
// legal.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyPreferVectorWidth(ScheduleState &state,
                                  const ScheduleStep &step) {
  state.preferredVectorBits = step.getInteger("bits", 128, 512);
  if (!llvm::isPowerOf2_64(state.preferredVectorBits))
    throw LegalityError{"the argument 'bits' must be 128, 256 or 512"};
}
