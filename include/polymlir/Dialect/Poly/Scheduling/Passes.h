//===- Passes.h - The scheduler ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_H
#define POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_H

#include "polymlir/Target/Machine.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace polymlir::poly {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "polymlir/Dialect/Poly/Scheduling/Passes.h.inc"

/// The machine that code in `op` is for. Its architecture is that of the
/// module's `llvm.target_triple`, or else the host's. Reports an unknown one.
mlir::FailureOr<Machine> getMachine(mlir::Operation *op, llvm::StringRef cpu);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_H
