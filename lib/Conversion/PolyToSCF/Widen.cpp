//===- Widen.cpp - Vectorise the ops of a statement -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Widen.h"

#include "Buffer.h"

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static Operation *cloneWith(IndexBuilder &b, Operation &op, ValueRange operands,
                            unsigned width) {
  Operation *clone = b.builder.clone(op);
  clone->setOperands(operands);
  for (Value result : clone->getResults())
    result.setType(widened(result.getType(), width));
  return clone;
}

/// One scalar op for each lane, each under its own condition.
static Value buildLaneByLane(IndexBuilder &b, Operation &op,
                             ArrayRef<Value> operands, Value condition,
                             unsigned width) {
  if (op.getNumResults() != 1)
    throw IslFailure{"an op with several results cannot be vectorised"};
  Type type = op.getResult(0).getType();
  SmallVector<Value> results;
  for (int64_t lane : llvm::seq(std::max(width, 1u))) {
    auto pick = [&](Value value) -> Value {
      return widthOf(value) ? b.create<vector::ExtractOp>(value, lane) : value;
    };
    SmallVector<Value> scalars = llvm::map_to_vector(operands, pick);
    results.push_back(buildIf(b, pick(condition), type, [&] {
      return cloneWith(b, op, scalars, 0)->getResult(0);
    }));
  }
  if (width == 0)
    return results.front();
  return b.create<vector::FromElementsOp>(widened(type, width), results);
}

void poly::buildWidened(IndexBuilder &b, Operation &op,
                        const Predicate &predicate, IRMapping &values) {
  unsigned width = 0;
  SmallVector<Value> operands;
  for (Value operand : op.getOperands()) {
    operands.push_back(values.lookupOrDefault(operand));
    if (!widthOf(operand))
      width = std::max(width, widthOf(operands.back()));
  }

  bool isGuarded = !predicate.isAlways() && mayTrap(&op);
  if (isGuarded || (width && !OpTrait::hasElementwiseMappableTraits(&op))) {
    Value condition;
    if (isGuarded)
      condition = width ? b.merged(predicate) : b.anyLane(predicate);
    Value result = buildLaneByLane(b, op, operands, condition, width);
    values.map(op.getResult(0), result);
    return;
  }
  for (Value &operand : operands)
    operand = b.splat(operand, width);
  values.map(op.getResults(), cloneWith(b, op, operands, width)->getResults());
}
