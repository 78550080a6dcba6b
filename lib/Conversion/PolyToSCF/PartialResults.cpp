//===- PartialResults.cpp - Vectorised reductions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PartialResults.h"

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static std::pair<vector::CombiningKind, arith::AtomicRMWKind>
getCombiner(Reduction::Kind kind, bool isFloat) {
  using Lanes = vector::CombiningKind;
  using Scalar = arith::AtomicRMWKind;
  switch (kind) {
  case Reduction::Kind::Add:
    return {Lanes::ADD, isFloat ? Scalar::addf : Scalar::addi};
  case Reduction::Kind::Mul:
    return {Lanes::MUL, isFloat ? Scalar::mulf : Scalar::muli};
  case Reduction::Kind::And:
    return {Lanes::AND, Scalar::andi};
  case Reduction::Kind::Or:
    return {Lanes::OR, Scalar::ori};
  case Reduction::Kind::Xor:
    return {Lanes::XOR, Scalar::addi};
  case Reduction::Kind::MinSigned:
    return {Lanes::MINSI, Scalar::mins};
  case Reduction::Kind::MaxSigned:
    return {Lanes::MAXSI, Scalar::maxs};
  case Reduction::Kind::MinUnsigned:
    return {Lanes::MINUI, Scalar::minu};
  case Reduction::Kind::MaxUnsigned:
    return {Lanes::MAXUI, Scalar::maxu};
  case Reduction::Kind::Minimum:
  case Reduction::Kind::Less:
    return {Lanes::MINIMUMF, Scalar::minimumf};
  case Reduction::Kind::Maximum:
  case Reduction::Kind::Greater:
    return {Lanes::MAXIMUMF, Scalar::maximumf};
  }
  llvm_unreachable("every kind is handled");
}

void poly::allowPartialResults(const Statement &reduction) {
  Operation *update = reduction.write().op.getValue().getDefiningOp();
  makeSpeculatable(update);
  if (auto select = dyn_cast<arith::SelectOp>(update))
    update = select.getCondition().getDefiningOp();
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(update);
  if (arith::FastMathFlagsAttr flags =
          flagged ? flagged.getFastMathFlagsAttr() : nullptr)
    update->setAttr(
        flagged.getFastMathAttrName(),
        arith::FastMathFlagsAttr::get(
            update->getContext(),
            bitEnumClear(flags.getValue(), arith::FastMathFlags::ninf)));
}

Value poly::buildIdentity(IndexBuilder &b, Reduction::Kind kind, Type type) {
  if (isa<FloatType>(type) && kind == Reduction::Kind::Add)
    return b.constant(b.builder.getFloatAttr(type, -0.0));
  Type sized = type.isIndex() ? b.builder.getI64Type() : type;
  TypedAttr identity = arith::getIdentityValueAttr(
      getCombiner(kind, isa<FloatType>(type)).second, sized, b.builder, b.loc);
  return type.isIndex() ? b.index(cast<IntegerAttr>(identity).getInt())
                        : b.constant(identity);
}

Value poly::combine(IndexBuilder &b, Reduction::Kind kind, Value lanes,
                    Value total) {
  bool isFloat = isa<FloatType>(total.getType());
  vector::CombiningKind combiner = getCombiner(kind, isFloat).first;
  if (kind != Reduction::Kind::Greater && kind != Reduction::Kind::Less)
    return b.create<vector::ReductionOp>(combiner, lanes, total,
                                         isFloat ? arith::FastMathFlags::reassoc
                                                 : arith::FastMathFlags::none);
  // No lane holds a NaN.
  Value best = b.create<vector::ReductionOp>(combiner, lanes,
                                             arith::FastMathFlags::nnan);
  return b.select(b.create<arith::CmpFOp>(kind == Reduction::Kind::Greater
                                              ? arith::CmpFPredicate::OGT
                                              : arith::CmpFPredicate::OLT,
                                          best, total),
                  best, total);
}

Value poly::addPairs(IndexBuilder &b, Value terms, const Predicate &predicate) {
  terms = b.select(predicate.lanes, terms, b.zero(terms.getType()));
  auto half = [&](int64_t first) -> Value {
    return b.create<vector::ShuffleOp>(
        terms, terms,
        llvm::map_to_vector(llvm::seq<int64_t>(widthOf(terms) / 2),
                            [&](int64_t lane) { return 2 * lane + first; }));
  };
  return b.add(half(0), half(1));
}
