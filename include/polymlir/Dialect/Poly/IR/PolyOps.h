//===- PolyOps.h - The poly dialect -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_IR_POLYOPS_H
#define POLYMLIR_DIALECT_POLY_IR_POLYOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "polymlir/Dialect/Poly/IR/PolyDialect.h.inc"
#include "polymlir/Dialect/Poly/IR/PolyEnums.h.inc"
#include "polymlir/Dialect/Poly/IR/PolyInterfaces.h.inc"

#define GET_OP_CLASSES
#include "polymlir/Dialect/Poly/IR/PolyOps.h.inc"

namespace polymlir::poly {

/// The model assumes that no parameter's magnitude reaches this.
constexpr int64_t parameterLimit = int64_t(1) << 36;

/// The most copies of a statement that `unroll` loops may make.
constexpr int64_t unrollLimit = 4096;

/// The largest `threshold` of a loop, whose square must not overflow.
constexpr int64_t thresholdLimit = int64_t(1) << 28;

/// The attribute that keeps the optimiser out of a loop or a function.
constexpr llvm::StringLiteral skipAttrName = "polymlir.skip";

/// The share of `quota` that the size of `scop` justifies: (8 + n) / 32 of it
/// for n leaves, and at most all. A small region that needs more has sets whose
/// cost explodes.
uint64_t scaleQuota(ScopOp scop, uint64_t quota);

/// Whether a user has stated some loop of the schedule of `scop`.
bool hasStatedLoop(ScopOp scop);

/// Replaces `scop` by its original loops.
void replaceByOriginal(ScopOp scop);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_IR_POLYOPS_H
