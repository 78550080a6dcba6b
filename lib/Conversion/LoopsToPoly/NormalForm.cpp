//===- NormalForm.cpp - Loops reduced to four ops -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NormalForm.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

void raising::refuse(const Twine &subject, Location loc, const Twine &problem) {
  std::string place;
  if (auto source = loc->findInstanceOf<FileLineColLoc>())
    place = " at line " + std::to_string(source.getLine());
  throw Refusal{(subject + place + " " + problem).str()};
}

void raising::refuse(Operation *op, const Twine &problem) {
  refuse("'" + op->getName().getStringRef() + "'", op->getLoc(), problem);
}

SmallVector<Operation *> NormalForm::accesses() const {
  SmallVector<Operation *> found;
  body->walk([&](Operation *op) {
    if (isa<memref::LoadOp, memref::StoreOp>(op))
      found.push_back(op);
  });
  return found;
}

OpOperand &raising::memrefOf(Operation *access) {
  if (auto load = dyn_cast<memref::LoadOp>(access))
    return load.getMemrefMutable();
  return cast<memref::StoreOp>(access).getMemrefMutable();
}

OperandRange raising::subscriptsOf(Operation *access) {
  return access->getOperands().drop_front(memrefOf(access).getOperandNumber() +
                                          1);
}

void raising::redirect(Operation *access, Value memref, ValueRange subscripts) {
  memrefOf(access).set(memref);
  access->setOperands(memrefOf(access).getOperandNumber() + 1,
                      subscriptsOf(access).size(), subscripts);
}

bool raising::isScalar(Type type) {
  return type.isSignlessIntOrIndexOrFloat() || isa<ComplexType>(type);
}

Value FormBuilder::index(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value FormBuilder::index(OpFoldResult value) {
  if (auto dynamic = dyn_cast<Value>(value))
    return dynamic;
  return index(cast<IntegerAttr>(cast<Attribute>(value)).getInt());
}

Value FormBuilder::add(Value lhs, Value rhs) {
  return createOrFold<arith::AddIOp>(lhs, rhs);
}

Value FormBuilder::sub(Value lhs, Value rhs) {
  return createOrFold<arith::SubIOp>(lhs, rhs);
}

Value FormBuilder::mul(Value lhs, Value rhs) {
  return createOrFold<arith::MulIOp>(lhs, rhs);
}

Value FormBuilder::floorDiv(Value lhs, Value rhs) {
  return createOrFold<arith::FloorDivSIOp>(lhs, rhs);
}

Value FormBuilder::mod(Value lhs, Value rhs) {
  return sub(lhs, mul(floorDiv(lhs, rhs), rhs));
}

Value FormBuilder::compare(arith::CmpIPredicate predicate, Value lhs,
                           Value rhs) {
  return arith::CmpIOp::create(*this, predicate, lhs, rhs);
}

Value FormBuilder::convert(Value value, Type type, bool isUnsigned) {
  if (value.getType() == type)
    return value;
  if (isUnsigned)
    return arith::IndexCastUIOp::create(*this, type, value);
  return arith::IndexCastOp::create(*this, type, value);
}

Value FormBuilder::extent(Value memref, unsigned dim) {
  return createOrFold<memref::DimOp>(memref, index(dim));
}

Value FormBuilder::expand(AffineExpr expr, unsigned numDims,
                          ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return index(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[numDims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Value lhs = expand(binary.getLHS(), numDims, operands);
  Value rhs = expand(binary.getRHS(), numDims, operands);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return add(lhs, rhs);
  case AffineExprKind::Mul:
    return mul(lhs, rhs);
  case AffineExprKind::Mod:
    return mod(lhs, rhs);
  case AffineExprKind::FloorDiv:
    return floorDiv(lhs, rhs);
  default:
    return createOrFold<arith::CeilDivSIOp>(lhs, rhs);
  }
}

SmallVector<Value> FormBuilder::expand(AffineMap map, ValueRange operands) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
    return expand(expr, map.getNumDims(), operands);
  });
}

Value FormBuilder::linearize(ValueRange subscripts, ValueRange extents) {
  Value place = subscripts.front();
  for (auto [subscript, extent] :
       llvm::drop_begin(llvm::zip_equal(subscripts, extents)))
    place = add(mul(place, extent), subscript);
  return place;
}

SmallVector<Value> FormBuilder::delinearize(Value place, ValueRange extents) {
  SmallVector<Value> subscripts(extents.size());
  for (unsigned dim = extents.size() - 1; dim > 0; --dim) {
    subscripts[dim] = mod(place, extents[dim]);
    place = floorDiv(place, extents[dim]);
  }
  subscripts.front() = place;
  return subscripts;
}

Value FormBuilder::scalarLocal(Type type) {
  return memref::AllocaOp::create(*this, MemRefType::get({}, type));
}

Value FormBuilder::load(Value local) {
  return memref::LoadOp::create(*this, local, ValueRange());
}

void FormBuilder::store(Value value, Value local) {
  memref::StoreOp::create(*this, value, local, ValueRange());
}
