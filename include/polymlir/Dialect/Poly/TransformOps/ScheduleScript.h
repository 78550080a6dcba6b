//===- ScheduleScript.h - Traces as transform-dialect text ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   module attributes {polymlir.schedule_version = 1,
//   transform.with_named_sequence} {
//     transform.named_sequence @__transform_main(%root: !transform.any_op
//     {transform.readonly}) {
//       transform.poly.tile_band %root {loops = ["i", "j"], sizes = [64, 64]} :
//       !transform.any_op transform.yield
//     }
//   }
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_TRANSFORMOPS_SCHEDULESCRIPT_H
#define POLYMLIR_DIALECT_POLY_TRANSFORMOPS_SCHEDULESCRIPT_H

#include "polymlir/Dialect/Poly/Schedule/RegionSchedules.h"

namespace polymlir::poly {

/// Marks a script that was saved after `--poly-collapse-loops`. Any other names
/// the source's loops, so that pass must not run before it.
constexpr llvm::StringLiteral collapsedAttrName = "polymlir.collapsed_loops";

/// Adds the `transform.poly.*` ops to the transform dialect.
void registerTransformOps(mlir::DialectRegistry &registry);

/// Applies the script `text` to the regions under `root`, and reports each
/// problem at its position in `fileName`. The script may hold
/// `transform.poly.*` ops only.
mlir::LogicalResult applyScript(llvm::StringRef text, llvm::StringRef fileName,
                                mlir::Operation *root,
                                RegionSchedules &schedules);

/// A script that applies each trace to its region.
std::string
printScript(llvm::ArrayRef<std::pair<RegionSelector, ScheduleTrace>> traces,
            llvm::StringRef cpu, bool isCollapsed);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_TRANSFORMOPS_SCHEDULESCRIPT_H
