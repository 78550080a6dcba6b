//===- Plugin.cpp - polymlir's dialect and passes for mlir-opt ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Polymlir", POLYMLIR_VERSION,
          [](mlir::DialectRegistry *registry) {
            polymlir::registerPolyDialect(*registry);
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Polymlir", POLYMLIR_VERSION,
          polymlir::registerPasses};
}
