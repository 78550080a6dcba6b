//===- Poison.cpp - Keep poison out of guards and bounds ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The original loops may compute poison and never use it, say as the bound of
// a loop that is not reached. A model uses its parameters and views whether or
// not the original does, and a branch on poison is undefined.
//
// Arguments, loaded values and the results of calls are taken to be defined.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// How many values are followed back before one is frozen on suspicion.
constexpr unsigned searchLimit = 256;

/// Whether `op` may give poison from defined operands.
static bool mayMakePoison(Operation *op) {
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    if (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap())
      return true;
  if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
    if (arith::FastMathFlagsAttr flags = flagged.getFastMathFlagsAttr();
        flags &&
        bitEnumContainsAny(flags.getValue(), arith::FastMathFlags::nnan |
                                                 arith::FastMathFlags::ninf))
      return true;
  return op->hasAttr("isExact") || mayShiftTooFar(op) ||
         isa<arith::FPToSIOp, arith::FPToUIOp>(op) ||
         !llvm::is_contained({"affine", "arith", "complex", "math", "memref"},
                             op->getName().getDialectNamespace());
}

static bool isArgumentOrCounter(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto loop = dyn_cast<LoopLikeOpInterface>(owner))
    return llvm::is_contained(
        loop.getLoopInductionVars().value_or(SmallVector<Value>()), argument);
  return isa<FunctionOpInterface>(owner) && argument.getOwner()->isEntryBlock();
}

static bool mayBePoison(Value root) {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(root);
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    if (isa<BaseMemRefType>(value.getType()) ||
        isa_and_present<LLVM::FreezeOp>(op) ||
        (!op && isArgumentOrCounter(cast<BlockArgument>(value))))
      continue;
    if (!op || op->getNumRegions() != 0 || next > searchLimit)
      return true;
    if (!isMemoryEffectFree(op))
      continue;
    if (mayMakePoison(op))
      return true;
    values.insert_range(op->getOperands());
  }
  return false;
}

static Value freeze(Value value, Operation *user) {
  ImplicitLocOpBuilder builder(value.getLoc(), user);
  Type type = value.getType();
  if (!type.isIndex())
    return LLVM::FreezeOp::create(builder, value);
  value = arith::IndexCastOp::create(builder, builder.getI64Type(), value);
  return arith::IndexCastOp::create(builder, type, freeze(value, user));
}

void poly::freezeSteeringValues(Block &model) {
  DenseMap<Value, Value> defined;
  for (Operation &op : model) {
    if (!isa<ParamOp, PreloadOp>(op) &&
        llvm::none_of(op.getResultTypes(), llvm::IsaPred<BaseMemRefType>))
      continue;
    for (OpOperand &operand : op.getOpOperands()) {
      Value value = operand.get();
      if (!value.getType().isSignlessIntOrIndex())
        continue;
      Value &known = defined[value];
      if (!known)
        known = mayBePoison(value) ? freeze(value, &op) : value;
      operand.set(known);
    }
  }
}
