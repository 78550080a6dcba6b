//===- SchedulePass.cpp - The scheduling pass -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Completion.h"
#include "RandomTrace.h"
#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Scheduling/Passes.h"
#include "polymlir/Dialect/Poly/TransformOps/ScheduleScript.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_SCHEDULE
#define GEN_PASS_DEF_SETTARGET
#include "polymlir/Dialect/Poly/Scheduling/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

constexpr StringLiteral tripleAttrName = "llvm.target_triple";

/// Writes `text` to `path`. A regular file is replaced atomically. A symbolic
/// link, a device or a pipe is opened instead, as a rename would replace it.
static llvm::Error writeFile(StringRef path, StringRef text) {
  llvm::sys::fs::file_type type =
      llvm::sys::fs::get_file_type(path, /*Follow=*/false);
  if (type == llvm::sys::fs::file_type::regular_file ||
      type == llvm::sys::fs::file_type::status_error ||
      type == llvm::sys::fs::file_type::file_not_found)
    return llvm::writeToOutput(path, [&](llvm::raw_ostream &stream) {
      stream << text;
      return llvm::Error::success();
    });
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (!error) {
    stream << text;
    stream.close();
    error = stream.error();
    stream.clear_error();
  }
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

FailureOr<Machine> poly::getMachine(Operation *op, StringRef cpu) {
  StringRef triple;
  for (Operation *outer = op; outer && triple.empty();
       outer = outer->getParentOp())
    if (auto name = outer->getAttrOfType<StringAttr>(tripleAttrName))
      triple = name;
  llvm::Expected<Machine> machine = Machine::get(cpu, triple);
  if (!machine)
    return emitError(op->getLoc(), llvm::toString(machine.takeError()));
  return *machine;
}

/// isl's time grows exponentially with the depth.
constexpr unsigned depthLimit = 12;

static bool isTooDeep(ScopOp op) {
  return llvm::any_of(op.getModel().getOps<StmtOp>(), [](StmtOp stmt) {
    return stmt.getBody()->getNumArguments() > depthLimit;
  });
}

/// Whether the scheduler has run on `op`, or a person has done its work.
static bool isScheduled(ScopOp op) {
  bool isMarked = op.getModel()
                      .walk([](LoopOp loop) {
                        return loop.getKind() ? WalkResult::interrupt()
                                              : WalkResult::advance();
                      })
                      .wasInterrupted();
  return isMarked && !hasStatedLoop(op);
}

namespace {

struct SetTarget : poly::impl::SetTargetBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    if (!triple.empty())
      getOperation()->setAttr(tripleAttrName,
                              StringAttr::get(&getContext(), triple));
    if (failed(getMachine(getOperation(), cpu)))
      signalPassFailure();
  }
};

struct Schedule : poly::impl::ScheduleBase<Schedule> {
  using Base::Base;

  void runOnOperation() override;
  LogicalResult applyStatedSchedule(RegionSchedules &schedules);
  /// Completes the schedule and writes it into the region, or declines it.
  LogicalResult scheduleRegion(RegionSchedule &region,
                               const PlanOptions &options);
};

} // namespace

LogicalResult Schedule::applyStatedSchedule(RegionSchedules &schedules) {
  Location loc = getOperation()->getLoc();
  if (!scheduleHex.empty()) {
    std::string text;
    if (!llvm::tryGetFromHex(scheduleHex, text))
      return emitError(loc, "schedule-hex must be hexadecimal digits");
    return applyScript(text,
                       schedule.empty() ? "<schedule>" : schedule.getValue(),
                       getOperation(), schedules);
  }
  if (schedule.empty())
    return success();
  auto file = llvm::MemoryBuffer::getFile(schedule);
  if (!file)
    return emitError(loc) << "cannot read the schedule '" << schedule
                          << "': " << file.getError().message();
  return applyScript((*file)->getBuffer(), schedule, getOperation(), schedules);
}

LogicalResult Schedule::scheduleRegion(RegionSchedule &region,
                                       const PlanOptions &options) {
  ScopOp op = region.op;
  bool isStated = !region.trace.empty() || hasStatedLoop(op);
  auto attempt = [&](uint64_t quota, bool usesBands) {
    return region.context.attempt(quota, [&] {
      region.load(options.machine);
      ScheduleState state = *region.state;
      ScheduleTrace trace = region.trace;
      if (randomSeed != 0)
        applyRandomSteps(state, trace,
                         randomSeed +
                             llvm::xxh3_64bits(computeFingerprint(op)));
      completeSchedule(state, trace, options, usesBands);
      materializeSchedule(state, op, isStated);
      region.trace = std::move(trace);
    });
  };
  uint64_t share = scaleQuota(op, maxOperations);
  auto outcome = attempt(share, /*usesBands=*/true);
  // A region that has had the whole quota is better split.
  if (!outcome &&
      (!outcome.error().isOverQuota || share < maxOperations || isStated))
    outcome = attempt(maxOperations, /*usesBands=*/false);
  if (outcome)
    return success();
  if (!isStated) {
    declineRegion(op, "scheduling", outcome.error());
    return success();
  }
  // The stated steps are a schedule by themselves.
  addNote(op, "not completed: scheduling " + outcome.error().message);
  outcome = region.context.attempt(0, [&] {
    region.load(options.machine);
    region.model->scop->op.setNotesAttr(op.getNotesAttr());
    materializeSchedule(*region.state, op, isStated);
  });
  return outcome ? success()
                 : emitError(op.getLoc(),
                             "writing the schedule " + outcome.error().message);
}

void Schedule::runOnOperation() {
  FailureOr<Machine> machine = getMachine(getOperation(), cpu);
  if (failed(machine))
    return signalPassFailure();
  assignUniqueLoopNames(getOperation());
  RegionSchedules schedules(*machine, maxOperations);
  if (failed(applyStatedSchedule(schedules)) ||
      (!complete && failed(schedules.materializeAll())))
    return signalPassFailure();
  if (!complete)
    return;

  std::vector<std::pair<RegionSelector, ScheduleTrace>> traces;
  for (ScopOp op : collectRegions(getOperation())) {
    std::unique_ptr<RegionSchedule> region = schedules.take(op);
    if (region->trace.empty() && (op.getDeclined() || isScheduled(op)))
      continue;
    if (region->trace.empty() && isTooDeep(op)) {
      op.setDeclined(("it has more than " + Twine(depthLimit) +
                      " loops inside one another")
                         .str());
      continue;
    }
    RegionSelector selector =
        saveSchedule.empty() ? RegionSelector() : createSelector(op);
    if (failed(scheduleRegion(*region, {*machine, parallel, force})))
      return signalPassFailure();
    if (selector.index && !op.getDeclined())
      traces.emplace_back(selector, std::move(region->trace));
  }
  if (saveSchedule.empty())
    return;
  StringRef cpuName =
      cpu == "native" ? llvm::sys::getHostCPUName() : StringRef(cpu);
  if (llvm::Error error =
          writeFile(saveSchedule, printScript(traces, cpuName, collapsed))) {
    emitError(getOperation()->getLoc(),
              "cannot save the schedule: " + llvm::toString(std::move(error)));
    signalPassFailure();
  }
}
