//===- NarrowIntegers.cpp - Computes in as few bits as will do ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs widen bytes to `i32` or `i64` before they add them, and a vector
// then has a fraction of the lanes that it could. Each wide value gets a twin
// that holds its low bits. A sum's low bits need only those of its operands;
// a comparison, a shift or a division needs operands whose range fits.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "llvm/ADT/TypeSwitch.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_NARROWINTEGERSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Narrowing pays if at most one wide op in this many remains.
constexpr int64_t gain = 5;

static bool touchesWide(Operation &op, unsigned bits) {
  return llvm::any_of(
      llvm::concat<Type>(op.getOperandTypes(), op.getResultTypes()),
      [&](Type type) { return type.isInteger() && widthOf(type) > bits; });
}

static int64_t countWideOps(StmtOp stmt, unsigned bits) {
  return llvm::count_if(*stmt.getBody(),
                        [&](Operation &op) { return touchesWide(op, bits); });
}

namespace {

class Narrower {
public:
  Narrower(StmtOp stmt, unsigned bits)
      : body(*stmt.getBody()), b(stmt.getLoc(), stmt), bits(bits),
        narrow(b.getIntegerType(bits)) {}

  void run();

private:
  bool isWide(Value value) const {
    return value.getType().isInteger() && widthOf(value.getType()) > bits;
  }
  ConstantIntRanges rangeOf(Value value);
  void inferRanges(Operation *op);
  bool fit(ValueRange values, bool isSigned);
  SmallVector<Value> twinsOf(ValueRange values);
  template <typename Signed, typename Unsigned>
  Value buildEither(Operation *op);
  Value buildTwin(Operation *op);

  Block &body;
  ImplicitLocOpBuilder b;
  unsigned bits;
  IntegerType narrow;
  DenseMap<Value, Value> twins;
  DenseMap<Value, std::optional<ConstantIntRanges>> ranges;
};

} // namespace

/// Of a value outside the body, only a constant's is known.
ConstantIntRanges Narrower::rangeOf(Value value) {
  APInt known;
  if (matchPattern(value, m_ConstantInt(&known)))
    return ConstantIntRanges::constant(known);
  return ranges.lookup(value).value_or(
      ConstantIntRanges::maxRange(widthOf(value.getType())));
}

bool Narrower::fit(ValueRange values, bool isSigned) {
  return llvm::all_of(values, [&](Value value) {
    ConstantIntRanges range = rangeOf(value);
    if (!isSigned)
      return range.smin().isNonNegative() && range.smax().isIntN(bits);
    // The least value has no negation, and cannot be divided by -1.
    return range.smin().abs().isIntN(bits - 1) &&
           range.smax().abs().isIntN(bits - 1);
  });
}

SmallVector<Value> Narrower::twinsOf(ValueRange values) {
  return llvm::map_to_vector(values, [&](Value value) {
    if (!isWide(value))
      return value;
    Value &twin = twins[value];
    if (!twin)
      twin = b.createOrFold<arith::TruncIOp>(narrow, value);
    return twin;
  });
}

/// `Signed` is what `op` does, and `Unsigned` the same on natural numbers.
template <typename Signed, typename Unsigned>
Value Narrower::buildEither(Operation *op) {
  if (fit(op->getOperands(), false))
    return Unsigned::create(b, twinsOf(op->getOperands()));
  if (fit(op->getOperands(), true) && !std::is_same_v<Signed, Unsigned>)
    return Signed::create(b, twinsOf(op->getOperands()));
  return nullptr;
}

/// The low bits of the result of `op`, or all of it if it is not wide.
Value Narrower::buildTwin(Operation *op) {
  using namespace arith;
  auto shiftsWithin = [&] {
    return rangeOf(op->getOperand(1)).umax().ult(bits);
  };
  auto operands = [&] { return twinsOf(op->getOperands()); };
  Type type = isWide(op->getResult(0)) ? narrow : op->getResult(0).getType();
  return TypeSwitch<Operation *, Value>(op)
      .Case<AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, SelectOp>(
          [&](auto same) { return decltype(same)::create(b, operands()); })
      .Case<ExtSIOp, ExtUIOp, TruncIOp>([&](auto cast) -> Value {
        Value source = operands().front();
        return source.getType() == type
                   ? source
                   : decltype(cast)::create(b, type, source);
      })
      .Case([&](ConstantOp constant) { return twinsOf({constant}).front(); })
      .Case([&](ShLIOp) -> Value {
        return shiftsWithin() ? ShLIOp::create(b, operands()) : Value();
      })
      .Case([&](ShRSIOp) {
        return shiftsWithin() ? buildEither<ShRSIOp, ShRUIOp>(op) : Value();
      })
      .Case([&](ShRUIOp) {
        return shiftsWithin() ? buildEither<ShRUIOp, ShRUIOp>(op) : Value();
      })
      .Case([&](MinSIOp) { return buildEither<MinSIOp, MinUIOp>(op); })
      .Case([&](MaxSIOp) { return buildEither<MaxSIOp, MaxUIOp>(op); })
      .Case([&](DivSIOp) { return buildEither<DivSIOp, DivUIOp>(op); })
      .Case([&](RemSIOp) { return buildEither<RemSIOp, RemUIOp>(op); })
      .Case(
          [&](FloorDivSIOp) { return buildEither<FloorDivSIOp, DivUIOp>(op); })
      .Case<MinUIOp, MaxUIOp, DivUIOp, RemUIOp>([&](auto same) {
        return buildEither<decltype(same), decltype(same)>(op);
      })
      .Case([&](math::AbsIOp) -> Value {
        return fit(op->getOperands(), true)
                   ? math::AbsIOp::create(b, operands())
                   : Value();
      })
      .Case([&](SIToFPOp) -> Value {
        return fit(op->getOperands(), true)
                   ? SIToFPOp::create(b, type, operands().front())
                   : Value();
      })
      .Case([&](CmpIOp compare) -> Value {
        SmallVector<Value> sides = operands();
        // Extension by the sign keeps both orders.
        if (fit(op->getOperands(), true))
          return CmpIOp::create(b, compare.getPredicate(), sides[0], sides[1]);
        if (!fit(op->getOperands(), false))
          return nullptr;
        CmpIPredicate kind = compare.getPredicate();
        return CmpIOp::create(b,
                              kind == CmpIPredicate::slt   ? CmpIPredicate::ult
                              : kind == CmpIPredicate::sle ? CmpIPredicate::ule
                              : kind == CmpIPredicate::sgt ? CmpIPredicate::ugt
                              : kind == CmpIPredicate::sge ? CmpIPredicate::uge
                                                           : kind,
                              sides[0], sides[1]);
      })
      .Default(nullptr);
}

void Narrower::inferRanges(Operation *op) {
  if (isa<math::AbsIOp>(op)) {
    ConstantIntRanges range = rangeOf(op->getOperand(0));
    ranges[op->getResult(0)] = ConstantIntRanges::fromUnsigned(
        APInt::getZero(range.smin().getBitWidth()),
        llvm::APIntOps::umax(range.smin().abs(), range.smax().abs()));
  } else if (auto inference = dyn_cast<InferIntRangeInterface>(op)) {
    inference.inferResultRangesFromOptional(
        llvm::map_to_vector(
            op->getOperands(),
            [&](Value operand) { return IntegerValueRange(rangeOf(operand)); }),
        [&](Value result, const IntegerValueRange &range) {
          if (!range.isUninitialized())
            ranges[result] = range.getValue();
        });
  }
}

void Narrower::run() {
  auto isInteger = [](Type type) { return type.isSignlessInteger(); };
  SmallVector<std::pair<Value, Value>> replacements;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(body))) {
    if (op->getNumResults() != 1 ||
        !llvm::all_of(op->getOperandTypes(), isInteger) ||
        op->getResult(0).getType().isIndex())
      continue;
    inferRanges(op);
    b.setLoc(op->getLoc());
    b.setInsertionPointAfter(op);
    Value result = op->getResult(0),
          twin = touchesWide(*op, bits) ? buildTwin(op) : nullptr;
    if (!twin)
      continue;
    if (!isWide(result)) {
      replacements.push_back({result, twin});
      continue;
    }
    twins[result] = twin;
    if (fit(result, false))
      replacements.push_back(
          {result, arith::ExtUIOp::create(b, result.getType(), twin)});
    else if (fit(result, true))
      replacements.push_back(
          {result, arith::ExtSIOp::create(b, result.getType(), twin)});
  }
  for (auto [result, replacement] : replacements)
    result.replaceAllUsesWith(replacement);
  eraseDeadOps(body);
}

namespace {

struct NarrowIntegers : poly::impl::NarrowIntegersPassBase<NarrowIntegers> {
  void runOnOperation() override {
    SmallVector<StmtOp> statements;
    getOperation()->walk([&](StmtOp stmt) { statements.push_back(stmt); });
    for (StmtOp stmt : statements) {
      for (unsigned bits : {8, 16, 32}) {
        int64_t before = countWideOps(stmt, bits);
        if (before == 0)
          break;
        OwningOpRef<StmtOp> trial = stmt.clone();
        Narrower(*trial, bits).run();
        if (gain * countWideOps(*trial, bits) > before)
          continue;
        stmt.getRegion().takeBody(trial->getRegion());
        hoistInvariantOps(stmt, stmt);
        addNote(stmt, "computed in " + Twine(bits) + " bits");
        break;
      }
    }
  }
};

} // namespace
