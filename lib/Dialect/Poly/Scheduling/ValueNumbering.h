//===- ValueNumbering.h - Work shared after unroll-and-jam ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_VALUENUMBERING_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_VALUENUMBERING_H

#include "Subproblem.h"

namespace polymlir::poly {

/// The distinct loads and ops in straight-line code that depend on one loop.
struct Work {
  double loads = 0, ops = 0;
};

/// Counts the work in the body of `graph` after `loop` is unrolled and jammed
/// by `copies`. Equal values are counted once.
Work countDistinctWork(const Subproblem &graph, unsigned loop, int64_t copies);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_VALUENUMBERING_H
