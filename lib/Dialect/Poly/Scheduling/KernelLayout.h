//===- KernelLayout.h - The loops around a register tile --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_KERNELLAYOUT_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_KERNELLAYOUT_H

#include "Planner.h"

namespace polymlir::poly {

/// One loop to build, or one packing.
struct KernelLoop {
  unsigned loop;
  /// The loop counts floor(iterator / divisor), modulo `extent` if it is
  /// unrolled or vectorised.
  int64_t divisor = 1;
  LoopKind kind = LoopKind::Serial;
  int64_t extent = 0;
  bool mayThread = false;
  /// If set, this is not a loop: it packs the operands that are invariant in
  /// the loops in `reused`.
  bool packs = false;
  llvm::SmallVector<unsigned> reused = {};
};

/// Returns the loops and packings that run `nest` with `tile`, outermost first.
llvm::SmallVector<KernelLoop> layOutKernel(const Nest &nest,
                                           const RegisterTile &tile,
                                           const PlanOptions &options);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_KERNELLAYOUT_H
