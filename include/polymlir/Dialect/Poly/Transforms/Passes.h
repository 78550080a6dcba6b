//===- Passes.h - Passes on the poly dialect --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_H
#define POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace polymlir::poly {

/// How far results may differ from those of the unoptimised program.
enum class FloatMode : uint8_t { Strict, Contract, Fast };

/// The values that an `fp` option takes.
inline llvm::cl::ValuesClass floatModeNames() {
  return llvm::cl::values(
      clEnumValN(FloatMode::Strict, "strict", "Keep every bit"),
      clEnumValN(FloatMode::Contract, "contract", "Multiply-add may fuse"),
      clEnumValN(FloatMode::Fast, "fast",
                 "Also reorder sums, and use reciprocals and vector math"));
}

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_H
