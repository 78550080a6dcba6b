//===- RegionSchedules.cpp - Apply steps to the regions of a module -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/RegionSchedules.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void RegionSchedule::load(const Machine &machine) {
  if (state)
    return;
  model = std::make_unique<RegionModel>(op, context.get(), machine);
  state.emplace(*model);
}

SmallVector<ScopOp> poly::collectRegions(Operation *root) {
  SmallVector<ScopOp> regions;
  root->walk([&](ScopOp op) { regions.push_back(op); });
  return regions;
}

RegionSelector poly::createSelector(ScopOp op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function)
    return {};
  SmallVector<ScopOp> regions = collectRegions(function);
  return {function.getName().str(), llvm::find(regions, op) - regions.begin(),
          computeFingerprint(op)};
}

std::expected<Operation *, std::string>
poly::findSelected(Operation *root, const RegionSelector &selector) {
  SmallVector<Operation *> functions;
  root->walk([&](FunctionOpInterface function) {
    if (function.getName() == selector.function)
      functions.push_back(function);
  });
  if (functions.size() != 1)
    return std::unexpected(std::format(
        "the schedule is for a function '{}', but the module has {}",
        selector.function, functions.empty() ? "none" : "several"));
  if (!selector.index)
    return functions.front();
  SmallVector<ScopOp> regions = collectRegions(functions.front());
  if (uint64_t(*selector.index) >= regions.size())
    return std::unexpected(
        std::format("the schedule is stale: it is for region {} of '{}', which "
                    "has {} regions",
                    *selector.index, selector.function, regions.size()));
  ScopOp region = regions[*selector.index];
  if (selector.fingerprint &&
      selector.fingerprint != computeFingerprint(region))
    return std::unexpected(
        std::format("the schedule is stale: the loops, sizes, types or fp mode "
                    "of region {} of '{}' have changed since it was saved",
                    *selector.index, selector.function));
  return region;
}

/// The region under `scope` that `step` is meant for. Throws `LegalityError`.
static ScopOp findRegion(Operation *scope, const ScheduleStep &step) {
  SmallVector<ScopOp> regions = collectRegions(scope);
  if (regions.empty())
    throw LegalityError{"no loop has been raised; report=true says why"};
  if (regions.size() == 1)
    return regions.front();
  Strings loops = step.hasArgument("loop") ? Strings{step.getString("loop")}
                                           : step.getStrings("loops");
  SmallVector<ScopOp> matches;
  llvm::SetVector<StringRef> known;
  for (ScopOp region : regions) {
    bool hasLoop = loops.empty();
    region.getModel().walk<WalkOrder::PreOrder>([&](LoopOp loop) {
      StringRef name = loop.getName().value_or("");
      known.insert(name);
      hasLoop = hasLoop || name.split('.').first ==
                               StringRef(loops.front()).split('.').first;
    });
    if (hasLoop)
      matches.push_back(region);
  }
  if (matches.empty())
    throw LegalityError{std::format("there is no loop '{}'; the loops are {}",
                                    loops.front(), llvm::join(known, ", "))};
  if (matches.size() > 1)
    throw LegalityError{
        "it fits several regions; choose one with transform.poly.match_region"};
  return matches.front();
}

/// "tile_band(i, j)"
static std::string describeStep(const ScheduleStep &step) {
  Strings loops;
  if (auto found = step.arguments.find("loops");
      found != step.arguments.end() &&
      std::holds_alternative<Strings>(found->second))
    loops = std::get<Strings>(found->second);
  if (auto found = step.arguments.find("loop");
      found != step.arguments.end() &&
      std::holds_alternative<std::string>(found->second))
    loops = {std::get<std::string>(found->second)};
  return std::format("{}({})", step.primitive, llvm::join(loops, ", "));
}

std::expected<void, std::string>
RegionSchedules::apply(Operation *scope, const ScheduleStep &step) {
  auto refuse = [&](const std::string &cause) {
    return std::unexpected(
        std::format("{} is refused: {}", describeStep(step), cause));
  };
  ScopOp op;
  try {
    op = findRegion(scope, step);
  } catch (const LegalityError &error) {
    return refuse(error.message);
  }
  std::unique_ptr<RegionSchedule> &region = schedules[op];
  if (!region)
    region.reset(new RegionSchedule{op});
  std::optional<std::expected<ScheduleState, LegalityError>> next;
  auto outcome = region->context.attempt(quota, [&] {
    region->load(machine);
    next = applyStep(*region->state, step);
  });
  if (!outcome)
    return refuse("checking it " + outcome.error().message);
  if (!*next)
    return refuse(next->error().message);
  region->state = std::move(**next);
  region->trace.push_back(step);
  return {};
}

std::unique_ptr<RegionSchedule> RegionSchedules::take(ScopOp op) {
  auto *found = schedules.find(op);
  if (found == schedules.end())
    return std::unique_ptr<RegionSchedule>(new RegionSchedule{op});
  std::unique_ptr<RegionSchedule> region = std::move(found->second);
  schedules.erase(found);
  return region;
}

LogicalResult RegionSchedules::materializeAll() {
  for (const auto &region : llvm::make_second_range(schedules))
    if (auto outcome = region->context.attempt(quota,
                                               [&] {
                                                 materializeSchedule(
                                                     *region->state, region->op,
                                                     /*marksStated=*/true);
                                               });
        !outcome)
      return emitError(region->op.getLoc(),
                       "writing the schedule " + outcome.error().message);
  return success();
}
