//===- ExpandForLLVM.cpp - Reduce a module to ops that convert ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rare expansions run only when the module has an op that needs them,
// because on a small kernel building their patterns is most of the time.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "polymlir/Conversion/ToLLVM/ToLLVM.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace polymlir;

static bool contains(ModuleOp module, function_ref<bool(Operation *)> test) {
  return module
      .walk([&](Operation *op) {
        return test(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool needsLoops(Operation *op) {
  if (auto print = dyn_cast<vector::PrintOp>(op))
    return print.getSource() && isa<VectorType>(print.getPrintType());
  return isa<VectorTransferOpInterface, vector::MaskOp>(op);
}

static bool isComplex(Operation *op) {
  return isa_and_present<complex::ComplexDialect>(op->getDialect());
}

static bool isIntegerPower(Operation *op) {
  return isa<math::IPowIOp, math::FPowIOp>(op);
}

/// LLVM has no intrinsic for these. Upstream writes two of them in terms of
/// `exp` and `log`, which loses every digit near zero.
static bool needsLibm(Operation *op) {
  return isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
             math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp>(op);
}

static void addLoopExpansion(OpPassManager &pm) {
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  pm.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
}

namespace {

struct ExpandForLLVM : PassWrapper<ExpandForLLVM, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandForLLVM)

  StringRef getName() const override { return "ExpandForLLVM"; }
  StringRef getArgument() const override { return "polymlir-expand-for-llvm"; }
  StringRef getDescription() const override {
    return "Expand the ops that have no LLVM counterpart";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager passes(ModuleOp::getOperationName());
    addLoopExpansion(passes);
    passes.addPass(createConvertComplexToStandardPass());
    passes.addPass(createLowerAffinePass());
    passes.addPass(createConvertMathToFuncs());
    passes.getDependentDialects(registry);
    registry.insert<LLVM::LLVMDialect, ub::UBDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager passes(ModuleOp::getOperationName());
    // Affine loops go early. The expansion would fold their bounds, which
    // upstream gets wrong for `mod`, and it makes affine ops that are invalid
    // inside them.
    passes.addPass(createLowerAffinePass());
    if (contains(module, needsLoops))
      addLoopExpansion(passes);

    if (contains(module, isIntegerPower))
      passes.addPass(createConvertMathToFuncs());
    if (failed(expandComplex()) || failed(runPipeline(passes, module)) ||
        failed(callLibm()))
      return signalPassFailure();

    defineBFloat16Rounding(module);
    expandShapes(module);
    RewritePatternSet patterns(&getContext());
    affine::populateAffineExpandIndexOpsPatterns(patterns);
    // Not all of --arith-expand: its minimum and maximum mishandle -0.0.
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    math::populateExpansionPatterns(patterns, {"clampf"});
    populateBFloat16Expansion(patterns);
    populateMemRefExpansion(patterns);
    populateVectorExpansion(patterns);
    // What does not converge is reported by the conversion, with its location.
    (void)applyPatternsGreedily(
        module, std::move(patterns),
        GreedyRewriteConfig().setRegionSimplificationLevel(
            GreedySimplifyRegionLevel::Disabled));
    hoistAllocas(module);
    // Upstream would leave the flags of a cast as an attribute of `arith`.
    module.walk([](arith::ExtFOp op) { op.removeFastmathAttr(); });
    module.walk([](arith::TruncFOp op) { op.removeFastmathAttr(); });
  }

  /// Upstream's conversions fold first, and so turn b + (a - b) into a.
  LogicalResult expandComplex() {
    if (!contains(getOperation(), isComplex))
      return success();
    RewritePatternSet patterns(&getContext());
    populateComplexToStandardConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
    target.addLegalOp<complex::CreateOp, complex::ImOp, complex::ReOp>();
    ConversionConfig config;
    config.foldingMode = DialectConversionFoldingMode::Never;
    return applyPartialConversion(getOperation(), target, std::move(patterns),
                                  config);
  }

  LogicalResult callLibm() {
    if (!contains(getOperation(), needsLibm))
      return success();
    RewritePatternSet patterns(&getContext());
    populateMathToLibmConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal(
        [](Operation *op) { return !needsLibm(op); });
    return applyPartialConversion(getOperation(), target, std::move(patterns));
  }
};

} // namespace

std::unique_ptr<Pass> polymlir::createExpandForLLVMPass() {
  return std::make_unique<ExpandForLLVM>();
}
