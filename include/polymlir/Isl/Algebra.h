//===- Algebra.h - What isl's C++ interface lacks ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_ISL_ALGEBRA_H
#define POLYMLIR_ISL_ALGEBRA_H

#include "polymlir/Isl/Isl.h"

#include "llvm/ADT/ArrayRef.h"

namespace polymlir {

/// The number of dimensions of a set, or of the results of a function.
unsigned getDimCount(const isl::set &set);
unsigned getDimCount(const isl::multi_aff &function);

/// The functions `x -> x[position]` and `x -> value` on a set space.
isl::aff variable(const isl::space &space, unsigned position);
isl::aff constant(const isl::space &space, int64_t value);

/// Each of `variable(space, position)`, in order.
llvm::SmallVector<isl::aff> buildVariables(const isl::space &space);

/// The function on `space` whose results are `rows`, and the reverse.
isl::multi_aff buildTuple(const isl::space &space,
                          llvm::ArrayRef<isl::aff> rows);
llvm::SmallVector<isl::aff> getRows(const isl::multi_aff &function);

/// floor(row / divisor), and row mod divisor.
isl::aff floorDiv(const isl::aff &row, int64_t divisor);
isl::aff modulo(const isl::aff &row, int64_t divisor);

/// Parts of a quasi-affine expression, each multiplied by its denominator.
int64_t getCoefficient(const isl::aff &row, isl::dim kind, unsigned position);
int64_t getConstant(const isl::aff &row);
int64_t getDenominator(const isl::aff &row);

/// The argument of the `position`th floor in `row`.
isl::aff floorArgument(const isl::aff &row, unsigned position);

/// Whether `row` depends on the variables in [first, first + number).
bool involves(const isl::aff &row, unsigned first, unsigned number = 1);
bool hasFloor(const isl::aff &row);

/// The value of `row`, if it has no variable and no parameter.
std::optional<int64_t> asConstant(const isl::aff &row);

/// Bounds on `row` over `set`, for all values of the parameters.
std::optional<int64_t> computeMinimum(const isl::set &set, const isl::aff &row);
std::optional<int64_t> computeMaximum(const isl::set &set, const isl::aff &row);

/// `expression >= 0`, or `expression == 0`.
struct Constraint {
  isl::aff expression;
  bool isEquality;
};

/// The convex parts of a set. Their existential variables are all floors.
llvm::SmallVector<isl::basic_set> computeDisjuncts(const isl::set &set);
llvm::SmallVector<Constraint> getConstraints(const isl::basic_set &set);

/// Whether `set` has no constraint, as it is written.
bool isUniverse(const isl::set &set);

/// A superset with no existential variable, and so no floor.
isl::set removeExistentials(const isl::set &set);

/// A convex superset with no existential variable.
isl::basic_set computeConvexHull(const isl::set &set);

/// The same set, written without floors where its dimensions make them
/// needless, as the numbers of tiles do.
isl::set withoutFloors(const isl::set &set);

/// The last dimension of a set is `offset` plus a multiple of `step`, which is
/// over 1. `offset` has no floor.
struct Stride {
  isl::aff offset;
  int64_t step;
};
std::optional<Stride> strideOfLast(const isl::set &set);
/// The points at which `constraint` holds.
isl::set setOf(const Constraint &constraint);
/// The first `rank` dimensions of `set`.
isl::set projectOnto(const isl::set &set, unsigned rank);

/// `set` with unconstrained dimensions appended, up to `rank`.
isl::set extendTo(const isl::set &set, unsigned rank);

struct Piece {
  isl::set domain;
  isl::multi_aff function;
};
llvm::SmallVector<Piece> getPieces(const isl::pw_multi_aff &function);

/// One quasi-affine function that agrees with `relation` on its domain.
std::optional<isl::multi_aff> asAffine(const isl::map &relation);

/// The points of a finite set.
llvm::SmallVector<isl::point> collectPoints(const isl::set &set);

/// The piece whose results use the most variables.
const Piece &findMostGeneral(llvm::ArrayRef<Piece> pieces);

/// For each x, { [x] -> [value] } has its values in [origin(x), origin(x) +
/// size).
struct Window {
  isl::aff origin;
  int64_t size;
};
std::optional<Window> computeWindow(const isl::map &values);

/// { x -> y : first(x) = second(y) }, for two tuples of one length.
isl::map whereEqual(const isl::multi_aff &first, const isl::multi_aff &second);

/// { x -> y : first(x) comes before second(y) lexicographically }
isl::map whereLess(const isl::multi_aff &first, const isl::multi_aff &second);

} // namespace polymlir

#endif // POLYMLIR_ISL_ALGEBRA_H
