//===- CheckOps.cpp - Two trees of ops give the same value ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prover.h"

#include "polymlir/Dialect/Poly/Analysis/Extrema.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
using namespace polymlir::poly::proof;
using Kind = Term::Kind;

/// `value` as a function on `space`, whose variables are the block arguments
/// of a statement.
static std::optional<isl::aff> affineOf(Value value, const Scop &scop,
                                        const isl::space &space,
                                        unsigned budget = 16) {
  if (!value.getType().isIndex() || budget == 0)
    return std::nullopt;
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return constant(space, *number);
  if (auto counter = dyn_cast<BlockArgument>(value);
      counter && isa<StmtOp>(counter.getOwner()->getParentOp()))
    return variable(space, counter.getArgNumber());
  for (ParamOp parameter : scop.parameters)
    if (parameter.getValue() == value)
      return space.param_aff_on_domain(parameter.getName().str());
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::MulIOp>(op))
    return std::nullopt;
  auto lhs = affineOf(op->getOperand(0), scop, space, budget - 1);
  auto rhs = lhs ? affineOf(op->getOperand(1), scop, space, budget - 1) : lhs;
  if (!rhs)
    return std::nullopt;
  if (isa<arith::AddIOp>(op))
    return lhs->add(*rhs);
  if (asConstant(*lhs) || asConstant(*rhs))
    return lhs->mul(*rhs);
  return std::nullopt;
}

void Prover::proveChoice(const Term &condition, const Term &have,
                         const isl::map &pairs,
                         function_ref<void(const Term &, bool)> proveArm) {
  Operation *op = have.value.getDefiningOp();
  auto operand = [&](unsigned position) {
    return computed(*have.statement, op->getOperand(position));
  };
  if (isa_and_present<arith::SelectOp>(op)) {
    prove(condition, operand(0), pairs);
    proveArm(operand(1), true);
    return proveArm(operand(2), false);
  }
  auto test = condition.value.getDefiningOp<arith::CmpIOp>();
  auto isPickedBy = [&](arith::CmpIPredicate predicate) {
    return op->getName().getStringRef() == extremumFor(predicate);
  };
  if (!op || !test ||
      !(isPickedBy(test.getPredicate()) ||
        isPickedBy(arith::invertPredicate(test.getPredicate()))))
    refuteValue(have, pairs);
  for (unsigned side : {0, 1}) {
    prove(computed(*condition.statement, test->getOperand(side)), operand(side),
          pairs);
    proveArm(operand(side), isPickedBy(test.getPredicate()) == (side == 0));
  }
}

void Prover::proveEntry(const Term &want, const Term &have,
                        const isl::map &pairs) {
  const Array *array = models.counterpartOf(*want.array);
  if (have.is(Kind::Entry)) {
    if (have.array == array && holds(pairs.is_subset(diagonalOf(pairs))))
      return;
    if (trail.content)
      refuteSource(want, have, pairs);
  }
  auto preload = have.value ? have.value.getDefiningOp<PreloadOp>() : nullptr;
  if (!preload || !array || preload.getMemref() != array->memref)
    refuteValue(have, pairs);
  isl::space space = have.statement->domain.get_space();
  SmallVector<isl::aff> subscripts;
  for (Value index : preload.getIndices()) {
    std::optional<isl::aff> subscript = affineOf(index, scop, space);
    if (!subscript)
      throw Refutation{{preload, "a preload's subscript is not affine", false}};
    subscripts.push_back(*subscript);
  }
  isl::map loaded =
      buildTuple(space, subscripts)
          .set_range_tuple(want.array->name)
          .as_map()
          .intersect_params(parseSet(space.ctx(), preload.getWhen()));
  if (isl::map other = pairs.subtract(loaded.reverse()); !isEmpty(other))
    refuteValue(have, other);
}

void Prover::proveComputed(const Term &want, const Term &have,
                           const isl::map &pairs) {
  if (models.isSameInvariant(want.value, have.value))
    return;
  isl::space from = want.statement->domain.get_space();
  isl::space to = have.statement->domain.get_space();
  std::optional<isl::aff> first = affineOf(want.value, reference, from);
  std::optional<isl::aff> second = affineOf(have.value, scop, to);
  if (first && second) {
    isl::map unequal = pairs.subtract(
        whereEqual(buildTuple(from, *first), buildTuple(to, *second)));
    if (!isEmpty(unequal))
      refuteValue(have, unequal);
    return;
  }
  if (auto choice = want.value.getDefiningOp<arith::SelectOp>();
      choice && !have.value.getDefiningOp<arith::SelectOp>())
    return proveChoice(
        computed(*want.statement, choice.getCondition()), have, pairs,
        [&](const Term &arm, bool isTrue) {
          prove(computed(*want.statement, isTrue ? choice.getTrueValue()
                                                 : choice.getFalseValue()),
                arm, pairs);
        });
  models.followSpeculation(want.value, have.value);
  if (!areAlike(want.value, have.value))
    refuteValue(have, pairs);
  for (auto [one, other] :
       llvm::zip_equal(want.value.getDefiningOp()->getOperands(),
                       have.value.getDefiningOp()->getOperands()))
    prove(computed(*want.statement, one), computed(*have.statement, other),
          pairs);
}
