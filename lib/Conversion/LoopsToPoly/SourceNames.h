//===- SourceNames.h - Name loops and arrays after the source ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_SOURCENAMES_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_SOURCENAMES_H

#include "mlir/IR/Operation.h"

namespace polymlir::raising {

/// Gives each `poly.loop` and `poly.array` under `root` that has no name the
/// one that it has in the source, where its location tells: a `NameLoc`, or a
/// position in an MLIR file.
void assignSourceNames(mlir::Operation *root);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_SOURCENAMES_H
