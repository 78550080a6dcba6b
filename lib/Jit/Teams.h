//===- Teams.h - Parallel regions that can fail -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_TEAMS_H
#define POLYMLIR_LIB_JIT_TEAMS_H

#include "polymlir/Jit/Invocation.h"

namespace polymlir {

/// Returns the replacements for entry points of libomp, whose handle is
/// `runtime`. With `canUnwind`, they let a failure or an interrupt end all the
/// threads of a team; the code must then satisfy `usesOnlyBasicOpenMP`.
SymbolList getTeamSymbols(void *runtime, bool canUnwind);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_TEAMS_H
