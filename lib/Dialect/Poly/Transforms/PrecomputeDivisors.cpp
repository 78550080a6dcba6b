//===- PrecomputeDivisors.cpp - Divide by multiplying ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Granlund and Montgomery's division by an invariant integer. For an unsigned
// d of w bits, let l = ceil(log2 d) and m = floor(2^w (2^l - d) / d) + 1. With
// t the high half of m * n,
//
//   n / d = (t + ((n - t) >> min(l, 1))) >> max(l - 1, 0)
//
// Signed division works on the magnitudes. Nothing is wider than 64 bits, so
// the ops have vector forms and need no runtime library.
//
//===----------------------------------------------------------------------===//

#include "Evaluation.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/IR/Matchers.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_PRECOMPUTEDIVISORSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace mlir::arith;
using namespace polymlir;
using namespace polymlir::poly;

namespace {

struct Reciprocal {
  /// The divisor, in 32 or 64 bits.
  Value divisor;
  Value multiplier, firstShift, secondShift;
};

/// Builds arithmetic in 32 or 64 bits.
class Words {
public:
  Words(Operation *before, Location loc, unsigned width)
      : builder(loc, before), width(width) {}

  Reciprocal reciprocalOf(Value divisor, bool isSigned);
  Value replace(Operation *division, const Reciprocal &reciprocal);

private:
  template <typename Op>
  Value op(Value lhs, Value rhs) {
    return Op::create(builder, lhs, rhs);
  }
  template <typename Op>
  Value op(Value lhs, int64_t rhs) {
    return op<Op>(lhs, ConstantIntOp::create(builder, lhs.getType(), rhs));
  }
  Value number(int64_t value) {
    return ConstantIntOp::create(builder, value, width);
  }
  /// 1 where the comparison holds, and 0 elsewhere.
  Value flag(CmpIPredicate predicate, Value lhs, Value rhs) {
    return ExtUIOp::create(builder, lhs.getType(),
                           CmpIOp::create(builder, predicate, lhs, rhs));
  }
  /// -1 for a negative value, and 0 for any other.
  Value signOf(Value value) { return op<ShRSIOp>(value, width - 1); }
  Value withSign(Value value, Value sign) {
    return op<SubIOp>(op<XOrIOp>(value, sign), sign);
  }
  Value convert(Value value, Type type, bool isSigned);
  Value highProduct(Value lhs, Value rhs);
  Value shiftedQuotient(Value high, Value divisor);

  ImplicitLocOpBuilder builder;
  unsigned width;
};

struct PrecomputeDivisors
    : poly::impl::PrecomputeDivisorsPassBase<PrecomputeDivisors> {
  using PrecomputeDivisorsPassBase::PrecomputeDivisorsPassBase;
  void runOnOperation() override {
    getOperation()->walk([&](ScopOp op) { rewrite(op); });
  }
  void rewrite(ScopOp op);
};

} // namespace

Value Words::convert(Value value, Type type, bool isSigned) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (from.isIndex() || type.isIndex())
    return IndexCastOp::create(builder, type, value);
  if (from.getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth())
    return TruncIOp::create(builder, type, value);
  if (isSigned)
    return ExtSIOp::create(builder, type, value);
  return ExtUIOp::create(builder, type, value);
}

Value Words::highProduct(Value lhs, Value rhs) {
  if (width == 32) {
    Value wide = convert(lhs, builder.getI64Type(), false);
    Value product = op<MulIOp>(wide, convert(rhs, wide.getType(), false));
    return convert(op<ShRUIOp>(product, 32), lhs.getType(), false);
  }
  auto low = [&](Value value) { return op<AndIOp>(value, UINT32_MAX); };
  auto high = [&](Value value) { return op<ShRUIOp>(value, 32); };
  auto multiplyAdd = [&](Value first, Value second, Value addend) {
    return op<AddIOp>(op<MulIOp>(first, second), addend);
  };
  Value lhsLow = low(lhs), lhsHigh = high(lhs);
  Value rhsLow = low(rhs), rhsHigh = high(rhs);
  Value middle = multiplyAdd(lhsHigh, rhsLow, high(op<MulIOp>(lhsLow, rhsLow)));
  Value carry = high(multiplyAdd(lhsLow, rhsHigh, low(middle)));
  return op<AddIOp>(multiplyAdd(lhsHigh, rhsHigh, high(middle)), carry);
}

/// floor(high * 2^width / divisor), for high < divisor.
Value Words::shiftedQuotient(Value high, Value divisor) {
  if (width == 32) {
    Value wide = op<ShLIOp>(convert(high, builder.getI64Type(), false), 32);
    return convert(op<DivUIOp>(wide, convert(divisor, wide.getType(), false)),
                   high.getType(), false);
  }
  // Long division by two digits of 32 bits. With the divisor's top bit set, the
  // estimate from its first digit is at most 2 too large.
  Value shift = math::CountLeadingZerosOp::create(builder, divisor);
  divisor = op<ShLIOp>(divisor, shift);
  Value remainder = op<ShLIOp>(high, shift);
  Value first = op<ShRUIOp>(divisor, 32);
  Value second = op<AndIOp>(divisor, UINT32_MAX);
  auto nextDigit = [&] {
    Value digit = op<DivUIOp>(remainder, first);
    Value available = op<ShLIOp>(op<RemUIOp>(remainder, first), 32);
    Value needed = op<MulIOp>(digit, second);
    Value excess = op<SubIOp>(op<MaxUIOp>(needed, available), available);
    digit = op<SubIOp>(digit, flag(CmpIPredicate::ne, excess, number(0)));
    digit = op<SubIOp>(digit, flag(CmpIPredicate::ugt, excess, divisor));
    Value shifted = op<ShLIOp>(remainder, 32);
    remainder = op<SubIOp>(shifted, op<MulIOp>(digit, divisor));
    return digit;
  };
  Value upper = op<ShLIOp>(nextDigit(), 32);
  return op<OrIOp>(upper, nextDigit());
}

Reciprocal Words::reciprocalOf(Value divisor, bool isSigned) {
  divisor = convert(divisor, builder.getIntegerType(width), isSigned);
  // The original may never divide, so zero must not trap here.
  Value size =
      op<MaxUIOp>(isSigned ? withSign(divisor, signOf(divisor)) : divisor, 1);
  Value zeros = math::CountLeadingZerosOp::create(builder, op<SubIOp>(size, 1));
  Value log = op<SubIOp>(number(width), zeros);
  Value firstShift = op<MinUIOp>(log, 1);
  Value secondShift = op<SubIOp>(log, firstShift);
  Value power = op<ShLIOp>(op<ShLIOp>(number(1), firstShift), secondShift);
  return {divisor,
          op<AddIOp>(shiftedQuotient(op<SubIOp>(power, size), size), 1),
          firstShift, secondShift};
}

Value Words::replace(Operation *division, const Reciprocal &reciprocal) {
  bool isSigned = isSignedDivision(division);
  Value divisor = reciprocal.divisor;
  Value dividend =
      convert(division->getOperand(0), divisor.getType(), isSigned);
  Value size = isSigned ? withSign(dividend, signOf(dividend)) : dividend;
  Value high = highProduct(size, reciprocal.multiplier);
  Value half = op<ShRUIOp>(op<SubIOp>(size, high), reciprocal.firstShift);
  Value result = op<ShRUIOp>(op<AddIOp>(high, half), reciprocal.secondShift);
  Value sign = isSigned ? signOf(op<XOrIOp>(dividend, divisor)) : number(0);
  if (isSigned)
    result = withSign(result, sign);

  Value remainder = op<SubIOp>(dividend, op<MulIOp>(result, divisor));
  Value isInexact = flag(CmpIPredicate::ne, remainder, number(0));
  if (isa<RemSIOp, RemUIOp>(division))
    result = remainder;
  else if (isa<FloorDivSIOp>(division))
    result = op<SubIOp>(result, op<AndIOp>(isInexact, sign));
  else if (isa<CeilDivSIOp, CeilDivUIOp>(division))
    result = op<AddIOp>(result, op<AndIOp>(isInexact, op<XOrIOp>(sign, -1)));
  return convert(result, division->getResult(0).getType(), isSigned);
}

void PrecomputeDivisors::rewrite(ScopOp op) {
  int64_t replaced = 0;
  DenseMap<std::pair<Value, unsigned>, Reciprocal> reciprocals;
  Operation *first = &*builderAfterDeclarations(op).getInsertionPoint();
  for (StmtOp stmt : op.getModel().getOps<StmtOp>()) {
    Block *body = stmt.getBody();
    if (body->getNumArguments() == 0 ||
        llvm::none_of(llvm::make_pointer_range(*body), isDivision))
      continue;
    hoistInvariantOps(stmt, first);
    int64_t before = replaced;
    for (Operation &division : llvm::make_early_inc_range(*body)) {
      if (!isDivision(&division))
        continue;
      Value divisor = division.getOperand(1);
      unsigned bits = widthOf(divisor.getType());
      // LLVM deals with constants.
      if (bits > 64 || divisor.getParentBlock() == body ||
          matchPattern(divisor, m_Constant()))
        continue;
      unsigned width = bits <= 32 ? 32 : 64;
      bool isSigned = isSignedDivision(&division);
      Reciprocal &reciprocal = reciprocals[{divisor, isSigned}];
      if (!reciprocal.divisor)
        reciprocal = Words(first, division.getLoc(), width)
                         .reciprocalOf(divisor, isSigned);
      division.getResult(0).replaceAllUsesWith(
          Words(&division, division.getLoc(), width)
              .replace(&division, reciprocal));
      division.erase();
      ++replaced;
    }
    if (replaced == before)
      continue;
    eraseDeadOps(*body);
    hoistInvariantOps(stmt, first);
    addNote(stmt, "divisions by a fixed value replaced by multiplications");
  }
  if (report)
    emitReport(
        op, "PrecomputeDivisors", report, replaced > 0,
        "divisions by a fixed value",
        {{"replaced", replaced}, {"multipliers", int64_t(reciprocals.size())}});
}
