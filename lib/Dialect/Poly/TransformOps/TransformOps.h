//===- TransformOps.h - The transform.poly ops ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is one op for each primitive, made from their table. Its attributes are
// the arguments of the step. Ops take loops by name, because a step rebuilds
// the `poly.loop` ops, which would invalidate handles to them.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMOPS_TRANSFORMOPS_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMOPS_TRANSFORMOPS_H

#include "polymlir/Dialect/Poly/Schedule/RegionSchedules.h"

namespace polymlir::poly {

constexpr llvm::StringLiteral transformOpPrefix = "transform.poly.";
constexpr llvm::StringLiteral matchRegionOpName = "transform.poly.match_region";

/// Whether `op` applies a primitive.
bool isStepOp(mlir::Operation *op);

/// The step of such an op, or the selector of a `match_region`. Both have been
/// verified.
ScheduleStep getStep(mlir::Operation *op);
RegionSelector getSelector(mlir::Operation *op);

/// Why the script around `op` cannot be read by this version, if so.
std::optional<std::string> checkFormatVersion(mlir::Operation *op);

constexpr llvm::StringLiteral formatVersionAttrName =
    "polymlir.schedule_version";
constexpr int64_t formatVersion = 1;

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMOPS_TRANSFORMOPS_H
