//===- Band.cpp - Permutable loops from isl's scheduler -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "polymlir/Dialect/Poly/Schedule/StatementCloning.h"

#include "isl/schedule.h"
#include "isl/schedule_node.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Enough skew and shift for a stencil of radius four.
constexpr int maxCoefficient = 8;
constexpr int maxShift = 16;

/// isl's scheduler can take minutes, and a band is optional.
constexpr uint64_t bandQuota = 150'000;
/// With large constants, each of its operations costs more than the last.
constexpr uint64_t largeConstantsQuota = 20'000;

/// Returns `set` without the floor divisions from tiling, and without the
/// bounds that sizes put on single iterators. Both cause coefficient growth in
/// isl's scheduler. Lowers `quota` if a large constant remains.
static isl::set dropSizeBounds(const isl::set &set, uint64_t &quota) {
  isl::set result = isl::set::empty(set.get_space());
  for (const isl::basic_set &piece :
       computeDisjuncts(removeExistentials(set))) {
    isl::set kept = isl::set::universe(set.get_space());
    for (auto [expression, isEquality] : getConstraints(piece)) {
      auto counters =
          llvm::count_if(llvm::seq(getDimCount(set)), [&](unsigned dim) {
            return involves(expression, dim);
          });
      bool isSize = std::abs(getConstant(expression)) > maxShift ||
                    holds(isl_aff_involves_dims(
                        expression.get(), isl_dim_param, 0,
                        getSizeOrThrow(set.dim(isl::dim::param))));
      if (counters < 2 && isSize)
        continue;
      if (std::abs(getConstant(expression)) > maxShift)
        quota = largeConstantsQuota;
      kept = kept.intersect(setOf({expression, isEquality}));
    }
    result = result.unite(kept);
  }
  return result.coalesce();
}

/// Returns `axis` with each producer of a loop-independent scalar moved to its
/// consumer's iteration, or `axis` unchanged if that is illegal.
static ScheduleDimension delayScalarProducers(const Subproblem &graph,
                                              const ScheduleDimension &axis) {
  ScheduleDimension delayed = axis;
  for (unsigned sink : llvm::reverse(llvm::seq<unsigned>(axis.size())))
    for (const DependenceEdge &edge : graph.edges)
      if (edge.sink == sink && edge.source < sink &&
          graph.isLoopIndependentScalarFlow(edge) &&
          getDimCount(graph.pieces[edge.source].domain) ==
              getDimCount(graph.pieces[sink].domain))
        delayed[edge.source] =
            from(delayed[sink], graph.pieces[edge.source].statement->name)
                .at(0);
  return graph.classifyDependences(delayed) == DependenceDirection::Backward
             ? axis
             : delayed;
}

SmallVector<ScheduleDimension> poly::findBand(const Subproblem &graph) {
  isl::ctx ctx = checked(graph.pieces.front().domain).ctx();
  isl_options_set_schedule_max_coefficient(ctx.get(), maxCoefficient);
  isl_options_set_schedule_max_constant_term(ctx.get(), maxShift);
  isl_options_set_schedule_treat_coalescing(ctx.get(), 0);
  isl_options_set_schedule_whole_component(ctx.get(), 1);

  // Pieces of one statement are scheduled as one. Dropping constraints only
  // adds dependences.
  uint64_t quota = bandQuota;
  isl::union_set domain = isl::union_set::empty(ctx);
  for (const StatementPiece &piece : graph.pieces)
    domain = domain.unite(dropSizeBounds(piece.domain, quota));
  isl::union_map validity = isl::union_map::empty(ctx);
  for (const DependenceEdge &edge : graph.edges)
    if (!edge.commutes)
      validity =
          validity.unite(dropSizeBounds(edge.relation.wrap(), quota).unwrap());
  isl::schedule_constraints constraints =
      checked(checked(isl::schedule_constraints::on_domain(domain.coalesce()))
                  .set_validity(validity.coalesce()));
  isl::schedule schedule;
  withOwnQuota(ctx, quota, [&] { schedule = constraints.compute_schedule(); });
  if (schedule.is_null())
    return {};

  isl::schedule_node node = checked(schedule).get_root().child(0);
  if (isl_schedule_node_get_type(node.get()) != isl_schedule_node_band)
    return {};
  isl::multi_union_pw_aff members =
      node.as<isl::schedule_node_band>().get_partial_schedule();
  SmallVector<ScheduleDimension> band;
  DependenceGraph fixed{graph.pieces, {}};
  for (unsigned member : llvm::seq(getSizeOrThrow(members.size()))) {
    ScheduleDimension axis;
    bool varies = false;
    for (const StatementPiece &piece : fixed.pieces) {
      isl::space space = piece.domain.get_space();
      SmallVector<Piece> subsets =
          getPieces(isl::manage(isl_union_pw_aff_extract_pw_aff(
              members.at(member).get(), space.add_unnamed_tuple(1).release())));
      if (subsets.size() != 1)
        return {};
      axis.push_back(subsets.front().function.at(0));
      varies = varies || piece.isUnscheduled(axis.back());
    }
    if (!varies)
      continue;
    if (graph.classifyDependences(axis) == DependenceDirection::Backward)
      return {};
    axis = delayScalarProducers(graph, axis);
    band.push_back(axis);
    fixed = fixed.appendDimension(axis);
  }
  return band;
}
