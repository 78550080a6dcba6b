//===- Views.cpp - Conditions on views of memrefs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Views.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace polymlir;

Value polymlir::getViewRoot(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  return memref;
}

memref::ReinterpretCastOp polymlir::getReinterpretation(Value view) {
  auto op = view.getDefiningOp<memref::ReinterpretCastOp>();
  auto source = op ? dyn_cast<MemRefType>(op.getSource().getType()) : nullptr;
  // The result of another view or of a conversion may understate the buffer.
  if (!source || source.getRank() == 0 || !source.getLayout().isIdentity() ||
      isa_and_present<memref::ReinterpretCastOp, memref::SubViewOp,
                      UnrealizedConversionCastOp>(
          op.getSource().getDefiningOp()))
    return nullptr;
  return op;
}

Value polymlir::buildElementCount(CheckBuilder &b, Value memref) {
  Value count = b.buildIndex(1);
  for (int64_t dim = 0; dim < cast<MemRefType>(memref.getType()).getRank();
       ++dim)
    count = b.multiply(count, b.buildSize(memref, dim));
  return count;
}

StridedLayout polymlir::buildViewLayout(CheckBuilder &b,
                                        memref::ReinterpretCastOp op) {
  auto widen = [&](OpFoldResult value) { return b.widen(value); };
  return {b.widen(op.getMixedOffsets().front()),
          llvm::map_to_vector(op.getMixedSizes(), widen),
          llvm::map_to_vector(op.getMixedStrides(), widen)};
}

Value polymlir::buildIsWithinSource(CheckBuilder &b, Value view) {
  memref::ReinterpretCastOp op = getReinterpretation(view);
  if (!op)
    return b.buildBool(true);
  StridedLayout layout = buildViewLayout(b, op);
  auto [low, high] = b.buildOffsetRange(layout);
  Value count = b.widen(buildElementCount(b, op.getSource()));
  return b.buildOr(b.buildIsEmpty(layout),
                   b.buildAnd(b.compare(Predicate::ult, low, count),
                              b.compare(Predicate::ult, high, count)));
}

Value polymlir::buildHasStrides(CheckBuilder &b, Value memref,
                                MemRefType type) {
  StridedLayout layout = b.buildLayout(memref);
  SmallVector<int64_t> expectedStrides = type.getStridesAndOffset().first;
  Value isValid = b.buildBool(true);
  for (auto [size, stride, expected] :
       llvm::zip_equal(layout.sizes, layout.strides, expectedStrides))
    if (ShapedType::isStatic(expected))
      isValid = b.buildAnd(
          isValid, b.buildOr(b.compare(Predicate::eq, size, 1),
                             b.compare(Predicate::eq, stride, expected)));
  return b.buildOr(isValid, b.buildIsEmpty(layout));
}

Value polymlir::buildIsCollapsible(CheckBuilder &b,
                                   memref::CollapseShapeOp op) {
  StridedLayout layout = b.buildLayout(op.getSrc());
  Value isValid = b.buildBool(true);
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value isInnermost = b.buildBool(true), expected = b.buildWide(0);
    for (int64_t dim : llvm::reverse(group)) {
      Value size = layout.sizes[dim], stride = layout.strides[dim];
      Value isUnit = b.compare(Predicate::eq, size, 1);
      isValid = b.buildAnd(
          isValid, b.buildOr(b.buildOr(isUnit, isInnermost),
                             b.compare(Predicate::eq, stride, expected)));
      expected = arith::SelectOp::create(b, isUnit, expected,
                                         b.multiply(stride, size));
      isInnermost = b.buildAnd(isInnermost, isUnit);
    }
  }
  return b.buildOr(isValid, b.buildIsEmpty(layout));
}
