//===- Model.h - Domains and accesses of a normal form ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_MODEL_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_MODEL_H

#include "Translation.h"

namespace polymlir::raising {

/// The element that a load or a store touches.
struct Element {
  /// { [counters] -> [subscripts] }, with zero in the indirect dimensions.
  isl::pw_multi_aff function;
  llvm::SmallVector<int64_t> indirectDims;
  /// { : `function` is not the original's subscript }
  isl::set invalid;
};

using Elements = llvm::DenseMap<mlir::Operation *, Element>;

/// Finds the scope of each block, and the element of each access that runs.
Elements modelAccesses(const NormalForm &form, Terms &terms,
                       Translation &translation);

/// Refuses a nest whose innermost loops have a better model by themselves.
void refuseOffsetsFromData(const NormalForm &form, const Elements &elements,
                           Terms &terms);

/// Appends the arrays, the statements and the schedule to the model block.
void buildStatements(const NormalForm &form, const Elements &elements,
                     Invariants &invariants, Translation &translation);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_MODEL_H
