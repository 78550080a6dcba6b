//===- ForwardOperands.h - Forwarding as a step of other passes -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_FORWARDOPERANDS_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_FORWARDOPERANDS_H

#include "ScopEditor.h"

namespace polymlir::poly {

/// Does what `--poly-forward-operands` does.
void forwardOperands(ScopEditor &editor);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_FORWARDOPERANDS_H
