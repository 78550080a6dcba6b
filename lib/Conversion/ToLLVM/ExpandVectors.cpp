//===- ExpandVectors.cpp - Vector ops that LLVM lacks ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"

#include "polymlir/Conversion/Transpose.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

using namespace mlir;

namespace {

/// Transposes a square as generated loops do.
struct TransposeByShuffles : OpRewritePattern<vector::TransposeOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(vector::TransposeOp op,
                                PatternRewriter &rewriter) const override {
    VectorType type = op.getSourceVectorType();
    if (type.getRank() != 2 || type.isScalable() ||
        op.getPermutation().front() != 1)
      return failure();
    int64_t n = type.getDimSize(0);
    if (type.getDimSize(1) != n || !llvm::isPowerOf2_64(n))
      return failure();

    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    SmallVector<Value> rows;
    for (int64_t row = 0; row < n; ++row)
      rows.push_back(vector::ExtractOp::create(b, op.getVector(), row));
    rows = polymlir::buildTranspose(b, b.getLoc(), rows);
    Value result = ub::PoisonOp::create(b, type);
    for (int64_t row = 0; row < n; ++row)
      result = vector::InsertOp::create(b, rows[row], result, row);
    rewriter.replaceOp(op, result);
    return success();
  }
};

/// Compares lane numbers in one register, after clamping the bound so that it
/// fits.
struct MaskByComparison : OpRewritePattern<vector::CreateMaskOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(vector::CreateMaskOp op,
                                PatternRewriter &rewriter) const override {
    VectorType type = op.getVectorType();
    if (type.getRank() != 1 || type.isScalable())
      return failure();
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    auto width = static_cast<int32_t>(type.getDimSize(0));
    Value bound = arith::MinSIOp::create(
        b, op.getOperand(0), arith::ConstantIndexOp::create(b, width));
    bound =
        arith::MaxSIOp::create(b, bound, arith::ConstantIndexOp::create(b, 0));
    unsigned bits = width == 32 ? 16 : width == 64 ? 8 : 32;
    bound = arith::IndexCastOp::create(b, b.getIntegerType(bits), bound);
    Value lanes = arith::ConstantOp::create(
        b, DenseElementsAttr::get(
               type.clone(bound.getType()),
               llvm::map_to_vector(llvm::seq(width), [&](int32_t lane) {
                 return APInt(bits, lane);
               })));
    rewriter.replaceOpWithNewOp<arith::CmpIOp>(
        op, arith::CmpIPredicate::slt, lanes,
        vector::BroadcastOp::create(b, lanes.getType(), bound));
    return success();
  }
};

} // namespace

void polymlir::populateVectorExpansion(RewritePatternSet &patterns) {
  using namespace vector;
  patterns.add<TransposeByShuffles, MaskByComparison>(patterns.getContext(),
                                                      /*benefit=*/10);
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::Shuffle1D);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerParallel);
}
