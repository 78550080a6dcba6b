//===- Expansion.h - Storage for each iteration -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EXPANSION_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EXPANSION_H

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"

namespace polymlir::poly {

/// Makes `web` independent of what is read after the region: a new statement,
/// whose read joins the web, copies its last values into the array. Fails if
/// an iteration that may give a last value does not surely write one.
bool addCopyOut(ScopEditor &editor, Web &web);

/// Moves `web`, which is neither live in nor live out, to a new local. Its
/// subscripts are the counters of `loops`, then those of the array unless that
/// is a scalar.
void expandWeb(ScopEditor &editor, const Web &web,
               llvm::ArrayRef<unsigned> loops);

/// Turns the allocations that only the region uses into locals, and returns
/// their number.
unsigned adoptAllocations(ScopEditor &editor);

/// Expands the arrays whose reuse is all that orders the iterations of a loop,
/// and returns the number of webs.
unsigned expandReusedArrays(ScopEditor &editor);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_EXPANSION_H
