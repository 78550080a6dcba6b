//===- Conditions.cpp - Turn conditions on data into predicates -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An `scf.if` on the counters and parameters stays, and will restrict domains.
// Any other is dissolved: both branches always run, with their loads and
// stores under a predicate and their divisors made safe. So is one that only
// computes a value, which keeps that value in its user's statement.
//
//===----------------------------------------------------------------------===//

#include "NormalForm.h"
#include "Terms.h"

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

namespace {

struct Flattener {
  void flatten(Block &block, Value predicate);
  void branch(scf::IfOp op, Value predicate);
  bool splitConjunction(scf::IfOp op, Value predicate);
  void sinkUpdate(scf::IfOp op, OpResult result);
  void keep(scf::IfOp op, Value predicate);
  void dissolve(scf::IfOp op, Value predicate);
  void mergeStores(scf::IfOp op, ArrayRef<Value> taken, Value predicate);

  NormalForm &form;
  Terms &terms;
};

} // namespace

template <typename... Ops>
static bool holdsAny(Operation *root) {
  auto find = [](Operation *op) {
    return isa<Ops...>(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return root->walk(find).wasInterrupted();
}

/// The results go through locals. The op's own results are left unused.
void Flattener::keep(scf::IfOp op, Value predicate) {
  FormBuilder builder(op.getLoc(), op);
  for (OpResult result : op.getResults()) {
    if (result.use_empty())
      continue;
    builder.setInsertionPoint(op);
    Value local = builder.scalarLocal(result.getType());
    for (scf::YieldOp yield : {op.thenYield(), op.elseYield()}) {
      builder.setInsertionPoint(yield);
      builder.store(yield.getOperand(result.getResultNumber()), local);
    }
    builder.setInsertionPointAfter(op);
    result.replaceAllUsesWith(builder.load(local));
  }
  flatten(*op.thenBlock(), predicate);
  flatten(*op.elseBlock(), predicate);
}

static bool isSameExpression(Value first, Value second, unsigned depth = 8) {
  if (first == second)
    return true;
  auto lhs = dyn_cast<OpResult>(first);
  auto rhs = dyn_cast<OpResult>(second);
  return lhs && rhs && depth > 0 &&
         lhs.getResultNumber() == rhs.getResultNumber() &&
         poly::canSpeculate(lhs.getOwner()) &&
         OperationEquivalence::isEquivalentTo(
             lhs.getOwner(), rhs.getOwner(),
             [&](Value a, Value b) {
               return success(isSameExpression(a, b, depth - 1));
             },
             nullptr, OperationEquivalence::IgnoreLocations);
}

/// Takes the last op that may touch memory from `ops`, if it is a store.
static memref::StoreOp popStore(SmallVector<Operation *> &ops) {
  while (!ops.empty())
    if (Operation *op = ops.pop_back_val(); !isMemoryEffectFree(op))
      return dyn_cast<memref::StoreOp>(op);
  return nullptr;
}

/// Where both branches end by storing to one element, the second store serves
/// for both. `taken` holds the predicates of the branches.
void Flattener::mergeStores(scf::IfOp op, ArrayRef<Value> taken,
                            Value predicate) {
  SmallVector<Operation *> thenOps(llvm::make_pointer_range(*op.thenBlock()));
  SmallVector<Operation *> elseOps(llvm::make_pointer_range(*op.elseBlock()));
  while (true) {
    memref::StoreOp first = popStore(thenOps);
    memref::StoreOp second = popStore(elseOps);
    if (!first || !second || first.getMemref() != second.getMemref() ||
        form.predicates.lookup(first) != taken[0] ||
        form.predicates.lookup(second) != taken[1] ||
        !llvm::equal(first.getIndices(), second.getIndices(),
                     [](Value a, Value b) { return isSameExpression(a, b); }))
      return;
    FormBuilder builder(op.getLoc(), second);
    second.getValueMutable().assign(arith::SelectOp::create(
        builder, op.getCondition(), first.getValue(), second.getValue()));
    form.predicates[second] = predicate;
    form.predicates.erase(first);
    first.erase();
  }
}

void Flattener::dissolve(scf::IfOp op, Value predicate) {
  FormBuilder builder(op.getLoc(), op);
  Value condition = op.getCondition();
  Value negation = arith::XOrIOp::create(
      builder, condition, arith::ConstantIntOp::create(builder, 1, 1));
  SmallVector<Value> taken{condition, negation};
  // Where the outer predicate fails, the inner one may be poison.
  if (predicate)
    for (Value &side : taken)
      side =
          arith::SelectOp::create(builder, predicate, side,
                                  arith::ConstantIntOp::create(builder, 0, 1));
  flatten(*op.thenBlock(), taken[0]);
  flatten(*op.elseBlock(), taken[1]);
  mergeStores(op, taken, predicate);
  for (Block *block : {op.thenBlock(), op.elseBlock()})
    op->getBlock()->getOperations().splice(
        op->getIterator(), block->getOperations(), block->begin(),
        block->getTerminator()->getIterator());
  for (auto [result, whenTrue, whenFalse] :
       llvm::zip_equal(op.getResults(), op.thenYield().getOperands(),
                       op.elseYield().getOperands()))
    result.replaceAllUsesWith(
        arith::SelectOp::create(builder, condition, whenTrue, whenFalse));
  // The empty op stays, since tables are keyed by address.
}

/// In `sum = if c then x else sum`, moves the store into the first branch.
void Flattener::sinkUpdate(scf::IfOp op, OpResult result) {
  unsigned position = result.getResultNumber();
  auto load =
      op.elseYield().getOperand(position).getDefiningOp<memref::LoadOp>();
  auto store = result.hasOneUse()
                   ? dyn_cast<memref::StoreOp>(*result.user_begin())
                   : nullptr;
  if (!load || !store || load.getMemref() != store.getMemref() ||
      !form.isLocal(load.getMemref()) || !load.getIndices().empty() ||
      load->getBlock() != op->getBlock() || store->getBlock() != op->getBlock())
    return;
  for (Operation *user : load.getMemref().getUsers())
    if (Operation *other = op->getBlock()->findAncestorOpInBlock(*user);
        other && load->isBeforeInBlock(other) && other->isBeforeInBlock(store))
      return;
  store.getValueMutable().assign(op.thenYield().getOperand(position));
  store->moveBefore(op.thenYield());
}

/// Gives the affine parts of `a && b && ...` an `scf.if` of their own.
bool Flattener::splitConjunction(scf::IfOp op, Value predicate) {
  if (op.getNumResults() != 0 || !op.elseBlock()->without_terminator().empty())
    return false;
  FormBuilder builder(op.getLoc(), op);
  Value onCounters, onData;
  llvm::SmallSetVector<Value, 4> parts;
  parts.insert(op.getCondition());
  for (size_t next = 0; next < parts.size(); ++next) {
    Value part = parts[next];
    bool isAffine = terms.isAffineCondition(part);
    if (auto both = part.getDefiningOp<arith::AndIOp>(); both && !isAffine) {
      parts.insert_range(both.getOperands());
      continue;
    }
    Value &side = isAffine ? onCounters : onData;
    side = side ? arith::AndIOp::create(builder, side, part) : part;
  }
  if (!onCounters || !onData)
    return false;
  auto inner = scf::IfOp::create(builder, onData, /*withElseRegion=*/true);
  inner.getThenRegion().takeBody(op.getThenRegion());
  builder.createBlock(&op.getThenRegion());
  inner->moveBefore(scf::YieldOp::create(builder));
  op.getConditionMutable().assign(onCounters);
  dissolve(inner, predicate);
  return true;
}

void Flattener::branch(scf::IfOp op, Value predicate) {
  if (!terms.ambitions.branches && !holdsAny<scf::ForOp>(op))
    return dissolve(op, predicate);
  if (!terms.isAffineCondition(op.getCondition())) {
    if (!splitConjunction(op, predicate))
      dissolve(op, predicate);
    return;
  }
  for (OpResult result : op.getResults())
    sinkUpdate(op, result);
  if (holdsAny<memref::StoreOp, scf::ForOp, func::CallOp>(op))
    keep(op, predicate);
  else
    dissolve(op, predicate);
}

void Flattener::flatten(Block &block, Value predicate) {
  for (Operation &op : block.without_terminator()) {
    if (auto choice = dyn_cast<scf::IfOp>(op)) {
      branch(choice, predicate);
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (predicate)
        refuse("the loop", loop.getLoc(),
               "runs under a condition that is not affine in the counters");
      flatten(*loop.getBody(), nullptr);
    } else if (!predicate || isa<memref::AllocaOp>(op)) {
      continue;
    } else if (isa<memref::LoadOp, memref::StoreOp>(op)) {
      form.predicates[&op] = predicate;
    } else if (poly::isDivision(&op)) {
      poly::makeSpeculatable(&op);
    } else if (!poly::canSpeculate(&op)) {
      refuse(&op, "may trap, and runs under a condition on data");
    }
  }
}

void raising::flattenConditions(NormalForm &form, Terms &terms) {
  Flattener{form, terms}.flatten(*form.body, nullptr);
}
