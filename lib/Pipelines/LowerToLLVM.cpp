//===- LowerToLLVM.cpp - The order of the lowering's passes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/ToLLVM/ToLLVM.h"
#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"

using namespace mlir;

void polymlir::buildLowerToLLVMPipeline(OpPassManager &pm) {
  pm.addPass(createExpandForLLVMPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createConvertToLLVMPass());
}
