//===- CheckBuilder.cpp - Integer arithmetic for run-time checks ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckBuilder.h"

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace polymlir;

constexpr unsigned wideBitWidth = 128;

unsigned polymlir::getBitWidth(Type type) {
  return poly::widthOf(getElementTypeOrSelf(type));
}

Value CheckBuilder::buildConstant(Type type, const APInt &value) {
  TypedAttr scalar = getIntegerAttr(getElementTypeOrSelf(type),
                                    value.sextOrTrunc(getBitWidth(type)));
  auto shaped = dyn_cast<ShapedType>(type);
  return arith::ConstantOp::create(
      *this, shaped ? cast<TypedAttr>(DenseElementsAttr::get(shaped, scalar))
                    : scalar);
}

Value CheckBuilder::buildConstant(Type type, int64_t value) {
  return buildConstant(type, APInt(64, value, /*isSigned=*/true));
}

Value CheckBuilder::buildBool(bool value) {
  return arith::ConstantOp::create(*this, getBoolAttr(value));
}

Value CheckBuilder::buildIndex(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value CheckBuilder::buildWide(int64_t value) {
  return buildConstant(getIntegerType(wideBitWidth), value);
}

Value CheckBuilder::widen(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return buildWide(*constant);
  return arith::IndexCastOp::create(*this, getIntegerType(wideBitWidth),
                                    cast<Value>(index));
}

Value CheckBuilder::add(Value lhs, Value rhs) {
  return createOrFold<arith::AddIOp>(lhs, rhs);
}

Value CheckBuilder::subtract(Value lhs, Value rhs) {
  return createOrFold<arith::SubIOp>(lhs, rhs);
}

Value CheckBuilder::multiply(Value lhs, Value rhs) {
  return createOrFold<arith::MulIOp>(lhs, rhs);
}

Value CheckBuilder::compare(Predicate predicate, Value lhs, Value rhs) {
  return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
}

Value CheckBuilder::compare(Predicate predicate, Value lhs, int64_t rhs) {
  return compare(predicate, lhs, buildConstant(lhs.getType(), rhs));
}

// The folders expect a constant on the right.
Value CheckBuilder::buildAnd(Value lhs, Value rhs) {
  if (matchPattern(lhs, m_Constant()))
    std::swap(lhs, rhs);
  return createOrFold<arith::AndIOp>(lhs, rhs);
}

Value CheckBuilder::buildOr(Value lhs, Value rhs) {
  if (matchPattern(lhs, m_Constant()))
    std::swap(lhs, rhs);
  return createOrFold<arith::OrIOp>(lhs, rhs);
}

Value CheckBuilder::buildNot(Value condition) {
  return createOrFold<arith::XOrIOp>(condition, buildBool(true));
}

Value CheckBuilder::buildIf(Value condition, Type type,
                            function_ref<Value()> thenValue) {
  if (matchPattern(condition, m_One()))
    return thenValue();
  auto branch =
      scf::IfOp::create(*this, type, condition, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(*this, thenValue());
  setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(
      *this, arith::ConstantOp::create(*this, getZeroAttr(type)).getResult());
  return branch.getResult(0);
}

Value CheckBuilder::buildSize(Value memref, int64_t dim) {
  return createOrFold<arith::MaxSIOp>(createOrFold<memref::DimOp>(memref, dim),
                                      buildIndex(0));
}

StridedLayout CheckBuilder::buildLayout(Value memref) {
  auto metadata = memref::ExtractStridedMetadataOp::create(*this, memref);
  StridedLayout layout{widen(metadata.getOffset()), {}, {}};
  for (auto [size, stride] :
       llvm::zip_equal(metadata.getSizes(), metadata.getStrides())) {
    layout.sizes.push_back(widen(size));
    layout.strides.push_back(widen(stride));
  }
  return layout;
}

Value CheckBuilder::buildOffset(const StridedLayout &layout,
                                ValueRange indices) {
  Value offset = layout.offset;
  for (auto [index, stride] : llvm::zip_equal(indices, layout.strides))
    offset = add(offset, multiply(index, stride));
  return offset;
}

std::pair<Value, Value>
CheckBuilder::buildOffsetRange(const StridedLayout &layout) {
  Value low = layout.offset, high = low, zero = buildWide(0);
  for (auto [size, stride] : llvm::zip_equal(layout.sizes, layout.strides)) {
    Value span = multiply(subtract(size, buildWide(1)), stride);
    low = add(low, createOrFold<arith::MinSIOp>(span, zero));
    high = add(high, createOrFold<arith::MaxSIOp>(span, zero));
  }
  return {low, high};
}

Value CheckBuilder::buildIsEmpty(const StridedLayout &layout) {
  Value isEmpty = buildBool(false);
  for (Value size : layout.sizes)
    isEmpty = buildOr(isEmpty, compare(Predicate::sle, size, 0));
  return isEmpty;
}
