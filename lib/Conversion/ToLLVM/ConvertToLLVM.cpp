//===- ConvertToLLVM.cpp - Convert to the LLVM dialect --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Control flow and everything else convert in one pass, because in between the
// IR is invalid: `memref.alloca_scope` cannot hold the blocks of a loop.
//
//===----------------------------------------------------------------------===//

#include "NoAlias.h"
#include "polymlir/Conversion/ToLLVM/ToLLVM.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/OpenMPToLLVM/ConvertOpenMPToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"

using namespace mlir;
using namespace polymlir;

static bool mayRunBackwards(MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  // A dynamic stride is negative here too.
  return !type.getLayout().isIdentity() &&
         succeeded(type.getStridesAndOffset(strides, offset)) &&
         llvm::any_of(strides, [](int64_t stride) { return stride < 0; });
}

namespace {

/// Upstream marks the address arithmetic of loads and stores `nuw`, which
/// makes every access through a negative stride undefined.
template <typename AccessOp>
struct SignedStrideAccess : ConvertOpToLLVMPattern<AccessOp> {
  using ConvertOpToLLVMPattern<AccessOp>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(AccessOp op, typename AccessOp::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefType type = op.getMemRefType();
    if (!mayRunBackwards(type))
      return failure();
    Value address = this->getStridedElementPtr(
        rewriter, op.getLoc(), type, adaptor.getMemref(), adaptor.getIndices(),
        LLVM::GEPNoWrapFlags::inbounds);
    unsigned alignment = op.getAlignment().value_or(0);
    if constexpr (std::is_same_v<AccessOp, memref::LoadOp>)
      rewriter.replaceOpWithNewOp<LLVM::LoadOp>(
          op, this->typeConverter->convertType(op.getType()), address,
          alignment, /*isVolatile=*/false, op.getNontemporal());
    else
      rewriter.replaceOpWithNewOp<LLVM::StoreOp>(
          op, adaptor.getValue(), address, alignment, /*isVolatile=*/false,
          op.getNontemporal());
    return success();
  }
};

} // namespace

static LogicalResult convertControlFlow(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target
      .addIllegalOp<scf::ExecuteRegionOp, scf::ForallOp, scf::ForOp, scf::IfOp,
                    scf::IndexSwitchOp, scf::ParallelOp, scf::WhileOp>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(module, target, std::move(patterns));
}

static LogicalResult convertOperations(ModuleOp module) {
  MLIRContext *context = module.getContext();
  LLVMTypeConverter converter(context,
                              LowerToLLVMOptions(context, DataLayout(module)));
  RewritePatternSet patterns(context);
  patterns.add<SignedStrideAccess<memref::LoadOp>,
               SignedStrideAccess<memref::StoreOp>>(converter, /*benefit=*/2);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateAssertToLLVMConversionPattern(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateOpenMPToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  vector::populateVectorTransferLoweringPatterns(patterns);
  LLVMConversionTarget target(*context);
  configureOpenMPToLLVMConversionLegality(target, converter);
  if (failed(applyPartialConversion(module, target, std::move(patterns))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

/// Reports the first op that has no lowering, where the user wrote it.
static LogicalResult checkConverted(ModuleOp module) {
  WalkResult result = module.walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<ModuleOp, UnrealizedConversionCastOp>(op) ||
        isa_and_present<LLVM::LLVMDialect, omp::OpenMPDialect>(
            op->getDialect()))
      return WalkResult::advance();
    InFlightDiagnostic error = emitError(op->getLoc())
                               << "cannot lower '" << op->getName()
                               << "' to the LLVM dialect";
    error.attachNote() << "tensors must be bufferised, and ops of higher "
                          "dialects converted to loops, beforehand";
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// Without this, LLVM's vectoriser stops at 256 bits on most AVX-512 CPUs.
static void preferWideVectors(ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() && !function.getPreferVectorWidth())
      function.setPreferVectorWidth("512");
}

namespace {

struct ConvertToLLVM : PassWrapper<ConvertToLLVM, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConvertToLLVM)

  StringRef getName() const override { return "ConvertToLLVM"; }
  StringRef getArgument() const override { return "polymlir-convert-to-llvm"; }
  StringRef getDescription() const override {
    return "Convert an expanded module to the LLVM dialect";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                    LLVM::LLVMDialect, memref::MemRefDialect, scf::SCFDialect,
                    vector::VectorDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    NoAliasArguments noAlias(module);
    if (failed(convertControlFlow(module)) ||
        failed(convertOperations(module)) || failed(checkConverted(module)))
      return signalPassFailure();
    noAlias.restore(module);
    preferWideVectors(module);
  }
};

} // namespace

std::unique_ptr<Pass> polymlir::createConvertToLLVMPass() {
  return std::make_unique<ConvertToLLVM>();
}
