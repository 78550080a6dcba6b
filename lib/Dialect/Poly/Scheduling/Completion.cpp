//===- Completion.cpp - Complete a partial schedule -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A step that vectorises or unrolls fixes every loop inside, and so leaves the
// planner nothing to do there. So the planner first gets the trace without such
// steps, and is asked for the same lanes. Its result is taken only if it has
// them.
//
//===----------------------------------------------------------------------===//

#include "Completion.h"

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static bool addsLanes(const ScheduleStep &step) {
  return step.primitive == "vectorize_loop" ||
         step.primitive == "unroll_and_jam";
}

/// Calls `visit` for each piece of the source, with the lanes around it. Those
/// that do not follow one iterator get no valid `dim`.
static void forEachPiece(
    const ScheduleState &state,
    function_ref<void(const StatementPiece &, ArrayRef<StatedLanes>)> visit) {
  forEachStatementNode(
      state.nodes, [&](const TreeNode &node, ArrayRef<const TreeNode *> loops) {
        for (const StatementPiece &piece : node.graph.pieces) {
          SmallVector<StatedLanes> lanes;
          for (auto [loop, row] : llvm::zip_equal(loops, piece.rows))
            if (loop->isUnrolledOrVectorized())
              lanes.push_back({piece.statement->name,
                               getInnermostDim(row).value_or(UINT_MAX),
                               loop->kind, loop->extent});
          if (!piece.isCopy())
            visit(piece, lanes);
        }
      });
}

static bool hasLanes(const ScheduleState &state,
                     ArrayRef<StatedLanes> expected) {
  bool hasAll = true;
  forEachPiece(
      state, [&](const StatementPiece &piece, ArrayRef<StatedLanes> actual) {
        for (const StatedLanes &lanes : expected)
          hasAll &= lanes.statement != piece.statement->name ||
                    llvm::count(actual, lanes) >= llvm::count(expected, lanes);
      });
  return hasAll;
}

/// Completes the steps of `trace` that come before its last ones, which all add
/// lanes. Returns false, and changes nothing, unless the result has those
/// lanes.
static bool completeAroundLanes(ScheduleState &state, ScheduleTrace &trace,
                                const PlanOptions &options, bool usesBands) {
  auto firstLanes = llvm::find_if(trace, addsLanes);
  if (firstLanes == trace.end() ||
      !std::all_of(firstLanes, trace.end(), addsLanes) ||
      std::ranges::contains(trace, "transform_band", &ScheduleStep::primitive))
    return false;
  SmallVector<StatedLanes> stated;
  llvm::StringSet<> seen;
  forEachPiece(state,
               [&](const StatementPiece &piece, ArrayRef<StatedLanes> lanes) {
                 if (seen.insert(piece.statement->name).second)
                   llvm::append_range(stated, lanes);
               });
  ScheduleTrace prefix(trace.begin(), firstLanes);
  ScheduleState candidate(*state.model);
  for (const ScheduleStep &step : prefix) {
    std::expected<ScheduleState, LegalityError> next =
        applyStep(candidate, step);
    if (!next)
      return false;
    candidate = std::move(*next);
  }
  try {
    Planner(candidate, prefix, options)
        .planOpenNodes({.usesBands = usesBands, .statedLanes = stated});
  } catch (const IslFailure &) {
    throwIfOverQuota(state.model->scop->context.ctx());
    return false;
  }
  if (!hasLanes(candidate, stated))
    return false;
  state = std::move(candidate);
  trace = std::move(prefix);
  return true;
}

void poly::completeSchedule(ScheduleState &state, ScheduleTrace &trace,
                            const PlanOptions &options, bool usesBands) {
  if (completeAroundLanes(state, trace, options, usesBands))
    return;
  ScheduleState completed = state;
  ScheduleTrace steps = trace;
  Planner(completed, steps, options).planOpenNodes({.usesBands = usesBands});
  state = std::move(completed);
  trace = std::move(steps);
}
