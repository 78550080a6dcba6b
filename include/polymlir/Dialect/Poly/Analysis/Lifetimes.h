//===- Lifetimes.h - How long values stay in an array -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_LIFETIMES_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_LIFETIMES_H

#include "polymlir/Dialect/Poly/Analysis/Dataflow.h"

namespace polymlir::poly {

/// Whether `array` has exactly one element.
bool isScalar(const Array &array);

/// Whether anything may read `array` after the region.
bool isReadAfter(const Scop &scop, const Array &array);

/// Whether `array` is a local, or an allocation that only the region uses.
bool isPrivate(const Scop &scop, const Array &array);

/// Writes and reads of one array that values connect. A web can move to other
/// storage without the rest of the array's accesses.
struct Web {
  /// In the order of the text.
  llvm::SmallVector<const Access *> accesses;
  /// No value passes between two iterations of this many outermost loops,
  /// which are around every access.
  unsigned depth = 0;
  /// Whether it reads what the array held on entry.
  bool isLiveIn = false;
  /// { Writer[] -> Element[] }: the values that are needed after the region.
  llvm::SmallVector<Source, 2> liveOut;

  const Array &array() const { return *accesses.front()->array; }
  bool contains(const Access &access) const {
    return llvm::is_contained(accesses, &access);
  }
  auto writes() const {
    return llvm::make_filter_range(
        accesses, [](const Access *access) { return access->isWrite(); });
  }
};

std::vector<Web> findWebs(const Scop &scop, Dataflow &dataflow,
                          const Array &array);

/// The statements that write a scalar whose value nothing needs.
llvm::SmallVector<const Statement *> findDeadStatements(const Scop &scop,
                                                        Dataflow &dataflow);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_LIFETIMES_H
