//===- Passes.h - From the model to loops -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_POLYTOSCF_PASSES_H
#define POLYMLIR_CONVERSION_POLYTOSCF_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace polymlir::poly {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "polymlir/Conversion/PolyToSCF/Passes.h.inc"

} // namespace polymlir::poly

#endif // POLYMLIR_CONVERSION_POLYTOSCF_PASSES_H
