//===- Evaluation.h - Affine expressions as ops -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EVALUATION_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EVALUATION_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

namespace polymlir::poly {

/// Builds the `index` value of a function of the region's parameters and of
/// `counters`.
mlir::Value evaluate(mlir::ImplicitLocOpBuilder &builder, const isl::aff &row,
                     const Scop &scop, mlir::ValueRange counters = {});

/// A builder at the place where all the declarations have been made.
mlir::ImplicitLocOpBuilder builderAfterDeclarations(ScopOp scop);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EVALUATION_H
