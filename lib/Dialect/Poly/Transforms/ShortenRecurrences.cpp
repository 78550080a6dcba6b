//===- ShortenRecurrences.cpp - What is waited for goes last --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_SHORTENRECURRENCESPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static bool isAssociative(Operation *op) {
  return isa<arith::AddIOp, arith::MulIOp, arith::AndIOp, arith::OrIOp,
             arith::XOrIOp, arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp,
             arith::MaxUIOp>(op);
}

/// Turns `(late op a) op b` into `late op (a op b)`. Says whether it did.
static bool regroup(Operation *outer, DenseSet<Value> &late) {
  auto lateOperandOf = [&](Operation *op) -> OpOperand * {
    bool isSecond = late.contains(op->getOperand(1));
    return late.contains(op->getOperand(0)) == isSecond
               ? nullptr
               : &op->getOpOperand(isSecond);
  };
  OpOperand *chain = isAssociative(outer) ? lateOperandOf(outer) : nullptr;
  Operation *inner = chain ? chain->get().getDefiningOp() : nullptr;
  if (!inner || inner->getName() != outer->getName() || !inner->hasOneUse())
    return false;
  OpOperand *awaited = lateOperandOf(inner);
  if (!awaited)
    return false;
  OpOperand &early = outer->getOpOperand(1 - chain->getOperandNumber());
  Value value = awaited->get();
  awaited->set(early.get());
  early.set(value);
  inner->moveBefore(outer);
  late.erase(inner->getResult(0));
  // In another order, a partial sum may overflow where none did.
  makeSpeculatable(inner);
  makeSpeculatable(outer);
  return true;
}

static void shortenRecurrences(ScopEditor &editor, int64_t &regrouped) {
  for (const Statement &statement : editor.scop.statements) {
    if (!statement.write().array->elementType.isIntOrIndex())
      continue;
    DenseSet<Value> late;
    for (const Access &read : statement.reads())
      if (followsWrite(read))
        late.insert(read.op.getValue());
    if (late.empty())
      continue;
    for (Operation &op : *statement.op.getBody()) {
      if (llvm::none_of(op.getOperands(),
                        [&](Value operand) { return late.contains(operand); }))
        continue;
      late.insert_range(op.getResults());
      if (regroup(&op, late))
        editor.commit([&] { ++regrouped; });
    }
  }
}

namespace {

struct ShortenRecurrences
    : poly::impl::ShortenRecurrencesPassBase<ShortenRecurrences> {
  using Base::Base;

  void runOnOperation() override {
    if (!editRegions(getOperation(),
                     {"recurrence shortening", maxOperations, report},
                     "regrouped", shortenRecurrences))
      markAllAnalysesPreserved();
  }
};

} // namespace
