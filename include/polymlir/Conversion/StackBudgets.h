//===- StackBudgets.h - How much a stack frame may grow ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_STACKBUDGETS_H
#define POLYMLIR_CONVERSION_STACKBUDGETS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseMap.h"

namespace polymlir {

/// The bytes that a pass may add to the frame of each function, so that a
/// program that fits its stack still does afterwards. A recursive function has
/// none, because its frames multiply.
class StackBudgets {
public:
  explicit StackBudgets(mlir::ModuleOp module);

  /// The budget of the function around `op`, for the caller to subtract from.
  int64_t &getRemainingBytes(mlir::Operation *op);

private:
  llvm::DenseMap<mlir::Operation *, int64_t> remainingBytes;
};

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_STACKBUDGETS_H
