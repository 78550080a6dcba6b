//===- ApplyFloatMode.cpp - Fused products and reciprocals ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <numbers>

namespace polymlir::poly {
#define GEN_PASS_DEF_APPLYFLOATMODEPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir::poly;
using arith::ArithFastMathInterface;
using arith::FastMathFlags;

static FastMathFlags flagsOf(Operation *op) {
  arith::FastMathFlagsAttr flags =
      cast<ArithFastMathInterface>(op).getFastMathFlagsAttr();
  return flags ? flags.getValue() : FastMathFlags::none;
}

static void addFlags(ArithFastMathInterface op, FastMathFlags flags) {
  op->setAttr(
      op.getFastMathAttrName(),
      arith::FastMathFlagsAttr::get(op->getContext(), flagsOf(op) | flags));
}

/// Narrower types are computed in f32, where a fused result would be rounded
/// twice, and wider ones in software.
static bool hasNativeType(Operation *op) {
  Type type = getElementTypeOrSelf(op->getResult(0));
  return type.isF32() || type.isF64();
}

static void useReciprocal(arith::DivFOp division) {
  Value divisor = division.getRhs();
  auto loop = division->getParentOfType<LoopLikeOpInterface>();
  if (!loop || !loop.isDefinedOutsideOfLoop(divisor) ||
      !isa<FloatType>(divisor.getType()))
    return;
  OpBuilder builder(division.getContext());
  builder.setInsertionPointAfterValue(divisor);
  Location loc = division.getLoc();
  Value one = arith::ConstantOp::create(
      builder, loc, builder.getFloatAttr(divisor.getType(), 1.0));
  Value reciprocal = arith::DivFOp::create(builder, loc, one, divisor);
  builder.setInsertionPoint(division);
  division.replaceAllUsesWith(
      arith::MulFOp::create(builder, loc, division.getLhs(), reciprocal,
                            division.getFastmath())
          .getResult());
  division.erase();
}

/// `sum` is an addition or a subtraction. `granted` adds to the ops' flags.
static void fuseProduct(Operation *sum, FastMathFlags granted) {
  for (unsigned side : {0, 1}) {
    auto product = sum->getOperand(side).getDefiningOp<arith::MulFOp>();
    if (!product || !product->hasOneUse() ||
        product->getBlock() != sum->getBlock())
      continue;
    FastMathFlags flags = flagsOf(sum) & flagsOf(product);
    if (!bitEnumContainsAll(flags | granted, FastMathFlags::contract))
      continue;
    OpBuilder builder(sum);
    Value factor = product.getLhs();
    Value addend = sum->getOperand(1 - side);
    if (isa<arith::SubFOp>(sum)) {
      Value &subtracted = side == 0 ? addend : factor;
      subtracted = arith::NegFOp::create(builder, sum->getLoc(), subtracted);
    }
    sum->replaceAllUsesWith(math::FmaOp::create(
        builder, sum->getLoc(), factor, product.getRhs(), addend, flags));
    sum->erase();
    product.erase();
    return;
  }
}

/// Upstream's polynomials for these keep the infinities.
static bool hasApproximation(Operation *op) {
  return isa<math::ExpOp, math::LogOp, math::TanhOp, math::ErfOp>(op) &&
         op->getResult(0).getType().isF32() &&
         bitEnumContainsAll(flagsOf(op), FastMathFlags::afn) &&
         op->getParentOfType<LoopLikeOpInterface>();
}

/// The polynomial for `log` reads the exponent field, so a subnormal argument
/// is scaled up first: log x = log(x 2^24) - 24 ln 2.
static void scaleSubnormalArgument(math::LogOp call) {
  ImplicitLocOpBuilder b(call.getLoc(), call);
  auto buildConstant = [&](double value) -> Value {
    return arith::ConstantOp::create(b, b.getF32FloatAttr(float(value)));
  };
  Value isSubnormal = arith::CmpFOp::create(
      b, arith::CmpFPredicate::OLT, call.getOperand(), buildConstant(0x1p-126));
  call.setOperand(arith::MulFOp::create(
      b, call.getOperand(),
      arith::SelectOp::create(b, isSubnormal, buildConstant(0x1p24),
                              buildConstant(1))));
  Value excess = arith::SelectOp::create(
      b, isSubnormal, buildConstant(24 * std::numbers::ln2), buildConstant(0));
  b.setInsertionPointAfter(call);
  auto result = arith::SubFOp::create(b, call, excess);
  call.getResult().replaceAllUsesExcept(result, result);
}

/// A polynomial is vectorised with its loop; a call is not.
static LogicalResult approximate(MLIRContext *context,
                                 ArrayRef<Operation *> calls) {
  if (calls.empty())
    return success();
  // That for `exp` makes poison of a NaN.
  for (Operation *call : calls) {
    OpBuilder builder(context);
    builder.setInsertionPointAfter(call);
    Value argument = call->getOperand(0), result = call->getResult(0);
    Value isNaN = arith::CmpFOp::create(
        builder, call->getLoc(), arith::CmpFPredicate::UNO, argument, argument);
    auto kept = arith::SelectOp::create(builder, call->getLoc(), isNaN,
                                        argument, result);
    result.replaceAllUsesExcept(kept, kept);
    if (auto logarithm = dyn_cast<math::LogOp>(call))
      scaleSubnormalArgument(logarithm);
  }
  RewritePatternSet patterns(context);
  populateMathPolynomialApproximationPatterns(patterns,
                                              [](StringRef) { return true; });
  return applyOpPatternsGreedily(
      calls, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingOps)
          .enableFolding(false));
}

namespace {
struct ApplyFloatMode
    : polymlir::poly::impl::ApplyFloatModePassBase<ApplyFloatMode> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<arith::DivFOp> divisions;
    SmallVector<Operation *> sums, calls;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->hasAttr(skipAttrName))
        return WalkResult::skip();
      auto flagged = dyn_cast<ArithFastMathInterface>(op);
      if (flagged && fp == FloatMode::Fast && !isa<CastOpInterface>(op))
        addFlags(flagged, FastMathFlags::reassoc | FastMathFlags::contract |
                              FastMathFlags::arcp | FastMathFlags::afn);
      if (isa<arith::DivFOp>(op) && hasNativeType(op) &&
          bitEnumContainsAll(flagsOf(op), FastMathFlags::arcp))
        divisions.push_back(cast<arith::DivFOp>(op));
      if (isa<arith::AddFOp, arith::SubFOp>(op) && hasNativeType(op) && hasFma)
        sums.push_back(op);
      if (hasFma && hasApproximation(op))
        calls.push_back(op);
      return WalkResult::advance();
    });
    llvm::for_each(divisions, useReciprocal);
    // `contract` is not left on the ops: LLVM would fuse what remains
    // differently in each version of a loop.
    for (Operation *sum : sums)
      fuseProduct(sum, fp == FloatMode::Strict ? FastMathFlags::none
                                               : FastMathFlags::contract);
    if (failed(approximate(&getContext(), calls)))
      signalPassFailure();
  }
};
} // namespace
