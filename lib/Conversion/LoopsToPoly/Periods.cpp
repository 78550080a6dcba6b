//===- Periods.cpp - Quotients with few values ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Periods.h"

using namespace polymlir;

constexpr unsigned caseLimit = 3;
/// Quotients further from zero are not looked for.
constexpr int64_t quotientLimit = 3;
constexpr int64_t small = 1 << 10, large = 1 << 20, veryLarge = 1 << 28;

std::optional<isl::pw_aff> raising::quotientByCases(const isl::pw_aff &dividend,
                                                    const isl::pw_aff &divisor,
                                                    bool truncates,
                                                    const isl::set &points) {
  auto number = [&](int64_t value) {
    return isl::pw_aff(constant(points.get_space(), value));
  };
  // { the quotient is in [least, most] }
  auto between = [&](int64_t least, int64_t most) {
    auto multiple = [&](int64_t factor) { return divisor.mul(number(factor)); };
    return (truncates && least <= 0 ? dividend.gt_set(multiple(least - 1))
                                    : dividend.ge_set(multiple(least)))
        .intersect(truncates && most < 0 ? dividend.le_set(multiple(most))
                                         : dividend.lt_set(multiple(most + 1)));
  };
  if (!holds(points.is_subset(between(-quotientLimit, quotientLimit))))
    return std::nullopt;
  std::optional<isl::pw_aff> quotient;
  unsigned cases = 0;
  for (int64_t value : llvm::seq_inclusive(-quotientLimit, quotientLimit)) {
    isl::set where = between(value, value);
    if (isEmpty(where.intersect(points)))
      continue;
    if (++cases > caseLimit)
      return std::nullopt;
    isl::pw_aff piece = number(value).intersect_domain(where);
    quotient = quotient ? quotient->union_add(piece) : piece;
  }
  return quotient;
}

std::optional<isl::set> raising::whereTypical(const isl::pw_aff &dividend,
                                              const isl::pw_aff &period,
                                              isl::set points) {
  points = points.intersect(period.ge_set(constant(points.get_space(), large)));
  isl::space space = points.get_space();
  for (unsigned position :
       llvm::seq(getSizeOrThrow(space.dim(isl::dim::param)))) {
    isl::id name = space.get_dim_id(isl::dim::param, position);
    if (holds(isl_pw_aff_involves_param_id(period.get(), name.get())))
      continue;
    isl::aff other = space.param_aff_on_domain(name);
    points = points.intersect(other.le_set(constant(space, small)))
                 .intersect(other.ge_set(constant(space, -small)));
  }
  // { [the difference of two dividends, for the same parameters] }
  isl::set values = points.apply(dividend.as_map());
  isl::set spread = isl::map::from_domain_and_range(values, values).deltas();
  if (computeMaximum(spread, variable(spread.get_space(), 0)) < veryLarge)
    return std::nullopt;
  return points;
}
