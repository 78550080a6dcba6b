//===- Pipelines.h - The optimiser and its lowering -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_PIPELINES_PIPELINES_H
#define POLYMLIR_PIPELINES_PIPELINES_H

#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassOptions.h"

#include <string>

namespace polymlir {

/// The options of `--polymlir-optimize`.
struct OptimizeOptions : mlir::PassPipelineOptions<OptimizeOptions> {
  Option<poly::FloatMode> fp{
      *this, "fp", llvm::cl::desc("Floating-point freedom"),
      llvm::cl::init(poly::FloatMode::Strict), poly::floatModeNames()};
  Option<bool> parallel{*this, "parallel", llvm::cl::desc("Emit OpenMP"),
                        llvm::cl::init(false)};
  Option<std::string> cpu{*this, "cpu", llvm::cl::desc("An LLVM CPU name"),
                          llvm::cl::init("native")};
  Option<bool> force{
      *this, "force",
      llvm::cl::desc("For testing: apply every legal transformation"),
      llvm::cl::init(false)};
  Option<bool> check{*this, "check",
                     llvm::cl::desc("Prove that each pass keeps the dataflow"),
                     llvm::cl::init(false)};
  Option<bool> report{*this, "report",
                      llvm::cl::desc("Emit one remark for each loop nest"),
                      llvm::cl::init(false)};
  Option<std::string> schedule{
      *this, "schedule",
      llvm::cl::desc("A file of transform.poly ops to apply and complete")};
  Option<std::string> scheduleHex{
      *this, "schedule-hex",
      llvm::cl::desc("The text of that file, in hexadecimal")};
  Option<std::string> saveSchedule{
      *this, "save-schedule",
      llvm::cl::desc("The file to write the chosen schedule to")};
  Option<bool> collapse{
      *this, "collapse",
      llvm::cl::desc(
          "Collapse loops, unless a schedule names those of the source"),
      llvm::cl::init(true)};
  Option<std::string> triple{
      *this, "triple",
      llvm::cl::desc("The target, if not the module's or the host's")};
  Option<uint64_t> maxOperations{
      *this, "max-operations",
      llvm::cl::desc("The quota of isl operations for each step on one region, "
                     "if not the step's own"),
      llvm::cl::init(0)};
  Option<bool> trace{
      *this, "trace",
      llvm::cl::desc("For testing: print which branch of each guard runs"),
      llvm::cl::init(false)};
  Option<bool> reverseParallel{
      *this, "reverse-parallel",
      llvm::cl::desc("For testing: run parallel loops backwards on one thread"),
      llvm::cl::init(false)};
};

/// Adds the whole optimiser to a pass manager on modules. Its output holds
/// upstream dialects only.
void buildOptimizePipeline(mlir::OpPassManager &pm,
                           const OptimizeOptions &options);

/// Adds the optimiser's passes up to scheduling, after which the regions are
/// those that a schedule refers to.
void buildRaisePipeline(mlir::OpPassManager &pm,
                        const OptimizeOptions &options);

/// Adds the lowering to the LLVM dialect to a pass manager on modules.
void buildLowerToLLVMPipeline(mlir::OpPassManager &pm);

/// Registers the `poly` dialect, and the `transform.poly.*` ops.
void registerPolyDialect(mlir::DialectRegistry &registry);

/// Registers the passes that `--polymlir-optimize` is made of.
void registerOptimizePasses();

/// Registers every pass and pipeline of the project under its name.
void registerPasses();

} // namespace polymlir

#endif // POLYMLIR_PIPELINES_PIPELINES_H
