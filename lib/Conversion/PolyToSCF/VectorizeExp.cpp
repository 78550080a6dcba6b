//===- VectorizeExp.cpp - exp on vectors, with libm's bits ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// glibc and musl state that `expf` errs by at most 0.502 units in the last
// place, and `exp` by 0.511. So each returns the nearest float to the true
// value, unless that lies within 0.002 or 0.011 units of the midpoint of two
// floats. The code built here finds the true value with some extra bits, and
// rounds it. A lane that is too near a midpoint to tell, or whose result is not
// a normal number or zero, calls the library after all.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/PolyToSCF/Passes.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numbers>

namespace polymlir::poly {
#define GEN_PASS_DEF_VECTORIZEEXP
#include "polymlir/Conversion/PolyToSCF/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using arith::CmpFPredicate;

/// Adding this rounds an f64 to an integer, which is then its lowest bits.
constexpr double roundingShift = 0x1.8p52;
/// What f64 loses of ln 2.
constexpr double ln2Remainder = 0x1.abc9e3b39803fp-56;
/// The library's error past half a unit, and ours, in units of the last place.
constexpr double singleMargin = 0.0025;
constexpr double doubleMargin = 0.0135;

namespace {

/// A result, and the lanes in which it may not be the library's.
struct Estimate {
  Value value, isUnsure;
};

class ExpBuilder {
public:
  ExpBuilder(math::ExpOp op, VectorType type)
      : b(op.getLoc(), op), type(type) {}

  Value build(Value argument);

private:
  Value number(Type element, double value);
  Value real(double value) { return number(b.getF64Type(), value); }
  Value integer(unsigned bits, int64_t value);
  Value add(Value x, Value y) { return arith::AddFOp::create(b, x, y); }
  Value sub(Value x, Value y) { return arith::SubFOp::create(b, x, y); }
  Value mul(Value x, Value y) { return arith::MulFOp::create(b, x, y); }
  Value fma(Value x, Value y, Value z) {
    return math::FmaOp::create(b, x, y, z);
  }
  Value compare(CmpFPredicate kind, Value x, double y) {
    return arith::CmpFOp::create(b, kind, x,
                                 number(getElementTypeOrSelf(x), y));
  }
  Value buildBitcast(Value x) {
    return arith::BitcastOp::create(b, type.clone(b.getI64Type()), x);
  }

  Value reduce(Value x);
  Value series(Value r, int first, int last);
  Value scale(Value x);
  Estimate estimateSingle(Value x);
  Estimate estimateDouble(Value x);
  Value buildLibmFallback(Value x, const Estimate &estimate);

  ImplicitLocOpBuilder b;
  VectorType type;
  /// The k of x = k ln 2 + r, and k + `roundingShift`.
  Value power, shiftedPower;
};

} // namespace

Value ExpBuilder::number(Type element, double value) {
  return arith::ConstantOp::create(
      b, DenseElementsAttr::get(type.clone(element),
                                b.getFloatAttr(element, value)));
}

Value ExpBuilder::integer(unsigned bits, int64_t value) {
  return arith::ConstantOp::create(
      b, DenseElementsAttr::get(type.clone(b.getIntegerType(bits)),
                                APInt(bits, value, true)));
}

/// x - k ln 2, which is exact for the f64 nearest to ln 2.
Value ExpBuilder::reduce(Value x) {
  shiftedPower = fma(x, real(std::numbers::log2e), real(roundingShift));
  power = sub(shiftedPower, real(roundingShift));
  return fma(power, real(-std::numbers::ln2), x);
}

/// The sum of r^(n - first) / n!, for n from `first` to `last`.
Value ExpBuilder::series(Value r, int first, int last) {
  double factorial = 1;
  for (int n : llvm::seq_inclusive(1, last))
    factorial *= n;
  Value sum = real(1 / factorial);
  for (int n = last; n > first; --n)
    sum = fma(sum, r, real(1 / (factorial /= n)));
  return sum;
}

/// x 2^k, if that is a normal number.
Value ExpBuilder::scale(Value x) {
  Value exponent =
      arith::ShLIOp::create(b, buildBitcast(shiftedPower), integer(64, 52));
  return arith::BitcastOp::create(
      b, x.getType(), arith::AddIOp::create(b, buildBitcast(x), exponent));
}

/// In f64. The series errs by under 0.0002 units of an f32.
Estimate ExpBuilder::estimateSingle(Value x) {
  Value wide = arith::ExtFOp::create(b, type.clone(b.getF64Type()), x);
  Value y = scale(series(reduce(wide), 0, 9));
  // The 29 bits that rounding drops, as a fraction of 2^32.
  Value dropped = arith::ShLIOp::create(
      b,
      arith::TruncIOp::create(b, type.clone(b.getI32Type()), buildBitcast(y)),
      integer(32, 3));
  auto margin = int64_t(singleMargin * 0x1p32);
  Value fromBelowMidpoint =
      arith::AddIOp::create(b, dropped, integer(32, INT32_MIN + margin));
  return {arith::TruncFOp::create(b, type, y),
          arith::CmpIOp::create(b, arith::CmpIPredicate::ult, fromBelowMidpoint,
                                integer(32, 2 * margin))};
}

/// As a sum of two f64. The terms up to the square are summed exactly; the
/// rest, with the test at the end, is rounded six times.
Estimate ExpBuilder::estimateDouble(Value x) {
  Value r = reduce(x), half = mul(r, real(0.5));
  Value head = fma(r, half, r), high = add(real(1), head);
  Value lost = add(fma(r, half, sub(r, head)), add(sub(real(1), high), head));
  Value cube = mul(mul(r, r), r), rest = series(r, 3, 14);
  Value tail = mul(cube, rest);
  Value low = fma(cube, rest,
                  fma(mul(power, real(-ln2Remainder)), add(high, tail), lost));
  Value margin =
      fma(math::AbsFOp::create(b, tail), real(6 * 0x1p-53),
          arith::SelectOp::create(b, compare(CmpFPredicate::OLT, r, -0x1p-40),
                                  real(doubleMargin * 0x1p-53),
                                  real(doubleMargin * 0x1p-52)));
  Value above = add(high, add(low, margin)),
        below = add(high, sub(low, margin));
  return {scale(above),
          arith::CmpFOp::create(b, CmpFPredicate::UNE, above, below)};
}

Value ExpBuilder::buildLibmFallback(Value x, const Estimate &estimate) {
  auto width = int32_t(type.getNumElements());
  IntegerType setType = b.getIntegerType(width);
  Value none = arith::ConstantIntOp::create(b, setType, 0);
  Value unsure = vector::ExtractOp::create(
      b,
      vector::BitCastOp::create(b, VectorType::get(1, setType),
                                estimate.isUnsure),
      0);
  auto isPending = [&](OpBuilder &, Location, ValueRange state) {
    Value any =
        arith::CmpIOp::create(b, arith::CmpIPredicate::ne, state[0], none);
    // Mark the call as unlikely, so that vectors are spilled only on that path.
    scf::ConditionOp::create(
        b,
        LLVM::ExpectOp::create(b, any, arith::ConstantIntOp::create(b, 0, 1)),
        state);
  };
  auto callForFirst = [&](OpBuilder &, Location, ValueRange state) {
    Value lane = math::CountTrailingZerosOp::create(b, state[0]);
    Value result = math::ExpOp::create(
        b, vector::ExtractOp::create(
               b, x,
               arith::IndexCastUIOp::create(b, b.getIndexType(), lane)
                   .getResult()));
    Value rest = arith::AndIOp::create(
        b, state[0],
        arith::SubIOp::create(b, state[0],
                              arith::ConstantIntOp::create(b, setType, 1)));
    Value first = vector::BitCastOp::create(
        b, estimate.isUnsure.getType(),
        vector::BroadcastOp::create(b, VectorType::get(1, setType),
                                    arith::XOrIOp::create(b, state[0], rest)));
    scf::YieldOp::create(
        b, ValueRange{rest, arith::SelectOp::create(
                                b, first,
                                vector::BroadcastOp::create(b, type, result),
                                state[1])});
  };
  return scf::WhileOp::create(b, TypeRange{setType, type},
                              ValueRange{unsure, estimate.value}, isPending,
                              callForFirst)
      .getResult(1);
}

Value ExpBuilder::build(Value argument) {
  // An inactive lane may be poison, which must not propagate to the others.
  Value x = LLVM::FreezeOp::create(b, argument);
  bool isSingle = type.getElementType().isF32();
  Estimate estimate = isSingle ? estimateSingle(x) : estimateDouble(x);
  Value isFar = compare(CmpFPredicate::UGT, math::AbsFOp::create(b, x),
                        isSingle ? 87 : 708);
  // A result of under a quarter of the least denormal is zero.
  double vanishing = isSingle ? -105 : -746;
  Value isKept = compare(CmpFPredicate::UGE, x, vanishing);
  return buildLibmFallback(
      x, {arith::SelectOp::create(b, isKept, estimate.value,
                                  number(type.getElementType(), 0)),
          arith::AndIOp::create(
              b, isKept, arith::OrIOp::create(b, estimate.isUnsure, isFar))});
}

/// The lanes that call the library are kept as the bits of an integer, which
/// LLVM handles reliably only at a power of two up to this.
constexpr int64_t widthLimit = 32;

/// Pads or cuts the operand of `call` to vectors of a width that `ExpBuilder`
/// supports.
static Value buildInChunks(math::ExpOp call) {
  auto type = cast<VectorType>(call.getType());
  int64_t width = type.getNumElements();
  int64_t chunkWidth = std::min<int64_t>(llvm::PowerOf2Ceil(width), widthLimit);
  ExpBuilder exp(call, VectorType::get(chunkWidth, type.getElementType()));
  Value argument = call.getOperand();
  if (chunkWidth == width)
    return exp.build(argument);

  ImplicitLocOpBuilder b(call.getLoc(), call);
  Value result = argument;
  for (int64_t start = 0; start < width; start += chunkWidth) {
    int64_t count = std::min(chunkWidth, width - start);
    auto lanes = llvm::map_to_vector(llvm::seq(chunkWidth), [&](int64_t lane) {
      return start + std::min(lane, count - 1);
    });
    Value chunk =
        exp.build(vector::ShuffleOp::create(b, argument, argument, lanes));
    chunk = vector::ExtractStridedSliceOp::create(b, chunk, 0, count, 1);
    result = vector::InsertStridedSliceOp::create(b, chunk, result, start, 1);
  }
  return result;
}

namespace {

struct VectorizeExp : poly::impl::VectorizeExpBase<VectorizeExp> {
  void runOnOperation() override {
    SmallVector<math::ExpOp> calls;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->hasAttr(poly::skipAttrName))
        return WalkResult::skip();
      auto call = dyn_cast<math::ExpOp>(op);
      auto type = call ? dyn_cast<VectorType>(call.getType()) : nullptr;
      if (type && type.getRank() == 1 && !type.isScalable() &&
          type.getNumElements() > 1 &&
          isa<Float32Type, Float64Type>(type.getElementType()))
        calls.push_back(call);
      return WalkResult::advance();
    });
    for (math::ExpOp call : calls) {
      call.replaceAllUsesWith(buildInChunks(call));
      call.erase();
    }
  }
};

} // namespace
