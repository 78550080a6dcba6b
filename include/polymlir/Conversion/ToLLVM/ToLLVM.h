//===- ToLLVM.h - Passes that lower to LLVM ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_TOLLVM_TOLLVM_H
#define POLYMLIR_CONVERSION_TOLLVM_TOLLVM_H

#include "mlir/Pass/Pass.h"

#include <memory>

namespace polymlir {

/// Rewrites the ops that have no LLVM counterpart, or whose upstream lowering
/// calls a runtime library, in terms of simpler ones.
std::unique_ptr<mlir::Pass> createExpandForLLVMPass();

/// Converts an expanded module to the LLVM and OpenMP dialects.
std::unique_ptr<mlir::Pass> createConvertToLLVMPass();

} // namespace polymlir

#endif // POLYMLIR_CONVERSION_TOLLVM_TOLLVM_H
