//===- Check.h - The dataflow checker as a pass -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_PIPELINES_CHECK_H
#define POLYMLIR_PIPELINES_CHECK_H

#include "mlir/Pass/Pass.h"

namespace polymlir {

/// `--poly-check`: compares each model with its original loops, raised again.
std::unique_ptr<mlir::Pass> createCheckPass();

/// Runs `pass`, which must keep the regions and what is around them, and
/// compares each model with the one before. A difference is an error, and a
/// proof that gives up is a warning.
std::unique_ptr<mlir::Pass> createCheckedPass(std::unique_ptr<mlir::Pass> pass);

} // namespace polymlir

#endif // POLYMLIR_PIPELINES_CHECK_H
