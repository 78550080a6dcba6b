//===- Speculation.cpp - Running an op where it did not run ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace polymlir;

unsigned poly::widthOf(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

bool poly::isSignedDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
             arith::FloorDivSIOp>(op);
}

bool poly::isDivision(Operation *op) {
  return (isSignedDivision(op) ||
          isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op)) &&
         op->getResult(0).getType().isIntOrIndex();
}

bool poly::mayShiftTooFar(Operation *op) {
  APInt amount;
  return isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op) &&
         !(matchPattern(op->getOperand(1), m_ConstantInt(&amount)) &&
           amount.ult(amount.getBitWidth()));
}

bool poly::canSpeculate(Operation *op) {
  if (isDivision(op))
    return true;
  // Its descriptor is read, and may be shorter than a cast expects.
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedMemRefType>))
    return false;
  // Upstream calls some ops pure that divide, so only known ones are trusted.
  bool isKnown = llvm::is_contained({"arith", "math", "complex", "memref"},
                                    op->getName().getDialectNamespace()) &&
                 !isa<math::IPowIOp>(op) &&
                 llvm::none_of(op->getResultTypes(),
                               llvm::IsaPred<VectorType, TensorType>);
  return op->getNumRegions() == 0 && isPure(op) &&
         (isKnown || op->getNumOperands() == 0);
}

bool poly::mayTrap(Operation *op) {
  if (!isDivision(op))
    return !canSpeculate(op);
  APInt divisor;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
         divisor.isZero() || divisor.isAllOnes();
}

static void makeDivisorSafe(Operation *op) {
  Value dividend = op->getOperand(0);
  Value divisor = op->getOperand(1);
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type type = divisor.getType();
  unsigned width = poly::widthOf(type);
  auto constant = [&](const APInt &value) -> Value {
    return arith::ConstantOp::create(builder, IntegerAttr::get(type, value));
  };
  auto equals = [&](Value value, const APInt &other) -> Value {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, value,
                                 constant(other));
  };
  // The divisor does not come to depend on the dividend, so it stays invariant.
  Value isZero = equals(divisor, APInt::getZero(width));
  divisor = arith::SelectOp::create(builder, isZero, constant(APInt(width, 1)),
                                    divisor);
  op->setOperand(1, divisor);
  APInt known;
  if (!poly::isSignedDivision(op) ||
      isa_and_present<memref::DimOp>(dividend.getDefiningOp()) ||
      (matchPattern(dividend, m_ConstantInt(&known)) &&
       !known.isMinSignedValue()))
    return;
  Value isLowest = equals(dividend, APInt::getSignedMinValue(width));
  Value overflows = arith::AndIOp::create(
      builder, isLowest, equals(divisor, APInt::getAllOnes(width)));
  op->setOperand(0, arith::SelectOp::create(builder, overflows,
                                            constant(APInt::getZero(width)),
                                            dividend));
}

static void makeShiftSafe(Operation *op) {
  Value amount = op->getOperand(1);
  unsigned width = poly::widthOf(amount.getType());
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value most = arith::ConstantOp::create(
      builder, IntegerAttr::get(amount.getType(), APInt(width, width - 1)));
  op->setOperand(1, arith::MinUIOp::create(builder, amount, most));
}

void poly::makeSpeculatable(Operation *op) {
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flags.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(
                    op->getContext(), arith::IntegerOverflowFlags::none));
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
    op->removeAttr("isExact");
  if (isDivision(op) && mayTrap(op))
    makeDivisorSafe(op);
  if (mayShiftTooFar(op))
    makeShiftSafe(op);
}

void poly::hoistInvariantOps(StmtOp stmt, Operation *before) {
  Block *body = stmt.getBody();
  for (Operation &op : llvm::make_early_inc_range(*body)) {
    if (!canSpeculate(&op) ||
        llvm::any_of(op.getOperands(), [&](Value operand) {
          return operand.getParentBlock() == body;
        }))
      continue;
    op.moveBefore(before);
    makeSpeculatable(&op);
  }
}

void poly::eraseDeadOps(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (isOpTriviallyDead(&op))
      op.erase();
}
