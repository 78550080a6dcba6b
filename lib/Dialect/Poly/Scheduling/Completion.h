//===- Completion.h - Complete a partial schedule ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_COMPLETION_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_COMPLETION_H

#include "Planner.h"

namespace polymlir::poly {

/// Plans all that `trace`, which led to `state`, leaves open, and updates both.
/// What the trace stated is kept. Throws `IslFailure`, with both unchanged.
void completeSchedule(ScheduleState &state, ScheduleTrace &trace,
                      const PlanOptions &options, bool usesBands);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_COMPLETION_H
