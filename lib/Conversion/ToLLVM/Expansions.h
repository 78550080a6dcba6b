//===- Expansions.h - Rewrites that precede the conversion ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_TOLLVM_EXPANSIONS_H
#define POLYMLIR_CONVERSION_TOLLVM_EXPANSIONS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace polymlir {

/// Computes on bf16 in f32, and rounds with integer operations.
void populateBFloat16Expansion(mlir::RewritePatternSet &patterns);

/// If `module` uses bf16, defines the rounding functions that LLVM's back ends
/// may call and that libgcc 12 lacks.
void defineBFloat16Rounding(mlir::ModuleOp module);

/// Rewrites vector ops to the one-dimensional ones that LLVM has.
void populateVectorExpansion(mlir::RewritePatternSet &patterns);

/// Rewrites views to pointer arithmetic, and strided copies to loops.
void populateMemRefExpansion(mlir::RewritePatternSet &patterns);

/// Rewrites each `memref.expand_shape` as a `memref.reinterpret_cast`.
/// Upstream's patterns crash on one that has two dynamic sizes in a group.
void expandShapes(mlir::ModuleOp module);

/// Moves small stack allocations to the start of their function or parallel
/// region, where LLVM can promote them, and keeps loops from growing the stack.
void hoistAllocas(mlir::ModuleOp module);

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_TOLLVM_EXPANSIONS_H
