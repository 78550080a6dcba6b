//===- Registration.cpp - Names for the pipelines -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/ToLLVM/ToLLVM.h"
#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void polymlir::registerPasses() {
  registerOptimizePasses();
  registerPass(createExpandForLLVMPass);
  registerPass(createConvertToLLVMPass);
  PassPipelineRegistration<OptimizeOptions>(
      "polymlir-optimize", "Optimise loop nests with the polyhedral model",
      buildOptimizePipeline);
  PassPipelineRegistration<OptimizeOptions>(
      "polymlir-raise", "Run the optimiser's passes up to scheduling",
      buildRaisePipeline);
  PassPipelineRegistration<>(
      "polymlir-lower-to-llvm",
      "Lower to the LLVM dialect, with no call to a runtime library",
      buildLowerToLLVMPipeline);
}
