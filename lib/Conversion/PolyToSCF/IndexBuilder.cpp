//===- IndexBuilder.cpp - isl's expressions as arith ops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexBuilder.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
using arith::CmpIPredicate;

constexpr int64_t parameterFactorLimit = (int64_t(1) << 60) / parameterLimit;

unsigned poly::widthOf(Value value) {
  auto type = value ? dyn_cast<VectorType>(value.getType()) : nullptr;
  return type ? type.getNumElements() : 0;
}

Type poly::widened(Type element, unsigned width) {
  if (width == 0)
    return element;
  if (!VectorType::isValidElementType(element))
    throw IslFailure{"an element type has no vector form"};
  return VectorType::get(width, element);
}

bool Predicate::isNever() const {
  return (scalar && matchPattern(scalar, m_Zero())) ||
         (lanes && matchPattern(lanes, m_Zero()));
}

IndexBuilder::Scope::Scope(IndexBuilder &owner, Block *block)
    : owner(owner), guard(owner.builder) {
  owner.scopes.emplace_back();
  owner.builder.setInsertionPointToEnd(block);
}

Value IndexBuilder::once(const Key &key, function_ref<Value()> build) {
  for (const auto &scope : scopes)
    if (auto found = scope.find(key); found != scope.end())
      return found->second;
  Value value = build();
  return scopes.back()[key] = value;
}

Value IndexBuilder::constant(TypedAttr value) {
  return once({value.getAsOpaquePointer(), 0, nullptr, nullptr, nullptr},
              [&] { return create<arith::ConstantOp>(value); });
}

Value IndexBuilder::index(int64_t value) {
  return constant(builder.getIndexAttr(value));
}

Value IndexBuilder::truth(bool value) {
  return constant(cast<TypedAttr>(builder.getBoolAttr(value)));
}

Value IndexBuilder::zero(Type type) {
  auto complexType = dyn_cast<ComplexType>(type);
  if (!complexType)
    return constant(builder.getZeroAttr(type));
  Value part = zero(complexType.getElementType());
  return create<complex::CreateOp>(type, part, part);
}

Value IndexBuilder::laneNumbers(unsigned width) {
  return constant(DenseElementsAttr::get(
      VectorType::get(width, builder.getIndexType()),
      ArrayRef(llvm::to_vector(llvm::seq<int64_t>(width)))));
}

Value IndexBuilder::canonical(Value value) {
  TypedAttr folded;
  if (value.getDefiningOp<arith::ConstantOp>() &&
      matchPattern(value, m_Constant(&folded)))
    return constant(folded);
  return value;
}

Value IndexBuilder::splat(Value value, unsigned width) {
  if (width == 0 || widthOf(value))
    return value;
  Type type = widened(value.getType(), width);
  return once({type.getAsOpaquePointer(), 0, value.getAsOpaquePointer(),
               nullptr, nullptr},
              [&] {
                return canonical(builder.createOrFold<vector::BroadcastOp>(
                    loc, type, value));
              });
}

template <typename Op, typename... Args>
Value IndexBuilder::fold(int64_t variant, Value lhs, Value rhs, Args... args) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  unsigned width = std::max(widthOf(lhs), widthOf(rhs));
  lhs = splat(lhs, width);
  rhs = splat(rhs, width);
  return once({TypeID::get<Op>().getAsOpaquePointer(), variant,
               lhs.getAsOpaquePointer(), rhs.getAsOpaquePointer(), nullptr},
              [&] {
                return canonical(
                    builder.createOrFold<Op>(loc, args..., lhs, rhs));
              });
}

Value IndexBuilder::add(Value lhs, Value rhs) {
  return fold<arith::AddIOp>(0, lhs, rhs);
}

Value IndexBuilder::sub(Value lhs, Value rhs) {
  return fold<arith::SubIOp>(0, lhs, rhs);
}

Value IndexBuilder::mul(Value lhs, Value rhs) {
  return fold<arith::MulIOp>(0, lhs, rhs);
}

Value IndexBuilder::floorDiv(Value lhs, int64_t divisor) {
  if (llvm::isPowerOf2_64(divisor))
    return fold<arith::ShRSIOp>(0, lhs, index(llvm::Log2_64(divisor)));
  // For negative x, floor(x / d) is ~(~x / d).
  Value sign = fold<arith::ShRSIOp>(0, lhs, index(63));
  Value quotient = fold<arith::DivUIOp>(0, fold<arith::XOrIOp>(0, lhs, sign),
                                        index(divisor));
  return fold<arith::XOrIOp>(0, quotient, sign);
}

Value IndexBuilder::min(Value lhs, Value rhs) {
  return fold<arith::MinSIOp>(0, lhs, rhs);
}

Value IndexBuilder::max(Value lhs, Value rhs) {
  return fold<arith::MaxSIOp>(0, lhs, rhs);
}

Value IndexBuilder::both(Value lhs, Value rhs) {
  return lhs == rhs ? lhs : fold<arith::AndIOp>(0, lhs, rhs);
}

Value IndexBuilder::either(Value lhs, Value rhs) {
  return lhs == rhs ? lhs : fold<arith::OrIOp>(0, lhs, rhs);
}

Value IndexBuilder::compare(CmpIPredicate kind, Value lhs, Value rhs) {
  return fold<arith::CmpIOp>(int64_t(kind), lhs, rhs, kind);
}

Value IndexBuilder::select(Value condition, Value lhs, Value rhs) {
  if (!condition)
    return lhs;
  unsigned width = std::max({widthOf(condition), widthOf(lhs), widthOf(rhs)});
  lhs = splat(lhs, width);
  rhs = splat(rhs, width);
  return once({TypeID::get<arith::SelectOp>().getAsOpaquePointer(), 0,
               condition.getAsOpaquePointer(), lhs.getAsOpaquePointer(),
               rhs.getAsOpaquePointer()},
              [&] {
                return builder.createOrFold<arith::SelectOp>(loc, condition,
                                                             lhs, rhs);
              });
}

Value IndexBuilder::evaluate(const isl::aff &expression) {
  // Add constant and vector terms last, so that adjacent accesses share the
  // other terms.
  Value sum, lanes;
  int64_t offset = getConstant(expression);
  auto addTerm = [&](int64_t factor, Value term) {
    if (std::optional<int64_t> known = getConstantIntValue(term))
      offset += factor * *known;
    else if (widthOf(term))
      lanes = add(lanes, mul(term, factor));
    else
      sum = add(sum, mul(term, factor));
  };
  auto addTerms = [&](isl_dim_type kind, function_ref<Value(unsigned)> term) {
    for (unsigned dim :
         llvm::seq(getSizeOrThrow(isl_aff_dim(expression.get(), kind)))) {
      int64_t factor = getCoefficient(expression, isl::dim(kind), dim);
      // isl's projections multiply coefficients, and the product could
      // overflow.
      if (std::abs(factor) >
          (kind == isl_dim_param ? parameterFactorLimit : parameterLimit))
        throw IslFailure{
            "a coefficient is so large that a bound could overflow"};
      if (factor)
        addTerm(factor, term(dim));
    }
  };
  addTerms(isl_dim_param, [&](unsigned dim) { return parameters[dim]; });
  addTerms(isl_dim_in, [&](unsigned dim) { return time[dim]; });
  addTerms(isl_dim_div, [&](unsigned dim) {
    return evaluate(floorArgument(expression, dim));
  });
  return floorDiv(add(add(sum, offset), lanes), getDenominator(expression));
}

SmallVector<Value> IndexBuilder::evaluate(const ScheduleFunction &function) {
  SmallVector<Value> results;
  for (const Piece &piece : function) {
    SmallVector<Value> values;
    for (const isl::aff &row : getRows(piece.function))
      values.push_back(evaluate(row));
    if (!results.empty()) {
      Value applies = merged(evaluate(piece.domain));
      for (auto [value, otherwise] : llvm::zip_equal(values, results))
        value = select(applies, value, otherwise);
    }
    results = values;
  }
  return results;
}

Value IndexBuilder::evaluate(const Constraint &constraint) {
  const isl::aff &expression = constraint.expression;
  unsigned rank = getSizeOrThrow(isl_aff_dim(expression.get(), isl_dim_in));
  unsigned width = rank ? widthOf(time[rank - 1]) : 0;
  int64_t factor =
      width ? getCoefficient(expression, isl::dim::in, rank - 1) : 0;
  if (constraint.isEquality || std::abs(factor) != 1 || hasFloor(expression))
    return compare(constraint.isEquality ? CmpIPredicate::eq
                                         : CmpIPredicate::sge,
                   evaluate(expression), index(0));

  // The active lanes are a prefix, or the complement of one.
  Value first = evaluate(isl::manage(
      isl_aff_set_coefficient_si(expression.copy(), isl_dim_in, rank - 1, 0)));
  Value length = factor < 0 ? add(first, 1) : sub(index(0), first);
  auto type = VectorType::get(width, builder.getI1Type());
  Value prefix =
      once({type.getAsOpaquePointer(), 1, length.getAsOpaquePointer(), nullptr,
            nullptr},
           [&]() -> Value {
             if (getConstantIntValue(length))
               return compare(CmpIPredicate::slt, laneNumbers(width), length);
             return create<vector::CreateMaskOp>(type, length);
           });
  return factor < 0 ? prefix : fold<arith::XOrIOp>(0, prefix, truth(true));
}

Predicate IndexBuilder::evaluate(const isl::set &set) {
  Predicate result{truth(false), nullptr};
  for (const isl::basic_set &part : computeDisjuncts(set)) {
    Predicate all;
    for (const Constraint &constraint : getConstraints(part)) {
      Value condition = evaluate(constraint);
      if (matchPattern(condition, m_One()))
        continue;
      Value &into = widthOf(condition) ? all.lanes : all.scalar;
      into = both(into, condition);
    }
    result = either(result, all);
  }
  return result;
}

Interval IndexBuilder::buildBounds(const isl::basic_set &set,
                                   Value &condition) {
  unsigned last = getDimCount(set) - 1;
  Interval interval;
  for (const Constraint &constraint : getConstraints(set)) {
    if (hasFloor(constraint.expression))
      throw IslFailure{"a loop bound has a floor"};
    int64_t factor = getCoefficient(constraint.expression, isl::dim::in, last);
    isl::aff rest = isl::manage(
        isl_aff_drop_dims(constraint.expression.copy(), isl_dim_in, last, 1));
    if (factor == 0) {
      condition =
          both(condition, evaluate(Constraint{rest, constraint.isEquality}));
      continue;
    }
    int64_t divisor = std::abs(factor);
    isl::aff bound = factor > 0 ? rest.neg() : rest;
    if (factor > 0 || constraint.isEquality)
      interval.lower =
          max(interval.lower,
              floorDiv(evaluate(bound.add_constant(divisor - 1)), divisor));
    if (factor < 0 || constraint.isEquality)
      interval.upper =
          min(interval.upper,
              floorDiv(evaluate(bound.add_constant(divisor)), divisor));
  }
  return interval;
}

Interval IndexBuilder::intervalAround(const isl::set &set) {
  Interval all;
  for (const isl::basic_set &part :
       computeDisjuncts(removeExistentials(set).coalesce())) {
    Value unused;
    Interval bounds = buildBounds(part, unused);
    if (!bounds.lower || !bounds.upper)
      throw IslFailure{"a loop has no bound"};
    all = {min(all.lower, bounds.lower), max(all.upper, bounds.upper)};
  }
  return all.lower ? all : Interval{index(0), index(0)};
}

Predicate IndexBuilder::both(const Predicate &lhs, const Predicate &rhs) {
  return {both(lhs.scalar, rhs.scalar), both(lhs.lanes, rhs.lanes)};
}

Predicate IndexBuilder::either(const Predicate &lhs, const Predicate &rhs) {
  if (lhs.isNever() || rhs.isAlways())
    return rhs;
  if (rhs.isNever() || lhs.isAlways())
    return lhs;
  auto unite = [&](Value first, Value second) {
    return first && second ? either(first, second) : Value();
  };
  if (lhs.lanes == rhs.lanes || lhs.scalar == rhs.scalar)
    return {unite(lhs.scalar, rhs.scalar), unite(lhs.lanes, rhs.lanes)};
  return {nullptr, either(merged(lhs), merged(rhs))};
}

Value IndexBuilder::merged(const Predicate &predicate) {
  return both(predicate.lanes, predicate.scalar);
}

Value IndexBuilder::anyLane(const Predicate &predicate) {
  if (!predicate.lanes)
    return predicate.scalar;
  if (matchPattern(predicate.lanes, m_Constant()))
    return predicate.isNever() ? truth(false) : predicate.scalar;
  Value any = once({TypeID::get<vector::ReductionOp>().getAsOpaquePointer(), 0,
                    predicate.lanes.getAsOpaquePointer(), nullptr, nullptr},
                   [&] {
                     return create<vector::ReductionOp>(
                         vector::CombiningKind::OR, predicate.lanes);
                   });
  return both(predicate.scalar, any);
}
