//===- Algebra.cpp - What isl's C++ interface lacks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Isl/Algebra.h"

#include "isl/constraint.h"
#include "isl/ilp.h"

#include <isl/stride_info.h>

using namespace polymlir;
using llvm::ArrayRef;
using llvm::SmallVector;

unsigned polymlir::getDimCount(const isl::set &set) {
  return getSizeOrThrow(set.tuple_dim());
}

unsigned polymlir::getDimCount(const isl::multi_aff &function) {
  return getSizeOrThrow(function.size());
}

isl::aff polymlir::variable(const isl::space &space, unsigned position) {
  return isl::aff::var_on_domain(isl::local_space(space), isl::dim::set,
                                 position);
}

isl::aff polymlir::constant(const isl::space &space, int64_t value) {
  return isl::aff(isl::local_space(space),
                  isl::val(checked(space).ctx(), value));
}

SmallVector<isl::aff> polymlir::buildVariables(const isl::space &space) {
  return getRows(isl::multi_aff::identity_on_domain(space));
}

isl::multi_aff polymlir::buildTuple(const isl::space &space,
                                    ArrayRef<isl::aff> rows) {
  isl::multi_aff tuple =
      isl::multi_aff::zero(space.add_unnamed_tuple(rows.size()));
  for (auto [position, row] : llvm::enumerate(rows))
    tuple = tuple.set_at(position, row);
  return checked(tuple);
}

SmallVector<isl::aff> polymlir::getRows(const isl::multi_aff &function) {
  SmallVector<isl::aff> rows;
  for (unsigned position : llvm::seq(getDimCount(function)))
    rows.push_back(function.at(position));
  return rows;
}

isl::aff polymlir::floorDiv(const isl::aff &row, int64_t divisor) {
  return checked(row).scale_down(divisor).floor();
}

isl::aff polymlir::modulo(const isl::aff &row, int64_t divisor) {
  return checked(row).mod(divisor);
}

int64_t polymlir::getCoefficient(const isl::aff &row, isl::dim kind,
                                 unsigned position) {
  isl::val fraction = isl::manage(isl_aff_get_coefficient_val(
      row.get(), static_cast<isl_dim_type>(kind), position));
  return getIntegerOrThrow(fraction.mul(row.get_denominator_val()));
}

int64_t polymlir::getConstant(const isl::aff &row) {
  return getIntegerOrThrow(
      row.get_constant_val().mul(row.get_denominator_val()));
}

int64_t polymlir::getDenominator(const isl::aff &row) {
  return getIntegerOrThrow(row.get_denominator_val());
}

isl::aff polymlir::floorArgument(const isl::aff &row, unsigned position) {
  return checked(isl::manage(isl_aff_get_div(row.get(), position)));
}

bool polymlir::involves(const isl::aff &row, unsigned first, unsigned number) {
  return holds(isl_aff_involves_dims(row.get(), isl_dim_in, first, number));
}

bool polymlir::hasFloor(const isl::aff &row) {
  return holds(isl_aff_involves_locals(row.get()));
}

std::optional<int64_t> polymlir::asConstant(const isl::aff &row) {
  if (!holds(row.is_cst()))
    return std::nullopt;
  return getIntegerOrThrow(row.get_constant_val());
}

static std::optional<int64_t> finite(const isl::val &bound) {
  if (!holds(bound.is_int()))
    return std::nullopt;
  return getIntegerOrThrow(bound);
}

std::optional<int64_t> polymlir::computeMinimum(const isl::set &set,
                                                const isl::aff &row) {
  return finite(set.min_val(row));
}

std::optional<int64_t> polymlir::computeMaximum(const isl::set &set,
                                                const isl::aff &row) {
  return finite(set.max_val(row));
}

template <typename List>
static auto elementsOf(const List &list) {
  SmallVector<decltype(list.at(0))> elements;
  for (unsigned position : llvm::seq(getSizeOrThrow(list.size())))
    elements.push_back(list.at(position));
  return elements;
}

SmallVector<isl::basic_set> polymlir::computeDisjuncts(const isl::set &set) {
  return elementsOf(
      isl::manage(isl_set_compute_divs(set.copy())).get_basic_set_list());
}

SmallVector<Constraint> polymlir::getConstraints(const isl::basic_set &set) {
  SmallVector<Constraint> constraints;
  auto append = [](isl_constraint *constraint, void *list) {
    static_cast<SmallVector<Constraint> *>(list)->push_back(
        {isl::manage(isl_constraint_get_aff(constraint)),
         isl_constraint_is_equality(constraint) == isl_bool_true});
    isl_constraint_free(constraint);
    return isl_stat_ok;
  };
  if (isl_basic_set_foreach_constraint(set.get(), append, &constraints) < 0)
    throw IslFailure();
  return constraints;
}

bool polymlir::isUniverse(const isl::set &set) {
  return holds(isl_set_plain_is_universe(set.get()));
}

isl::set polymlir::removeExistentials(const isl::set &set) {
  return isl::manage(isl_set_remove_divs(set.copy()));
}

isl::basic_set polymlir::computeConvexHull(const isl::set &set) {
  isl::set plain = removeExistentials(set).coalesce();
  return isl::manage(
      isl_basic_set_remove_divs(isl_set_simple_hull(plain.release())));
}

/// A superset of `part` with no floor. Eliminating a floor forgets that it is
/// an integer, so first say how it is bounded by each dimension.
static isl::set projectOutFloors(const isl::basic_set &part) {
  unsigned rank = getDimCount(part);
  isl::set lifted =
      isl::manage(isl_basic_set_flatten(isl_basic_set_lift(part.copy())));
  isl::space space = lifted.get_space();
  unsigned total = getDimCount(lifted);
  for (unsigned floor : llvm::seq(rank, total)) {
    for (unsigned dim : llvm::seq(rank)) {
      isl::aff gap = variable(space, floor).sub(variable(space, dim));
      if (std::optional<int64_t> least = computeMinimum(lifted, gap))
        lifted = lifted.intersect(gap.ge_set(constant(space, *least)));
      if (std::optional<int64_t> most = computeMaximum(lifted, gap))
        lifted = lifted.intersect(gap.le_set(constant(space, *most)));
    }
  }
  return isl::manage(isl_set_reset_space(
      isl_set_remove_dims(lifted.release(), isl_dim_set, rank, total - rank),
      part.get_space().release()));
}

isl::set polymlir::withoutFloors(const isl::set &set) {
  auto isPlain = [](const isl::set &candidate) {
    return !holds(candidate.involves_locals());
  };
  if (isPlain(set))
    return set;
  isl::set result = isl::set::empty(set.get_space());
  for (const isl::basic_set &part : computeDisjuncts(set.detect_equalities())) {
    isl::set shadow = removeExistentials(part);
    if (!isPlain(part) && !holds(shadow.is_subset(part)))
      shadow = projectOutFloors(part);
    result = result.unite(isPlain(part) || holds(shadow.is_subset(part))
                              ? shadow
                              : isl::set(part));
  }
  return result.coalesce();
}

std::optional<Stride> polymlir::strideOfLast(const isl::set &set) {
  isl_stride_info *info =
      isl_set_get_stride_info(set.get(), int(getDimCount(set)) - 1);
  isl::aff offset = isl::manage(isl_stride_info_get_offset(info));
  isl::val step = isl::manage(isl_stride_info_get_stride(info));
  isl_stride_info_free(info);
  if (getIntegerOrThrow(step) < 2 || hasFloor(offset) ||
      getDenominator(offset) != 1)
    return std::nullopt;
  return Stride{offset, getIntegerOrThrow(step)};
}

isl::set polymlir::setOf(const Constraint &constraint) {
  isl::aff zero = constraint.expression.scale(0);
  return constraint.isEquality ? constraint.expression.eq_set(zero)
                               : constraint.expression.ge_set(zero);
}

isl::set polymlir::projectOnto(const isl::set &set, unsigned rank) {
  return set.project_out(isl::dim::set, rank, getDimCount(set) - rank);
}

isl::set polymlir::extendTo(const isl::set &set, unsigned rank) {
  isl::set tuple = holds(set.is_params())
                       ? isl::manage(isl_set_from_params(set.copy()))
                       : set;
  return tuple.add_dims(isl::dim::set, rank - getDimCount(tuple));
}

SmallVector<Piece> polymlir::getPieces(const isl::pw_multi_aff &function) {
  SmallVector<Piece> pieces;
  isl::stat status = function.foreach_piece(
      [&](const isl::set &domain, const isl::multi_aff &piece) {
        pieces.push_back({domain, piece});
        return isl::stat::ok();
      });
  if (status.is_error())
    throw IslFailure();
  return pieces;
}

std::optional<isl::multi_aff> polymlir::asAffine(const isl::map &relation) {
  if (!holds(relation.is_single_valued()))
    return std::nullopt;
  for (const Piece &piece : getPieces(relation.as_pw_multi_aff())) {
    isl::multi_aff function = piece.function.floor();
    if (holds(relation.is_subset(function.as_map())))
      return function;
  }
  return std::nullopt;
}

SmallVector<isl::point> polymlir::collectPoints(const isl::set &set) {
  SmallVector<isl::point> points;
  isl::stat status = set.foreach_point([&](const isl::point &point) {
    points.push_back(point);
    return isl::stat::ok();
  });
  if (status.is_error())
    throw IslFailure();
  return points;
}

const Piece &polymlir::findMostGeneral(ArrayRef<Piece> pieces) {
  if (pieces.empty())
    throw IslFailure();
  auto variablesUsed = [](const Piece &piece) {
    unsigned used = 0;
    for (const isl::aff &row : getRows(piece.function))
      for (unsigned dim : llvm::seq(getDimCount(piece.domain)))
        used += involves(row, dim);
    return used;
  };
  return *llvm::max_element(pieces, [&](const Piece &lhs, const Piece &rhs) {
    return variablesUsed(lhs) < variablesUsed(rhs);
  });
}

constexpr uint64_t hullQuota = 10'000;

std::optional<Window> polymlir::computeWindow(const isl::map &values) {
  // With floors, the hull can take minutes. A superset's window will do.
  isl_ctx *context = checked(values).ctx().get();
  isl::basic_map hull;
  if (holds(isl_set_involves_locals(values.wrap().get())))
    withOwnQuota(context, hullQuota, [&] {
      hull = isl::manage(isl_map_simple_hull(values.copy()));
    });
  if (hull.is_null())
    hull = checked(
        isl::manage(isl_map_simple_hull(isl_map_remove_divs(values.copy()))));
  isl::map convex = checked(
      isl::manage(isl_map_remove_divs(isl_map_from_basic_map(hull.release()))));

  // isl crashes if the quota runs out within this call.
  uint64_t quota = isl_ctx_get_max_operations(context);
  isl_ctx_set_max_operations(context, 0);
  isl::fixed_box box = convex.get_range_simple_fixed_box_hull();
  isl_ctx_set_max_operations(context, quota);
  if (!holds(box.is_valid()))
    return std::nullopt;
  return Window{checked(box.get_offset().at(0)),
                getIntegerOrThrow(box.get_size().at(0))};
}

isl::map polymlir::whereEqual(const isl::multi_aff &first,
                              const isl::multi_aff &second) {
  return first.as_map().apply_range(second.as_map().reverse());
}

isl::map polymlir::whereLess(const isl::multi_aff &first,
                             const isl::multi_aff &second) {
  return isl::manage(
      isl_map_lex_lt_map(first.as_map().release(), second.as_map().release()));
}
