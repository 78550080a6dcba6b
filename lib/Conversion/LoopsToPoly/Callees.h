//===- Callees.h - What a called function does ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_CALLEES_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_CALLEES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace polymlir::raising {

/// The function that `call` is sure to run, or null. Only those within
/// `symbolScope` are found, since another thread may be changing the rest.
mlir::func::FuncOp calleeOf(mlir::func::CallOp call,
                            mlir::Operation *symbolScope);

/// Whether `callee` has one block, and no loop or op that is to be skipped.
bool canInline(mlir::func::FuncOp callee);

/// Whether `callee` touches no memory: it is declared `llvm.readnone`, or its
/// body shows that, through at most `depth` further calls.
bool hasNoEffect(mlir::func::FuncOp callee, mlir::Operation *symbolScope,
                 unsigned depth);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_CALLEES_H
