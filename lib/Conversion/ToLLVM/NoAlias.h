//===- NoAlias.h - Carry llvm.noalias through the lowering ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_TOLLVM_NOALIAS_H
#define POLYMLIR_CONVERSION_TOLLVM_NOALIAS_H

#include "mlir/IR/BuiltinOps.h"

namespace polymlir {

/// The memref arguments of a module's functions that carry `llvm.noalias`.
/// Upstream drops the attribute when it unpacks a memref into its fields.
class NoAliasArguments {
public:
  /// Reads a module that is not yet converted.
  explicit NoAliasArguments(mlir::ModuleOp module);

  /// Marks the data pointers in the converted module. OpenMP regions become
  /// functions of their own, so their accesses get alias scopes instead.
  void restore(mlir::ModuleOp module) const;

private:
  /// For each function, the positions of the pointers after unpacking.
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<unsigned>> pointers;
};

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_TOLLVM_NOALIAS_H
