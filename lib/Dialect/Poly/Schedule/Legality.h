//===- Legality.h - Check a schedule against its dependences ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The functions here throw a `LegalityError` that names the array and two
// iterations.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_LEGALITY_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_LEGALITY_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

namespace polymlir::poly {

/// Checks that no dependence of `graph` runs backwards along `dimension`, the
/// loop `name`. Returns the worst direction.
DependenceDirection verifyDimension(const ScheduleState &state,
                                    const DependenceGraph &graph,
                                    const ScheduleDimension &dimension,
                                    llvm::StringRef name);

/// Checks that the pieces of `graph` may run in the order of their `ranks`.
void verifySequence(const ScheduleState &state, const DependenceGraph &graph,
                    llvm::ArrayRef<unsigned> ranks);

/// Checks that the iterations of `loop`, which is inside `depth` others, may
/// run as its kind says.
void verifyLoopKind(const ScheduleState &state, const NodeRef &loop,
                    unsigned depth);

/// Checks all that runs under `nodes`, which are inside `depth` loops.
void verifyNodes(const ScheduleState &state, llvm::ArrayRef<NodeRef> nodes,
                 unsigned depth);

/// Checks that unrolled and vector loops under `nodes` hold only such loops,
/// and do not make too much code.
void verifyLaneStructure(llvm::ArrayRef<NodeRef> nodes);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_LEGALITY_H
