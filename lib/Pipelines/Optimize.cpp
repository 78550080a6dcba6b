//===- Optimize.cpp - The order of the optimiser's passes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Pipelines/Pipelines.h"

#include "SplitRegions.h"
#include "polymlir/Conversion/LoopsToPoly/LoopsToPoly.h"
#include "polymlir/Conversion/PolyToSCF/Passes.h"
#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Dialect/Poly/Scheduling/Passes.h"
#include "polymlir/Dialect/Poly/TransformOps/ScheduleScript.h"
#include "polymlir/Pipelines/Check.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace polymlir;

/// The parts of a region that was split get this fraction of each quota, so
/// that all attempts together take a small multiple of the first.
constexpr uint64_t partQuotaDivisor = 3;

/// `passOptions` with the quota that the user gave, if any.
template <typename PassOptions>
static PassOptions applyQuota(const OptimizeOptions &options,
                              PassOptions passOptions = {},
                              uint64_t divisor = 1) {
  if (options.maxOperations != 0)
    passOptions.maxOperations = options.maxOperations;
  passOptions.maxOperations =
      llvm::divideCeil(passOptions.maxOperations, divisor);
  return passOptions;
}

static void addCheckedPass(OpPassManager &pm, const OptimizeOptions &options,
                           std::unique_ptr<Pass> pass) {
  pm.addPass(options.check ? createCheckedPass(std::move(pass))
                           : std::move(pass));
}

/// Whether `--poly-collapse-loops` runs. The scheduler reports a script that
/// cannot be read.
static bool shouldCollapseLoops(const OptimizeOptions &options) {
  std::string script;
  if (!options.scheduleHex.empty())
    llvm::tryGetFromHex(options.scheduleHex, script);
  else if (options.schedule.empty())
    return options.collapse;
  else if (auto file = llvm::MemoryBuffer::getFile(options.schedule))
    script = (*file)->getBuffer();
  return StringRef(script).contains(poly::collapsedAttrName);
}

/// Adds the passes that prepare raised regions for scheduling.
static void addPreparation(OpPassManager &functions,
                           const OptimizeOptions &options) {
  auto addChecked = [&](std::unique_ptr<Pass> pass) {
    addCheckedPass(functions, options, std::move(pass));
  };
  addChecked(poly::createHoistLoadsPass(
      applyQuota<poly::HoistLoadsPassOptions>(options)));
  addChecked(poly::createForwardOperandsPass(
      applyQuota<poly::ForwardOperandsPassOptions>(options)));
  addChecked(poly::createSelectWritesPass(
      applyQuota<poly::SelectWritesPassOptions>(options)));
  functions.addPass(poly::createShortenRecurrencesPass(
      applyQuota<poly::ShortenRecurrencesPassOptions>(options)));
  functions.addPass(poly::createUnrollWindowsPass(
      applyQuota<poly::UnrollWindowsPassOptions>(options)));
  addChecked(poly::createMapScalarsPass(
      applyQuota<poly::MapScalarsPassOptions>(options)));
  addChecked(poly::createSavePivotsPass(
      applyQuota<poly::SavePivotsPassOptions>(options)));
  // These change counters and arithmetic, which the checker takes as given.
  if (shouldCollapseLoops(options))
    functions.addPass(poly::createCollapseLoopsPass(
        applyQuota<poly::CollapseLoopsPassOptions>(options)));
  functions.addPass(poly::createCompressStridesPass(
      applyQuota<poly::CompressStridesPassOptions>(options)));
  functions.addPass(poly::createGatherUpdatesPass(
      applyQuota<poly::GatherUpdatesPassOptions>(options)));
  functions.addPass(poly::createNarrowIntegersPass());
  functions.addPass(poly::createPrecomputeDivisorsPass());
}

/// Adds scheduling and code generation, which leave the regions that must be
/// split. `isFirst` is false for the parts of those.
static void addScheduling(OpPassManager &pm, const OptimizeOptions &options,
                          bool isFirst) {
  uint64_t quotaDivisor = isFirst ? 1 : partQuotaDivisor;
  auto scheduling =
      applyQuota<poly::ScheduleOptions>(options,
                                        {.parallel = options.parallel,
                                         .cpu = options.cpu,
                                         .force = options.force},
                                        quotaDivisor);
  if (isFirst) {
    scheduling.schedule = options.schedule;
    scheduling.scheduleHex = options.scheduleHex;
    scheduling.saveSchedule = options.saveSchedule;
    scheduling.collapsed = shouldCollapseLoops(options);
  }
  // A script is for the whole module. With none, functions are scheduled in
  // parallel.
  bool hasScript = !scheduling.schedule.empty() ||
                   !scheduling.scheduleHex.empty() ||
                   !scheduling.saveSchedule.empty();
  addCheckedPass(hasScript ? pm : pm.nestAny(), options,
                 poly::createSchedule(scheduling));
  pm.addPass(
      poly::createConvertPolyToSCF(applyQuota<poly::ConvertPolyToSCFOptions>(
          options,
          {.force = options.force,
           .report = options.report,
           .trace = options.trace,
           .reverseParallel = options.reverseParallel,
           .keepDivisible = true},
          quotaDivisor)));
}

/// Null for an unknown target, which `--poly-set-target` reports.
static std::optional<Machine> findMachine(const OptimizeOptions &options) {
  return llvm::expectedToOptional(Machine::get(options.cpu, options.triple));
}

static ConvertLoopsToPolyOptions
getRaisingOptions(const OptimizeOptions &options) {
  return applyQuota<ConvertLoopsToPolyOptions>(options,
                                               {.report = options.report});
}

void polymlir::buildRaisePipeline(OpPassManager &pm,
                                  const OptimizeOptions &options) {
  std::optional<Machine> machine = findMachine(options);
  // Functions of any dialect, and nested modules; or the one function that `pm`
  // runs on.
  bool isOnModule = pm.getOpName().value_or(ModuleOp::getOperationName()) ==
                    ModuleOp::getOperationName();
  (isOnModule ? pm.nestAny() : pm)
      .addPass(poly::createApplyFloatModePass(
          {.fp = options.fp, .hasFma = machine && machine->hasFma}));
  // Raising reads the functions that loops call, so it sees the whole module.
  pm.addPass(createConvertLoopsToPoly(getRaisingOptions(options)));
  addPreparation(isOnModule ? pm.nestAny() : pm, options);
}

void polymlir::buildOptimizePipeline(OpPassManager &pm,
                                     const OptimizeOptions &options) {
  pm.addPass(poly::createSetTarget({options.cpu, options.triple}));
  buildRaisePipeline(pm, options);
  addScheduling(pm, options, /*isFirst=*/true);
  OpPassManager partPasses(ModuleOp::getOperationName());
  addPreparation(partPasses.nestAny(), options);
  addScheduling(partPasses, options, /*isFirst=*/false);
  pm.addPass(createSplitRegionsPass(getRaisingOptions(options),
                                    std::move(partPasses)));
  if (std::optional<Machine> machine = findMachine(options);
      machine && machine->hasVectorExp)
    pm.addNestedPass<func::FuncOp>(poly::createVectorizeExp());
}

void polymlir::registerPolyDialect(DialectRegistry &registry) {
  registry.insert<poly::PolyDialect>();
  poly::registerTransformOps(registry);
}

void polymlir::registerOptimizePasses() {
  registerLoopsToPolyPasses();
  poly::registerPolyTransformsPasses();
  registerPass(createCheckPass);
  poly::registerPolySchedulingPasses();
  poly::registerPolyToSCFPasses();
}
