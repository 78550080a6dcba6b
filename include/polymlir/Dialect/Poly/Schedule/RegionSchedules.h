//===- RegionSchedules.h - Steps on the regions of a module -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONSCHEDULES_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONSCHEDULES_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleState.h"

#include "llvm/ADT/MapVector.h"

namespace polymlir::poly {

/// The schedule of one region while steps are applied to it.
struct RegionSchedule {
  /// Builds `model` and `state`, unless that is done. Throws `IslFailure`.
  void load(const Machine &machine);

  ScopOp op;
  IslContext context = {};
  std::unique_ptr<RegionModel> model = nullptr;
  std::optional<ScheduleState> state = std::nullopt;
  ScheduleTrace trace = {};
};

/// Names a function, or one of its regions.
struct RegionSelector {
  std::string function;
  /// Among the regions of the function, in order.
  std::optional<int64_t> index = std::nullopt;
  /// If set, what `computeFingerprint` must give for that region.
  std::optional<std::string> fingerprint = std::nullopt;
};

/// The regions under `root`, in order.
llvm::SmallVector<ScopOp> collectRegions(mlir::Operation *root);

/// The selector for `op`, which has not been scheduled yet.
RegionSelector createSelector(ScopOp op);

/// The op under `root` that `selector` names, or else why there is none.
std::expected<mlir::Operation *, std::string>
findSelected(mlir::Operation *root, const RegionSelector &selector);

/// The schedules of the regions that steps have been applied to. They hold uses
/// of values in the IR, which must not change while they live.
class RegionSchedules {
public:
  /// Each step gets `quota` isl operations.
  RegionSchedules(const Machine &machine, uint64_t quota)
      : machine(machine), quota(quota) {}

  /// Applies `step` to the region under `scope` that has the loop that it
  /// names, or else returns a message that names the step and the cause.
  std::expected<void, std::string> apply(mlir::Operation *scope,
                                         const ScheduleStep &step);

  /// Removes the schedule of `op`. It has no steps if none was applied.
  std::unique_ptr<RegionSchedule> take(ScopOp op);

  /// Writes each schedule into its region as it is, for the scheduler to
  /// complete.
  mlir::LogicalResult materializeAll();

private:
  Machine machine;
  uint64_t quota;
  llvm::MapVector<mlir::Operation *, std::unique_ptr<RegionSchedule>> schedules;
};

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_REGIONSCHEDULES_H
