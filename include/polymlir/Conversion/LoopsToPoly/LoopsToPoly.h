//===- LoopsToPoly.h - Raising ----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_LOOPSTOPOLY_LOOPSTOPOLY_H
#define POLYMLIR_CONVERSION_LOOPSTOPOLY_LOOPSTOPOLY_H

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Pass/Pass.h"

namespace polymlir {

/// A new model of the original loops of `scop`, in a `poly.scop` that is in no
/// block and has no original loops itself. Null if they cannot be raised.
mlir::OwningOpRef<poly::ScopOp>
raiseOriginal(poly::ScopOp scop, mlir::Operation *symbolScope, uint64_t quota);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "polymlir/Conversion/LoopsToPoly/Passes.h.inc"

/// Replaces `scop`, which was declined, by smaller regions: the two halves of
/// its sequence of nests, or the nests inside its only one.
void splitRegion(poly::ScopOp scop, mlir::Operation *symbolScope,
                 const ConvertLoopsToPolyOptions &options);

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_LOOPSTOPOLY_LOOPSTOPOLY_H
