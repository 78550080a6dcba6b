//===- Extrema.h - Selects that are a min or a max --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_EXTREMA_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_EXTREMA_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace polymlir::poly {

/// The name of the op that `a <predicate> b ? a : b` is, or an empty string.
llvm::StringRef extremumFor(mlir::arith::CmpIPredicate predicate);

/// The same for `select`, if it chooses between the integers that it compares.
llvm::StringRef extremumFor(mlir::arith::SelectOp select);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_EXTREMA_H
