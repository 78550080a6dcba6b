//===- Widen.h - Vectorise the ops of a statement ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_WIDEN_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_WIDEN_H

#include "IndexBuilder.h"

#include "mlir/IR/IRMapping.h"

namespace polymlir::poly {

/// Clones `op`, on vectors if `values` maps any operand to one. The clone
/// cannot trap where `predicate` is false.
void buildWidened(IndexBuilder &b, mlir::Operation &op,
                  const Predicate &predicate, mlir::IRMapping &values);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_WIDEN_H
