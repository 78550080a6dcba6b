//===- CheckMessages.cpp - Why a claim about values fails -----------------===//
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
using Kind = Term::Kind;

void Prover::refuteValue(const Term &have, const isl::map &pairs) const {
  if (!have.statement || have.is(Kind::Scattered))
    refute(scop.op,
           "an element of " +
               (have.content ? have.content->array : have.array)->name +
               " is not the original's");
  Witness witness(pairs);
  refute(have.statement->op, nameOfPoint(witness.second()) +
                                 " does not compute the original's value" +
                                 witness.parameters());
}

void Prover::refuteSource(const Term &want, const Term &have,
                          isl::map pairs) const {
  if (want.is(Kind::Written) && have.is(Kind::Written) &&
      want.statement->name == have.statement->name)
    if (isl::map moved = pairs.subtract(diagonalOf(pairs)); !isEmpty(moved))
      pairs = moved;
  // { the reader's point -> the point of `have` }
  isl::map points =
      trail.content->element.intersect_domain(trail.content->base.unwritten);
  for (const Source &source : trail.content->base.sources)
    if (source.writer == have.statement)
      points = source.relation.reverse();
  isl::map seen = pairs.intersect_range(points.range());
  if (isEmpty(seen))
    refuteValue(have, pairs);
  Witness witness(seen);
  isl::set reader = Witness(points.intersect_range(witness.second())).first();
  std::string element = nameOfPoint(reader.apply(trail.content->element));
  auto origin = [](const Term &term, const isl::set &point) {
    return term.is(Kind::Entry) ? "the value on entry of " + nameOfPoint(point)
                                : "the value from " + nameOfPoint(point);
  };
  if (holds(reader.is_wrapping()))
    reader = reader.unwrap().domain();
  refute(trail.reader ? trail.reader->op.getOperation()
                      : scop.op.getOperation(),
         (trail.reader ? nameOfPoint(reader) + " finds in " + element + " "
                       : element + " ends with ") +
             origin(have, witness.second()) + ", but needs " +
             origin(want, witness.first()) + witness.parameters(),
         /*namesWrites=*/true);
}
