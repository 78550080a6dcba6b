//===- polymlir-opt.cpp - mlir-opt with polymlir's passes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  polymlir::registerPasses();

  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  polymlir::registerPolyDialect(registry);

  return mlir::asMainReturnCode(mlir::MlirOptMain(
      argc, argv, "polymlir: a polyhedral optimiser for MLIR\n", registry));
}
