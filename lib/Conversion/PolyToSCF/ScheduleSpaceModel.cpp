//===- ScheduleSpaceModel.cpp - Statements in schedule space --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScheduleSpaceModel.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

isl::aff poly::liftTo(const isl::aff &function, const isl::space &space) {
  unsigned from = getSizeOrThrow(isl_aff_dim(function.get(), isl_dim_in));
  unsigned to = getSizeOrThrow(space.dim(isl::dim::set));
  return isl::manage(isl_aff_add_dims(function.copy(), isl_dim_in, to - from));
}

isl::aff poly::withoutLanes(const isl::aff &row, unsigned first,
                            unsigned depth) {
  isl::aff result = row;
  for (unsigned dim : llvm::seq(first, depth))
    result = isl::manage(
        isl_aff_set_coefficient_si(result.release(), isl_dim_in, dim, 0));
  return result;
}

bool poly::isLinearFrom(const ScheduleFunction &function, unsigned first,
                        unsigned depth) {
  return function.size() == 1 &&
         llvm::all_of(getRows(function.front().function), [&](isl::aff row) {
           return getDenominator(row) == 1 &&
                  !involves(withoutLanes(row, first, depth), first,
                            depth - first);
         });
}

SmallVector<int64_t, 4> poly::getStep(const isl::multi_aff &function,
                                      unsigned dim) {
  return llvm::map_to_vector<4>(getRows(function), [&](const isl::aff &row) {
    return getCoefficient(row, isl::dim::in, dim);
  });
}

/// Drops the pieces of `function` that are disjoint from `times`, and
/// simplifies floor divisions under `times`.
static ScheduleFunction simplify(const isl::pw_multi_aff &function,
                                 const isl::set &times) {
  SmallVector<Piece> pieces = getPieces(function);
  ScheduleFunction result;
  for (const Piece &piece : pieces) {
    isl::set where = pieces.size() == 1 ? times : times.intersect(piece.domain);
    if (pieces.size() > 1 && isEmpty(where))
      continue;
    SmallVector<isl::aff> rows = getRows(piece.function);
    for (isl::aff &row : rows)
      if (hasFloor(row))
        row = row.gist(where);
    result.push_back({piece.domain, buildTuple(times.get_space(), rows)});
  }
  if (result.empty())
    throw IslFailure{"an access has no affine form in the schedule"};
  return result;
}

void ScheduledStatement::computePrefixProjections() {
  projections.resize(depth() + 1);
  isl::set shadow = removeExistentials(times);
  for (unsigned rank = depth();; --rank) {
    projections[rank] = shadow;
    if (rank == 0)
      break;
    shadow = removeExistentials(isl::manage(
        isl_set_remove_dims(shadow.release(), isl_dim_set, rank - 1, 1)));
  }
}

static ScheduledStatement restate(const LeafWithLoops &placed) {
  const ScheduleLeaf &run = *placed.run;
  ScheduledStatement timed{placed, &run, 0, 0, {}, {}, {}, {}, {}};
  isl::map schedule = run.time.as_map();
  // Invert without the domain if possible, so that the inverse does not depend
  // on the domain's particular size.
  if (!holds(schedule.is_injective()))
    schedule = schedule.intersect_domain(run.domain);
  isl::pw_multi_aff instance = schedule.reverse().as_pw_multi_aff();
  timed.times = withoutFloors(run.domain.preimage(instance)).coalesce();

  isl::space space = timed.times.get_space();
  timed.laneBox = isl::set::universe(space);
  for (auto [dim, loop] : llvm::enumerate(placed.loops)) {
    if (!loop->isUnrolledOrVectorized()) {
      ++timed.serialDepth;
      continue;
    }
    timed.laneBox = timed.laneBox.intersect(
        variable(space, dim).ge_set(constant(space, 0)));
    timed.laneBox = timed.laneBox.intersect(
        variable(space, dim).lt_set(constant(space, loop->extent)));
    if (loop->kind == LoopKind::Vector)
      timed.width = loop->extent;
  }
  if (!holds(timed.times.is_subset(timed.laneBox)))
    throw IslFailure{"an unrolled or vector loop runs past its extent"};

  timed.computePrefixProjections();
  timed.counters = simplify(instance, timed.times);
  for (const Access &access : run.statement->accesses)
    timed.subscripts.push_back(
        simplify(access.function.pullback(instance), timed.times));
  return timed;
}

ScheduleSpaceModel::ScheduleSpaceModel(const Scop &scop) {
  for (const LeafWithLoops &placed : collectLeaves(scop.schedule))
    if (!isEmpty(placed.run->domain))
      byRun[placed.run] = &runs.emplace_back(restate(placed));
}

SmallVector<const ScheduledStatement *>
ScheduleSpaceModel::collectLeavesBelow(ArrayRef<ScheduleNode> nodes) const {
  SmallVector<const ScheduledStatement *> below;
  for (const LeafWithLoops &placed : collectLeaves(nodes))
    if (const ScheduledStatement *run = byRun.lookup(placed.run))
      below.push_back(run);
  return below;
}

isl::map ScheduledStatement::footprint(const Access &access,
                                       unsigned depth) const {
  const ScheduleLeaf &run = *placed.run;
  return access.relation.intersect_domain(run.domain)
      .apply_domain(truncateSchedule(run.time, depth).as_map());
}

isl::map poly::uniteFootprints(ArrayRef<ScheduledAccess> accesses,
                               unsigned depth) {
  isl::map all;
  for (auto [run, access] : accesses) {
    isl::map part = run->footprint(*access, depth);
    all = checked(all.is_null() ? part : all.unite(part));
  }
  return all.coalesce();
}

/// Returns a convex set of serial iterations of `run` in which every unrolled
/// iteration and lane is in the convex hull of `set`.
static isl::set forAllLanes(const ScheduledStatement &run,
                            const isl::set &set) {

  isl::space space = set.get_space();
  isl::set result = isl::set::universe(space);
  for (auto [expression, isEquality] : getConstraints(computeConvexHull(set))) {
    // Substitute for each unrolled or vector dimension the end of its range
    // that minimises `expression`.
    for (unsigned dim : llvm::seq(run.serialDepth, run.depth())) {
      int64_t factor = getCoefficient(expression, isl::dim::in, dim);
      if (isEquality && factor != 0 && run.getExtent(dim) > 1)
        return projectOnto(isl::set::empty(space), run.serialDepth);
      expression = expression.sub(variable(space, dim).scale(factor));
      if (factor < 0)
        expression = expression.add_constant(factor * (run.getExtent(dim) - 1));
    }
    result = result.intersect(setOf({expression, isEquality}));
  }
  return projectOnto(result, run.serialDepth);
}

isl::set ScheduledStatement::computeFullTiles() const {
  isl::set full = forAllLanes(*this, times);
  for (const ScheduleFunction &function : subscripts) {
    if (function.size() == 1)
      continue;
    isl::set narrowed = full.intersect(forAllLanes(
        *this, findMostGeneral(function).domain.intersect(times).coalesce()));
    if (!isEmpty(narrowed))
      full = narrowed;
  }
  return full;
}
