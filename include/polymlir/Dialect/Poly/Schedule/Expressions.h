//===- Expressions.h - Affine expressions in a trace ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A trace writes a schedule dimension as isl does, but with the source's names
// for the iterators: "floor((2t + i)/32)". Only the text between the brackets
// is stored, and each name is looked up before isl sees it.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_EXPRESSIONS_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_EXPRESSIONS_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleTrace.h"
#include "polymlir/Isl/Algebra.h"

namespace polymlir::poly {

/// `row` as text, with `names` for the dimensions of its domain.
std::string printExpression(const isl::aff &row,
                            llvm::ArrayRef<std::string> names);

/// The reverse, for a function on `space`. Throws `LegalityError`.
isl::aff parseExpression(llvm::StringRef text, const isl::space &space,
                         llvm::ArrayRef<std::string> names);

/// A subset of `space`, from a condition such as "j < i" or a whole isl set.
/// Throws `LegalityError`.
isl::set parseCondition(llvm::StringRef text, const isl::space &space,
                        llvm::ArrayRef<std::string> names);

/// The iterator that a loop along `row` is named after: the innermost that is
/// outside the floors of `row`, or else the innermost in them.
std::optional<unsigned> findNamingDim(const isl::aff &row);

/// `loop0`, `loop1` and so on: the names for the values of `depth` loops.
llvm::SmallVector<std::string> getOuterLoopNames(unsigned depth);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_EXPRESSIONS_H
