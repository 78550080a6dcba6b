//===- Periods.h - Quotients with few values --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In `a[(i + 1) % n]` the quotient is 0 or 1. Said as cases, the subscript has
// no floor, and is affine even where n is a parameter.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_PERIODS_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_PERIODS_H

#include "polymlir/Isl/Algebra.h"

namespace polymlir::raising {

/// `dividend / divisor` as at most three constant pieces that cover `points`,
/// if there are such. It is undefined wherever the quotient is another, or the
/// divisor is not positive. It rounds down, or to zero if `truncates`.
std::optional<isl::pw_aff> quotientByCases(const isl::pw_aff &dividend,
                                           const isl::pw_aff &divisor,
                                           bool truncates,
                                           const isl::set &points);

/// The part of `points` where `period`, a function of the parameters, is large
/// and the other parameters are small. Gives nothing unless the range of
/// `dividend` grows with the period there, as nothing else relates the two.
std::optional<isl::set> whereTypical(const isl::pw_aff &dividend,
                                     const isl::pw_aff &period,
                                     isl::set points);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_PERIODS_H
