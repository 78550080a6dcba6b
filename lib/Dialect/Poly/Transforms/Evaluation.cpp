//===- Evaluation.cpp - Affine expressions as ops -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace polymlir;

Value poly::evaluate(ImplicitLocOpBuilder &builder, const isl::aff &row,
                     const Scop &scop, ValueRange counters) {
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  int64_t start = getConstant(row);
  Value sum = start ? number(start) : nullptr;
  auto add = [&](isl::dim kind, function_ref<Value(unsigned)> valueAt) {
    unsigned count =
        getSizeOrThrow(isl_aff_dim(row.get(), static_cast<isl_dim_type>(kind)));
    for (unsigned position : llvm::seq(count)) {
      int64_t factor = getCoefficient(row, kind, position);
      if (factor == 0)
        continue;
      Value term = valueAt(position);
      if (factor != 1)
        term = arith::MulIOp::create(builder, term, number(factor));
      sum = sum ? arith::AddIOp::create(builder, term, sum) : term;
    }
  };
  add(isl::dim::param, [&](unsigned position) {
    return ParamOp(scop.parameters[position]).getValue();
  });
  add(isl::dim::in, [&](unsigned position) { return counters[position]; });
  add(isl::dim::div, [&](unsigned position) {
    return evaluate(builder, floorArgument(row, position), scop, counters);
  });
  if (!sum)
    return number(0);
  if (int64_t denominator = getDenominator(row); denominator != 1)
    return arith::FloorDivSIOp::create(builder, sum, number(denominator));
  return sum;
}

ImplicitLocOpBuilder poly::builderAfterDeclarations(ScopOp scop) {
  // Statements may stand anywhere, so they are moved out of the way.
  Block &model = scop.getModel().front();
  SmallVector<Operation *> last(model.getOps<StmtOp>());
  llvm::append_range(last, model.getOps<ScheduleOp>());
  for (Operation *op : last)
    op->moveBefore(model.getTerminator());
  return ImplicitLocOpBuilder(scop.getLoc(), last.front());
}
