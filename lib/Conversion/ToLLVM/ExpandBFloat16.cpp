//===- ExpandBFloat16.cpp - bf16 with no runtime library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

static bool isBFloat16(Type type) {
  return !isa<BaseMemRefType>(type) && getElementTypeOrSelf(type).isBF16();
}

static Type withElement(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

namespace {

/// Runs an arithmetic op in f32 and rounds its result, as LLVM would.
struct ComputeInFloat32 : OpTraitRewritePattern<OpTrait::Elementwise> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (llvm::none_of(op->getOperandTypes(), isBFloat16) &&
        llvm::none_of(op->getResultTypes(), isBFloat16))
      return failure();
    if (!isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) ||
        isa<arith::SelectOp, arith::BitcastOp, arith::TruncFOp, arith::NegFOp,
            math::AbsFOp, math::CopySignOp>(op))
      return failure();
    auto widen = [&](Type type) {
      return isBFloat16(type) ? withElement(type, rewriter.getF32Type()) : type;
    };
    // An extension to f64 goes by way of f32, which is exact.
    if (isa<arith::ExtFOp>(op) &&
        getElementTypeOrSelf(op->getResult(0)).isF32())
      return failure();

    Location loc = op->getLoc();
    SmallVector<Value> operands(op->getOperands());
    for (Value &operand : operands)
      if (isBFloat16(operand.getType()))
        operand = arith::ExtFOp::create(rewriter, loc, widen(operand.getType()),
                                        operand);
    Operation *wide = rewriter.create(
        loc, op->getName().getIdentifier(), operands,
        llvm::map_to_vector(op->getResultTypes(), widen), op->getAttrs());
    SmallVector<Value> results(wide->getResults());
    for (auto [result, type] : llvm::zip(results, op->getResultTypes()))
      if (isBFloat16(type))
        result = arith::TruncFOp::create(rewriter, loc, type, result);
    rewriter.replaceOp(op, results);
    return success();
  }
};

/// Truncates f64 to bf16 by way of f32. The first step rounds to odd, so that
/// the two roundings give what one would.
struct TruncateThroughFloat32 : OpRewritePattern<arith::TruncFOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::TruncFOp op,
                                PatternRewriter &rewriter) const override {
    Value source = op.getIn();
    if (!isBFloat16(op.getType()) || !getElementTypeOrSelf(source).isF64() ||
        op.getRoundingmodeAttr())
      return failure();
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Type f32 = withElement(op.getType(), b.getF32Type());
    Type i32 = withElement(op.getType(), b.getI32Type());
    Value nearest = arith::TruncFOp::create(b, f32, source);
    Value rounded = math::AbsFOp::create(
        b, arith::ExtFOp::create(b, source.getType(), nearest));
    Value exact = math::AbsFOp::create(b, source);
    auto oneIf = [&](arith::CmpFPredicate predicate) {
      return arith::ExtUIOp::create(
          b, i32, arith::CmpFOp::create(b, predicate, rounded, exact));
    };
    Value bits = arith::BitcastOp::create(b, i32, nearest);
    bits = arith::SubIOp::create(b, bits, oneIf(arith::CmpFPredicate::OGT));
    bits = arith::OrIOp::create(b, bits, oneIf(arith::CmpFPredicate::ONE));
    rewriter.replaceOpWithNewOp<arith::TruncFOp>(
        op, op.getType(), arith::BitcastOp::create(b, f32, bits));
    return success();
  }
};

} // namespace

void polymlir::populateBFloat16Expansion(RewritePatternSet &patterns) {
  patterns.add<ComputeInFloat32, TruncateThroughFloat32>(patterns.getContext());
  arith::populateExpandBFloat16Patterns(patterns);
}

void polymlir::defineBFloat16Rounding(ModuleOp module) {
  WalkResult search = module.walk([](Operation *op) {
    return llvm::any_of(op->getResultTypes(), isBFloat16)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  if (!search.wasInterrupted())
    return;

  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  auto define = [&](StringRef name, Type source) {
    if (module.lookupSymbol(name))
      return;
    b.setInsertionPointToEnd(module.getBody());
    auto function = func::FuncOp::create(
        b, name, b.getFunctionType(source, b.getBF16Type()));
    function->setAttr("llvm.linkage", LLVM::LinkageAttr::get(
                                          b.getContext(), LLVM::Linkage::Weak));
    b.setInsertionPointToStart(function.addEntryBlock());
    Value rounded =
        arith::TruncFOp::create(b, b.getBF16Type(), function.getArgument(0));
    func::ReturnOp::create(b, rounded);
  };
  define("__truncsfbf2", b.getF32Type());
  define("__truncdfbf2", b.getF64Type());
}
