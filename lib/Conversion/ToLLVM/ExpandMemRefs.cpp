//===- ExpandMemRefs.cpp - Copies and views -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace {

/// Upstream lowers a copy between contiguous buffers to memcpy, and any other
/// to a call to its runtime. This turns the others into loops.
struct CopyByLoops : OpRewritePattern<memref::CopyOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(memref::CopyOp op,
                                PatternRewriter &rewriter) const override {
    auto sourceType = dyn_cast<MemRefType>(op.getSource().getType());
    auto targetType = dyn_cast<MemRefType>(op.getTarget().getType());
    if (!sourceType && !targetType)
      return failure();
    if (sourceType && targetType && sourceType.getLayout().isIdentity() &&
        targetType.getLayout().isIdentity())
      return failure();

    Location loc = op.getLoc();
    int64_t rank = (sourceType ? sourceType : targetType).getRank();
    auto ranked = [&](TypedValue<BaseMemRefType> buffer) -> Value {
      BaseMemRefType type = buffer.getType();
      if (type.hasRank())
        return buffer;
      SmallVector<int64_t> unknown(rank, ShapedType::kDynamic);
      auto layout =
          StridedLayoutAttr::get(getContext(), ShapedType::kDynamic, unknown);
      return memref::CastOp::create(
          rewriter, loc,
          MemRefType::get(unknown, type.getElementType(), layout,
                          type.getMemorySpace()),
          buffer);
    };
    Value source = ranked(op.getSource()), target = ranked(op.getTarget());
    SmallVector<Value> zeros(rank,
                             arith::ConstantIndexOp::create(rewriter, loc, 0));
    SmallVector<Value> ones(rank,
                            arith::ConstantIndexOp::create(rewriter, loc, 1));
    SmallVector<Value> sizes;
    for (int64_t dim = 0; dim < rank; ++dim)
      sizes.push_back(rewriter.createOrFold<memref::DimOp>(loc, source, dim));
    scf::buildLoopNest(rewriter, loc, zeros, sizes, ones,
                       [&](OpBuilder &b, Location, ValueRange at) {
                         Value element =
                             memref::LoadOp::create(b, loc, source, at);
                         memref::StoreOp::create(b, loc, element, target, at);
                       });
    rewriter.eraseOp(op);
    return success();
  }
};

} // namespace

void polymlir::populateMemRefExpansion(RewritePatternSet &patterns) {
  patterns.add<CopyByLoops>(patterns.getContext());
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
}

static void expandShape(memref::ExpandShapeOp op) {
  Location loc = op.getLoc();
  OpBuilder b(op);
  auto source = memref::ExtractStridedMetadataOp::create(b, loc, op.getSrc());
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  SmallVector<OpFoldResult> strides(sizes.size(), b.getIndexAttr(1));
  for (auto [group, innermost] :
       llvm::zip(op.getReassociationIndices(), source.getStrides())) {
    Value stride = innermost;
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = stride;
      stride = arith::MulIOp::create(
          b, loc, stride, getValueOrCreateConstantIndexOp(b, loc, sizes[dim]));
    }
  }

  // The operands must be static exactly where the type is.
  MemRefType type = op.getResultType();
  auto agree = [&](OpFoldResult value, int64_t inType) -> OpFoldResult {
    if (ShapedType::isDynamic(inType))
      return getValueOrCreateConstantIndexOp(b, loc, value);
    return b.getIndexAttr(inType);
  };
  auto [typeStrides, typeOffset] = type.getStridesAndOffset();
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    sizes[dim] = agree(sizes[dim], type.getDimSize(dim));
    strides[dim] = agree(strides[dim], typeStrides[dim]);
  }
  op.replaceAllUsesWith(
      memref::ReinterpretCastOp::create(b, loc, type, source.getBaseBuffer(),
                                        agree(source.getOffset(), typeOffset),
                                        sizes, strides)
          .getResult());
  op.erase();
}

void polymlir::expandShapes(ModuleOp module) { module.walk(expandShape); }
