//===- Transpose.h - A square of vectors, transposed ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_TRANSPOSE_H
#define POLYMLIR_CONVERSION_TRANSPOSE_H

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace polymlir {

/// Transposes n vectors of n lanes, for a power of two n, with n log n
/// shuffles. Each round swaps the off-diagonal blocks of one size.
inline llvm::SmallVector<mlir::Value>
buildTranspose(mlir::OpBuilder &builder, mlir::Location loc,
               llvm::SmallVector<mlir::Value> rows) {
  int64_t width = rows.size();
  for (int64_t block = width / 2; block > 0; block /= 2) {
    llvm::SmallVector<int64_t> upper, lower;
    for (int64_t lane : llvm::seq(width)) {
      upper.push_back(lane & block ? width + lane - block : lane);
      lower.push_back(upper.back() + block);
    }
    for (int64_t row : llvm::seq(width)) {
      if (row & block)
        continue;
      mlir::Value first = rows[row], second = rows[row + block];
      rows[row] =
          mlir::vector::ShuffleOp::create(builder, loc, first, second, upper);
      rows[row + block] =
          mlir::vector::ShuffleOp::create(builder, loc, first, second, lower);
    }
  }
  return rows;
}

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_TRANSPOSE_H
