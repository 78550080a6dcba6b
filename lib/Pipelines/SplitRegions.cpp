//===- SplitRegions.cpp - Retry declined regions in parts -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SplitRegions.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace polymlir;

namespace {

struct SplitRegions : PassWrapper<SplitRegions, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SplitRegions)

  SplitRegions(const ConvertLoopsToPolyOptions &options,
               OpPassManager partPasses)
      : options(options), partPasses(std::move(partPasses)) {}

  StringRef getName() const override { return "SplitRegions"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertLoopsToPoly()->getDependentDialects(registry);
    partPasses.getDependentDialects(registry);
  }

  void runOnOperation() override {
    while (true) {
      SmallVector<poly::ScopOp> declined;
      getOperation().walk([&](poly::ScopOp op) { declined.push_back(op); });
      if (declined.empty())
        return;
      for (poly::ScopOp op : declined)
        splitRegion(op, getOperation(), options);
      if (failed(runPipeline(partPasses, getOperation())))
        return signalPassFailure();
    }
  }

  ConvertLoopsToPolyOptions options;
  OpPassManager partPasses;
};

} // namespace

std::unique_ptr<Pass>
polymlir::createSplitRegionsPass(const ConvertLoopsToPolyOptions &options,
                                 OpPassManager partPasses) {
  return std::make_unique<SplitRegions>(options, std::move(partPasses));
}
