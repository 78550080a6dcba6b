//===- Normalizer.h - Copy loops in normal form -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALIZER_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALIZER_H

#include "NormalForm.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace polymlir::raising {

/// The values `lower`, `lower + step`, ... below `upper`.
struct Steps {
  mlir::Value lower, upper, step;
  bool isUnsigned = false;
};

class Normalizer {
public:
  Normalizer(NormalForm &form, mlir::Operation *symbolScope)
      : form(form), symbolScope(symbolScope),
        builder(FormBuilder(symbolScope->getLoc(), form.body,
                            form.body->begin())) {}

  void copyRegion(llvm::ArrayRef<mlir::Operation *> ops,
                  llvm::ArrayRef<mlir::Value> escaping);

private:
  using Values = llvm::SmallVector<mlir::Value>;
  /// From the counters and the carried values to the next carried values.
  using Body = llvm::function_ref<Values(mlir::ValueRange, mlir::ValueRange)>;

  mlir::Value copyOf(mlir::Value value) const {
    return copies.lookupOrDefault(value);
  }
  Values copiesOf(mlir::ValueRange values) const {
    return llvm::map_to_vector(values,
                               [&](mlir::Value v) { return copyOf(v); });
  }

  void copy(mlir::Operation *op);
  /// Gives the operands of the terminator.
  Values copy(mlir::Block &block, mlir::ValueRange arguments = {});

  // Each gives the results of the op.
  Values rewrite(mlir::affine::AffineForOp loop);
  Values rewrite(mlir::affine::AffineParallelOp loop);
  Values rewrite(mlir::scf::ForOp loop);
  Values rewrite(mlir::scf::ParallelOp loop);
  Values rewrite(mlir::scf::ForallOp loop);
  Values rewrite(mlir::scf::WhileOp loop);
  Values rewrite(mlir::affine::AffineIfOp op);
  Values rewrite(mlir::scf::IfOp op);
  Values rewrite(mlir::scf::IndexSwitchOp op, unsigned first = 0);
  Values rewrite(mlir::scf::ExecuteRegionOp op);
  Values rewrite(mlir::memref::AllocaScopeOp op);
  Values rewrite(mlir::affine::AffineLoadOp op);
  Values rewrite(mlir::affine::AffineStoreOp op);
  Values rewrite(mlir::affine::AffineApplyOp op);
  Values rewrite(mlir::affine::AffineMinOp op);
  Values rewrite(mlir::affine::AffineMaxOp op);
  Values rewrite(mlir::affine::AffineLinearizeIndexOp op);
  Values rewrite(mlir::affine::AffineDelinearizeIndexOp op);
  Values rewrite(mlir::memref::CopyOp op);
  Values rewrite(mlir::memref::DimOp op);
  Values rewrite(mlir::arith::CmpIOp op);
  Values rewrite(mlir::arith::SelectOp op);
  Values rewrite(mlir::func::CallOp call);
  Values rewriteIndexOp(mlir::Operation *op);
  Values rewriteOther(mlir::Operation *op);

  Values build(llvm::StringRef name, mlir::Operation *op,
               mlir::ValueRange operands);
  template <typename Op>
  mlir::Value combine(mlir::ValueRange values);
  Values extentsOf(llvm::ArrayRef<mlir::OpFoldResult> basis, unsigned rank);
  llvm::SmallVector<Steps> rangesOf(mlir::LoopLikeOpInterface loop);
  void buildLoop(const Steps &range,
                 llvm::function_ref<void(mlir::Value)> body);
  Values buildNest(mlir::Operation *op, llvm::ArrayRef<Steps> ranges,
                   mlir::ValueRange initial, Body body);
  Values buildIf(mlir::Operation *op, mlir::Value condition,
                 llvm::function_ref<Values(bool isThen)> branch);
  /// With the two regions of `op` as its branches.
  Values buildIf(mlir::Operation *op, mlir::Value condition);
  void requireFit(mlir::Value value, unsigned width, bool isUnsigned);
  mlir::Value takeLocal(mlir::Value value);

  NormalForm &form;
  mlir::Operation *symbolScope;
  FormBuilder builder;
  mlir::IRMapping copies;
  /// For each local, the load that gave what it holds now.
  llvm::DenseMap<mlir::Value, mlir::Value> contents;
  unsigned numOps = 0, depth = 0, callDepth = 0;
};

template <typename Op>
mlir::Value Normalizer::combine(mlir::ValueRange values) {
  mlir::Value result = values.front();
  for (mlir::Value value : values.drop_front())
    result = Op::create(builder, result, value);
  return result;
}

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALIZER_H
