//===- Check.h - Proves a model right ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_CHECK_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_CHECK_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "mlir/IR/IRMapping.h"

namespace polymlir::poly {

/// Why a model is not accepted.
struct Objection {
  mlir::Operation *op;
  std::string text;
  /// False if the proof gave up, and the model may still be right.
  bool isCertain = true;
};

/// Checks that each instance runs once, at a time of its own, and that the
/// loops are what their kinds say. Throws `IslFailure`.
std::optional<Objection> checkSchedule(const Scop &scop);

/// Checks that `scop`, whose schedule passes `checkSchedule`, leaves the same
/// values as `reference`. `outside` takes each value from outside `scop` to
/// the one that `reference` has for it. Throws `IslFailure`.
std::optional<Objection> checkValues(const Scop &reference, const Scop &scop,
                                     const mlir::IRMapping &outside);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_CHECK_H
