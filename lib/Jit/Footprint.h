//===- Footprint.h - Bounds checks from the polyhedral model ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_FOOTPRINT_H
#define POLYMLIR_LIB_JIT_FOOTPRINT_H

#include "CheckBuilder.h"
#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/IR/IRMapping.h"

namespace polymlir {

/// Builds at `b` a condition under which the model of `scop` describes the
/// original loops, and its affine subscripts and preloads are in bounds.
/// `values` maps the values from outside `scop`. Returns null if isl exceeds
/// its quota.
mlir::Value buildFootprintCheck(CheckBuilder &b, poly::ScopOp scop,
                                mlir::IRMapping &values);

/// Returns true if `memref` is a view of higher rank that raising created for a
/// flat array of `scop`.
bool isDelinearizedView(poly::ScopOp scop, mlir::Value memref);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_FOOTPRINT_H
