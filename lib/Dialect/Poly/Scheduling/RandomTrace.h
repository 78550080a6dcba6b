//===- RandomTrace.h - Random legal steps, for the fuzzer -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_RANDOMTRACE_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_RANDOMTRACE_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleState.h"

namespace polymlir::poly {

/// Draws steps with small sizes, and applies those that are legal to `state`
/// and appends them to `trace`. Throws `IslFailure`.
void applyRandomSteps(ScheduleState &state, ScheduleTrace &trace,
                      uint64_t seed);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_RANDOMTRACE_H
