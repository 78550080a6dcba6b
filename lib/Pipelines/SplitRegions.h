//===- SplitRegions.h - Retry declined regions in parts ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_PIPELINES_SPLITREGIONS_H
#define POLYMLIR_LIB_PIPELINES_SPLITREGIONS_H

#include "polymlir/Conversion/LoopsToPoly/LoopsToPoly.h"

#include "mlir/Pass/PassManager.h"

namespace polymlir {

/// A pass that splits each `poly.scop` in a module, raises the parts with
/// `options` and runs `partPasses` on the module, until no region is left.
/// `partPasses` may leave only regions that have several loops.
std::unique_ptr<mlir::Pass>
createSplitRegionsPass(const ConvertLoopsToPolyOptions &options,
                       mlir::OpPassManager partPasses);

} // namespace polymlir

#endif // POLYMLIR_LIB_PIPELINES_SPLITREGIONS_H
