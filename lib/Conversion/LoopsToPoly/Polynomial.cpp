//===- Polynomial.cpp - Subscripts with run-time strides ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Polynomial.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

/// The ops that are followed for one subscript.
constexpr unsigned stepLimit = 256;

std::optional<Product> Product::dividedBy(const Product &divisor) const {
  if (number % divisor.number != 0)
    return std::nullopt;
  Product quotient{number / divisor.number, factors};
  for (Value factor : divisor.factors) {
    auto *found = llvm::find(quotient.factors, factor);
    if (found == quotient.factors.end())
      return std::nullopt;
    quotient.factors.erase(found);
  }
  return quotient;
}

bool Product::hasFactorsOf(const Product &other) const {
  return std::is_permutation(factors.begin(), factors.end(),
                             other.factors.begin(), other.factors.end());
}

Value Product::build(FormBuilder &builder) const {
  Value product = builder.index(1);
  for (Value factor : factors)
    product =
        builder.mul(product, builder.convert(factor, builder.getIndexType()));
  return builder.mul(product, builder.index(number));
}

Value raising::buildSum(FormBuilder &builder, ArrayRef<Summand> sum) {
  Value total = builder.index(0);
  for (const auto &[scale, variable] : sum) {
    Value part = scale.build(builder);
    if (variable)
      part =
          builder.mul(builder.convert(variable, builder.getIndexType()), part);
    total = builder.add(total, part);
  }
  return total;
}

Value raising::atomOf(Value value, Invariants &invariants) {
  value = invariants.hoist(value);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::ExtSIOp>(op) &&
      widthOf(value.getType()) >= widthOf(op->getOperand(0).getType()))
    return atomOf(op->getOperand(0), invariants);
  return value;
}

namespace {

struct Expansion {
  bool add(Value value, Product scale, Sum &sum);
  bool addProduct(Value lhs, Value rhs, Product scale, Sum &sum);
  bool addExtension(Operation *op, const Product &scale, Sum &sum);
  bool multiply(Product &product, Value factor);
  std::optional<int64_t> getConstant(Value value);

  ArrayRef<Value> atoms;
  Terms &terms;
  Invariants &invariants;
  Polynomial &result;
  unsigned steps = 0;
};

} // namespace

static bool scaleBy(Product &product, int64_t number) {
  return !llvm::MulOverflow(product.number, number, product.number) &&
         Interval{-poly::parameterLimit, poly::parameterLimit}.contains(
             {product.number, product.number});
}

std::optional<int64_t> Expansion::getConstant(Value value) {
  std::optional<Term> term = terms.termOf(value);
  if (!term || term->kind != Term::Kind::Constant)
    return std::nullopt;
  return term->number;
}

bool Expansion::multiply(Product &product, Value factor) {
  factor = terms.resolve(factor);
  if (std::optional<int64_t> number = getConstant(factor))
    return scaleBy(product, *number);
  if (auto mul = factor.getDefiningOp<arith::MulIOp>())
    return ++steps < stepLimit && multiply(product, mul.getLhs()) &&
           multiply(product, mul.getRhs());
  product.factors.push_back(atomOf(factor, invariants));
  return terms.isAffine(factor);
}

bool Expansion::addProduct(Value lhs, Value rhs, Product scale, Sum &sum) {
  if (getConstant(lhs) || !invariants.isFixed(rhs))
    std::swap(lhs, rhs);
  if (!invariants.isFixed(rhs) || !multiply(scale, rhs))
    return false;
  if (getConstant(rhs) || !invariants.isFixed(lhs))
    return add(lhs, scale, sum);
  bool fits = multiply(scale, lhs);
  sum.push_back({scale, nullptr});
  return fits;
}

bool Expansion::addExtension(Operation *op, const Product &scale, Sum &sum) {
  Value source = op->getOperand(0);
  bool isSigned = isa<arith::IndexCastOp, arith::ExtSIOp>(op);
  Sum inner;
  if (widthOf(source.getType()) > 32 || !add(source, Product(), inner))
    return false;
  result.extended.push_back(
      {inner, intervalOf(source.getType(),
                         isSigned ? Reading::Signed : Reading::Unsigned)});
  for (Summand &summand : inner) {
    if (!scaleBy(summand.scale, scale.number))
      return false;
    llvm::append_range(summand.scale.factors, scale.factors);
    sum.push_back(summand);
  }
  return true;
}

bool Expansion::add(Value value, Product scale, Sum &sum) {
  value = terms.resolve(value);
  if (++steps >= stepLimit || widthOf(value.getType()) > 64)
    return false;
  if (scale.number == 0)
    return true;
  bool isFixed = invariants.isFixed(value);
  Operation *op = value.getDefiningOp();
  if (isFixed && (getConstant(value) ||
                  llvm::is_contained(atoms, atomOf(value, invariants))))
    op = nullptr;

  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op))
    return add(op->getOperand(0), scale, sum) &&
           scaleBy(scale, isa<arith::AddIOp>(op) ? 1 : -1) &&
           add(op->getOperand(1), scale, sum);
  if (isa_and_present<arith::MulIOp>(op))
    return addProduct(op->getOperand(0), op->getOperand(1), scale, sum);
  if (isa_and_present<arith::ShLIOp>(op))
    if (auto bits = getConstant(op->getOperand(1));
        bits && uint64_t(*bits) < 32)
      return scaleBy(scale, int64_t(1) << *bits) &&
             add(op->getOperand(0), scale, sum);
  if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
                      arith::ExtUIOp, arith::TruncIOp>(op)) {
    if (widthOf(value.getType()) <= widthOf(op->getOperand(0).getType()))
      return add(op->getOperand(0), scale, sum);
    if (!isFixed)
      return addExtension(op, scale, sum);
  }

  if (isFixed ? !multiply(scale, value) : !terms.isAffine(value))
    return false;
  if (scale.number != 0)
    sum.push_back({scale, isFixed ? nullptr : value});
  return true;
}

std::optional<Polynomial> raising::multiplyOut(Value value,
                                               ArrayRef<Value> atoms,
                                               Terms &terms,
                                               Invariants &invariants) {
  Polynomial result;
  if (!Expansion{atoms, terms, invariants, result}.add(value, Product(),
                                                       result.sum))
    return std::nullopt;
  return result;
}
