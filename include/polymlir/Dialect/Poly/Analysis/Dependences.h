//===- Dependences.h - Which instances must keep order ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_DEPENDENCES_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_DEPENDENCES_H

#include "polymlir/Dialect/Poly/IR/Scop.h"

namespace polymlir::poly {

/// { Earlier[] -> Later[] }: the pairs of instances of two leaves that run in
/// that order. `firstIsAbove` says whether `first` stands before `second`.
isl::map runsBefore(const LeafWithLoops &first, const LeafWithLoops &second,
                    bool firstIsAbove);

/// The same for all the leaves of two statements. It holds pairs that are
/// outside the domains too.
isl::map runsBefore(llvm::ArrayRef<LeafWithLoops> runs, const Statement &first,
                    const Statement &second);

/// A statement `x = x op e`, for an `op` whose order does not matter.
struct Reduction {
  enum class Kind : uint8_t {
    Add,
    Mul,
    And,
    Or,
    Xor,
    MinSigned,
    MaxSigned,
    MinUnsigned,
    MaxUnsigned,
    Minimum,
    Maximum,
    /// `e > x ? e : x` and `e < x ? e : x`, for an `e` that is never -0.0.
    /// These ignore a NaN in `e` and keep one in `x`, and equal values have
    /// equal bits.
    Greater,
    Less
  };
  Kind kind;
  /// The read of `x`.
  const Access *accumulator;
};

/// Whether `read` surely reads the element that its statement writes.
bool isAccumulator(const Access &read);

/// Whether `read` reads what its statement wrote one step of its last counter
/// before.
bool followsWrite(const Access &read);

/// Float sums and products count only where their ops allow reassociation.
std::optional<Reduction> matchReduction(const Statement &statement);

/// Whether `statement` sums, in 32 bits, products of values that fit in 16.
/// CPUs multiply those and add them in pairs in one instruction.
bool sumsNarrowProducts(const Statement &statement);

/// Instances that touch one element, at least one of them to write it.
struct Dependence {
  const Statement *source;
  const Statement *sink;
  const Array *array;
  /// { Source[] -> Sink[] }: every such pair, not only the nearest.
  isl::map relation;
  /// Both are updates by the same kind of reduction. They may swap, but not
  /// run at the same time.
  bool commutes;
};

/// The dependences under the region's current schedule.
std::vector<Dependence> computeDependences(const Scop &scop);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_DEPENDENCES_H
