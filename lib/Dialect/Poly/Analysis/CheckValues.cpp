//===- CheckValues.cpp - Two models leave the same values -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The proof walks back from the final value of each element, through both
// models at once. A claim says that two terms are equal at each pair of points
// in a relation. Two ops are equal if they are alike and their operands are
// equal. A read is replaced by the writes that it sees, so copies, forwarded
// trees and the choice of storage make no difference.
//
// A recurrence would make the walk endless. But dataflow has no cycle, so a
// claim may be assumed while it is being proved. Where two writes meet with
// equal counters, the claim is made once for all such instances. Any other
// claim that leads back to itself is widened until it no longer grows.
//
//===----------------------------------------------------------------------===//

#include "Prover.h"

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
using namespace polymlir::poly::proof;
using Kind = Term::Kind;

/// Claims that may be open at once. It bounds the stack.
constexpr unsigned depthLimit = 1000;

SmallVector<Part> proof::baseOf(const Content &content) {
  SmallVector<Part> parts;
  for (const Source &source : content.base.sources) {
    Part part{{Kind::Written, source.writer}, source.relation.reverse()};
    if (source.writer->write().isIndirect())
      part = {{Kind::Scattered, source.writer, nullptr, nullptr, content.array},
              part.points.range_product(content.element)};
    parts.push_back(part);
  }
  parts.push_back({{Kind::Entry, nullptr, nullptr, nullptr, content.array},
                   content.element.intersect_domain(content.base.unwritten)});
  return parts;
}

SmallVector<Part> proof::partsOf(const Content &content) {
  SmallVector<Part> parts = baseOf(content);
  if (content.updates.empty())
    return parts;
  isl::set updated = isl::set::empty(content.base.unwritten.get_space());
  for (const Source &update : content.updates)
    updated = updated.unite(update.relation.range()).coalesce();
  for (Part &part : parts)
    part.points = part.points.intersect_domain(updated.complement());
  parts.push_back(
      {{Kind::Updated, nullptr, nullptr, &content}, updated.identity()});
  return parts;
}

/// A superset of both, with only those bounds of `old` that still hold. `next`
/// follows from `old`, so has no other values of the parameters.
static isl::map widen(const isl::map &old, const isl::map &next) {
  isl::set both = old.unite(next).wrap();
  isl::set result = both.affine_hull();
  isl::aff zero = constant(both.get_space(), 0);
  for (const Constraint &bound : getConstraints(computeConvexHull(old.wrap())))
    for (const isl::set &side :
         {bound.expression.ge_set(zero), bound.expression.le_set(zero)})
      if (holds(both.is_subset(side)))
        result = result.intersect(side);
  return result.intersect_params(old.params()).unwrap();
}

void Prover::prove(const Term &want, const Term &have, const isl::map &pairs) {
  if (isEmpty(pairs))
    return;
  if (depth == depthLimit)
    throw Refutation{{scop.op, "a chain of values is too long", false}};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Claim &claim =
      claims[{want.key(), want.statement, have.key(), have.statement}];
  if (!claim.assumed.is_null() && holds(pairs.is_subset(claim.assumed)))
    return;
  isl::map goal = pairs.coalesce();
  bool widens = !claim.open.is_null();
  if (widens) {
    goal = widen(claim.open, goal).intersect_params(scop.context);
    if (want.statement && !want.is(Kind::Scattered))
      goal = goal.intersect_domain(want.statement->domain);
    if (have.statement && !have.is(Kind::Scattered))
      goal = goal.intersect_range(have.statement->domain);
  }
  claim.assumed = claim.assumed.is_null() ? goal : claim.assumed.unite(goal);
  llvm::SaveAndRestore opened(claim.open, checked(goal));
  llvm::SaveAndRestore guessed(guesses, guesses + (widens ? 1 : 0));
  proveStep(want, have, goal);
}

void Prover::proveAgainst(const Term &want, const Content &have,
                          const Statement *reader, const isl::map &pairs) {
  llvm::SaveAndRestore following(trail, Trail{&have, reader});
  for (const Part &part : partsOf(have))
    prove(want, part.term, pairs.apply_range(part.points));
}

void Prover::proveContents(const Content &want, const Content &have,
                           const Statement *reader, const isl::map &pairs) {
  for (const Part &part : partsOf(want))
    proveAgainst(part.term, have, reader, pairs.apply_domain(part.points));
}

/// What `want` finds in its element is `have`.
void Prover::proveFound(const Access &want, const Term &have,
                        const isl::map &pairs) {
  for (const Part &part : partsOf(expected.before(want)))
    prove(part.term, have, pairs.apply_domain(part.points));
}

void Prover::proveStep(const Term &want, const Term &have,
                       const isl::map &pairs) {
  // Any value will do for one that the original left undefined.
  if (want.is(Kind::Entry) && isPrivate(reference, *want.array))
    return;
  const Access *wanted = want.read();
  const Access *had = have.read();
  // Where its condition is false, the original's read may give anything.
  if (wanted && !wanted->isIndirect() &&
      (wanted->isExact() || !had || had->isExact()))
    return proveFound(*wanted, have, pairs);
  if (had && had->isExact())
    return proveAgainst(want, actual.before(*had), have.statement, pairs);
  if (want.is(Kind::Written) || have.is(Kind::Written))
    return proveStored(want, have, pairs);
  if (want.is(Kind::Scattered) && have.is(Kind::Scattered)) {
    isl::map elements = pairs.factor_range();
    if (!holds(elements.is_subset(diagonalOf(elements))))
      refuteValue(have, pairs);
    return prove({Kind::Written, want.statement},
                 {Kind::Written, have.statement}, pairs.factor_domain());
  }
  if (wanted && had)
    return proveAccesses(*wanted, *had, pairs);
  if (want.is(Kind::Updated) && have.is(Kind::Updated))
    return proveUpdates(*want.content, *have.content, pairs);
  if (want.is(Kind::Entry))
    return proveEntry(want, have, pairs);
  if (want.is(Kind::Computed) && have.is(Kind::Computed))
    return proveComputed(want, have, pairs);
  refuteValue(have, pairs);
}

/// Claims that two statements agree wherever their counters do.
bool Prover::assumeInduction(const Statement &want, const Statement &have,
                             const isl::map &pairs) {
  if ((want.name != have.name && (isCopy(want) || isCopy(have))) ||
      !holds(pairs.is_subset(diagonalOf(pairs))))
    return false;
  inductions.insert({&want, &have});
  return true;
}

/// Whether `want` runs after the reference's namesake of `have`. To unfold the
/// later of two copies is the way for them to meet.
bool Prover::isLater(const Statement &want, const Statement &have,
                     const isl::map &pairs) const {
  const Statement *namesake = reference.findStatement(have.name);
  return namesake && holds(namesake->domain.has_equal_space(have.domain)) &&
         holds(pairs.reverse().is_subset(
             runsBefore(collectLeaves(reference.schedule), *namesake, want)));
}

/// At least one of the terms is `Written`.
void Prover::proveStored(const Term &want, const Term &have,
                         const isl::map &pairs) {
  const Statement *first = want.is(Kind::Written) ? want.statement : nullptr;
  const Statement *second = have.is(Kind::Written) ? have.statement : nullptr;
  if (first && second && assumeInduction(*first, *second, pairs))
    return;
  bool firstIsGone = first && !scop.findStatement(first->name);
  bool secondIsNew = second && !reference.findStatement(second->name);
  auto unfolds = [](const Statement *statement, bool mustCopy) {
    return statement &&
           (mustCopy ? isCopy(*statement) : statement->write().isExact());
  };
  try {
    if (unfolds(first, true) && (firstIsGone || !unfolds(second, true) ||
                                 isLater(*first, *second, pairs)))
      return prove(operandOf(*first), have, pairs);
    if (unfolds(second, true))
      return prove(want, operandOf(*second), pairs);
    if (first && second)
      return proveWrites(*first, *second, pairs);
    if (unfolds(first, false))
      return prove(operandOf(*first), have, pairs);
    if (unfolds(second, false))
      return prove(want, operandOf(*second), pairs);
    refuteValue(have, pairs);
  } catch (const Refutation &refutation) {
    // The first read to see another write is what the user needs to know.
    auto isSource = [](const Term &term) {
      return term.is(Kind::Written) || term.is(Kind::Entry);
    };
    if (!isSource(want) || !isSource(have) || !trail.content ||
        ((firstIsGone || secondIsNew) &&
         (refutation.namesWrites || !refutation.objection.isCertain)))
      throw;
    llvm::SaveAndRestore guessed(
        guesses, guesses + (refutation.objection.isCertain ? 0 : 1));
    refuteSource(want, have, pairs);
  }
}

void Prover::proveWrites(const Statement &want, const Statement &have,
                         const isl::map &pairs) {
  // A conditional write chooses between its value and the old one.
  if (Value predicate = want.write().op.getPredicate();
      predicate && !want.write().isIndirect() && have.write().isExact())
    return proveChoice(computed(want, predicate), operandOf(have), pairs,
                       [&](const Term &arm, bool isTrue) {
                         if (isTrue)
                           return prove(operandOf(want), arm, pairs);
                         proveFound(want.write(), arm, pairs);
                       });
  if (!want.write().isExact() || !have.write().isExact())
    proveAccesses(want.write(), have.write(), pairs);
  prove(operandOf(want), operandOf(have), pairs);
}

/// The same data steers both accesses, and they find the same contents.
void Prover::proveAccesses(const Access &want, const Access &have,
                           const isl::map &pairs) {
  auto proveValues = [&](Value first, Value second) {
    prove(computed(*want.statement, first), computed(*have.statement, second),
          pairs);
  };
  Value predicate = want.op.getPredicate();
  if (bool(predicate) != bool(have.op.getPredicate()) ||
      want.op.getIndirectDims() != have.op.getIndirectDims())
    refuteValue({Kind::Written, have.statement}, pairs);
  if (predicate)
    proveValues(predicate, have.op.getPredicate());
  for (auto [first, second] :
       llvm::zip_equal(want.op.getIndirect(), have.op.getIndirect()))
    proveValues(first, second);
  isl::map points = pairs;
  if (want.isIndirect()) {
    isl::map elements = equalCoordinates(want.relation.get_space().range(),
                                         have.relation.get_space().range());
    isl::map same = want.relation.apply_range(elements).apply_range(
        have.relation.reverse());
    if (!holds(pairs.is_subset(same)))
      refuteValue({Kind::Written, have.statement}, pairs.subtract(same));
    points = pairs.product(elements);
  }
  // What a conditional write finds in a scalar may be a value that is dead.
  llvm::SaveAndRestore guessed(
      guesses, guesses + (want.isWrite() && isScalar(*want.array) ? 1 : 0));
  proveContents(expected.before(want), actual.before(have), have.statement,
                points);
}

void Prover::proveFinal(const Array &before) {
  const Array *after = models.counterpartOf(before);
  isl::set elements = expected.withWritten(
      before,
      isl::set::empty(reference.parameterSpace.add_unnamed_tuple(before.rank)));
  if (!after && !isEmpty(elements))
    refute(scop.op, "the model does not write " + before.name);
  if (!after)
    return;
  elements =
      actual.withWritten(*after, elements).intersect_params(scop.context);
  isl::set first = elements.set_tuple_id(before.name);
  isl::set second = elements.set_tuple_id(after->name);
  proveContents(expected.atEnd(before, first), actual.atEnd(*after, second),
                nullptr,
                equalCoordinates(first.get_space(), second.get_space())
                    .intersect_domain(first));
}

void Prover::run() {
  for (const Array &array : reference.arrays)
    if (isReadAfter(reference, array))
      proveFinal(array);
  for (size_t written = 0, updated = 0;
       written < inductions.size() || updated < updatePairs.size();) {
    if (written < inductions.size()) {
      auto [want, have] = inductions[written++];
      proveWrites(*want, *have,
                  equalInstances(*want, *have).intersect_params(scop.context));
    } else {
      auto [want, have] = updatePairs[updated++];
      proveOperands(*want, *have);
    }
  }
}

static std::optional<Objection> objectionOf(Prover &prover) {
  try {
    prover.run();
  } catch (const Refutation &refutation) {
    return refutation.objection;
  }
  return std::nullopt;
}

std::optional<Objection> poly::checkValues(const Scop &reference,
                                           const Scop &scop,
                                           const IRMapping &outside) {
  Correspondence models(reference, scop, outside);
  if (std::optional<Objection> objection = models.checkDeclarations())
    return objection;
  if (auto verdict = checkReordering(models); succeeded(verdict))
    return *verdict;
  Prover ordered(models);
  std::optional<Objection> objection = objectionOf(ordered);
  if (!objection)
    return std::nullopt;
  Prover commuting(models);
  if (commuting.allowUpdates() && !objectionOf(commuting))
    return std::nullopt;
  return objection;
}
