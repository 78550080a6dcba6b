//===- CheckUpdates.cpp - Reductions in another order ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prover.h"
#include "polymlir/Dialect/Poly/Analysis/Witness.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
using namespace polymlir::poly::proof;

/// Both start from the same value, and have the same updates in some order.
void Prover::proveUpdates(const Content &want, const Content &have,
                          const isl::map &pairs) {
  // { the model's point -> Update[] }: what it has not been seen to hold yet.
  auto missing = llvm::map_to_vector(want.updates, [&](const Source &update) {
    return update.relation.apply_range(pairs).reverse();
  });
  auto refuteUpdates = [&](const isl::map &updates, StringRef problem) {
    Witness witness(updates);
    refute(scop.op, nameOfPoint(witness.first().apply(have.element)) + problem +
                        nameOfPoint(witness.second()) + witness.parameters());
  };
  if (!holds(pairs.is_injective()))
    throw Refutation{{scop.op, "a reduction stands for several", false}};
  for (const Source &update : have.updates) {
    isl::map held = update.relation.reverse().intersect_domain(pairs.range());
    if (isEmpty(held))
      continue;
    bool isNew = !reference.findStatement(update.writer->name);
    bool isMatched = false;
    for (auto [original, rest] : llvm::zip_equal(want.updates, missing)) {
      if (isMatched || (!isNew && original.writer->name != update.writer->name))
        continue;
      isl::map same =
          equalInstances(*original.writer, *update.writer).reverse();
      isMatched = holds(held.range().is_subset(same.domain())) &&
                  holds(held.apply_range(same).is_subset(rest));
      if (!isMatched)
        continue;
      rest = rest.subtract(held.apply_range(same));
      updatePairs.insert({original.writer, update.writer});
    }
    if (!isMatched)
      refuteUpdates(held, " has too early or too late the update by ");
  }
  for (const isl::map &rest : missing)
    if (!isEmpty(rest))
      refuteUpdates(rest, " lacks the update by ");
  for (const Part &first : baseOf(want))
    for (const Part &second : baseOf(have))
      prove(first.term, second.term,
            pairs.apply_domain(first.points).apply_range(second.points));
}

/// Two updates add the same to their accumulators.
void Prover::proveOperands(const Statement &want, const Statement &have) {
  auto addedBy = [](const Statement &update, const Reduction &reduction) {
    SmallVector<Value> operands =
        update.write().op.getValue().getDefiningOp()->getOperands();
    llvm::erase(operands, reduction.accumulator->op.getValue());
    return operands;
  };
  isl::map pairs = equalInstances(want, have).intersect_params(scop.context);
  if (!areAlike(want.write().op.getValue(), have.write().op.getValue()))
    refuteValue(operandOf(have), pairs);
  for (auto [first, second] :
       llvm::zip_equal(addedBy(want, expected.reductionOf(want)),
                       addedBy(have, actual.reductionOf(have))))
    prove(computed(want, first), computed(have, second), pairs);
}

bool Prover::allowUpdates() {
  auto alsoIn = [](const Scop &other) {
    return [&other](const Statement &statement) {
      const Statement *namesake = other.findStatement(statement.name);
      return !namesake || matchReduction(*namesake);
    };
  };
  expected.allowUpdates(alsoIn(scop));
  actual.allowUpdates(alsoIn(reference));
  return actual.hasUpdates();
}
