//===- CheckReordering.cpp - The same instances in another order ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Correspondence.h"
#include "polymlir/Dialect/Poly/Analysis/Witness.h"

#include "polymlir/Dialect/Poly/Analysis/Dataflow.h"
#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {
/// Where some instances of the reference run in the model.
struct Placement {
  const LeafWithLoops *place;
  /// { Original[] -> Stmt[] }
  isl::map instances;
};

/// A read of the reference that a copy makes earlier, on its behalf.
struct PackedRead {
  const Access *original;
  const Statement *reader, *copy;
  /// { Reader[] -> Copy[] }
  isl::map copies;
};

class Reordering {
public:
  explicit Reordering(Correspondence &models)
      : models(models), runs(collectLeaves(models.scop.schedule)) {}

  bool match();
  std::optional<Objection> findBrokenDependence() const;
  bool arePacksInTime() const;

private:
  void findPacks();
  bool hasSameOps(const Statement &want, const Statement &have);
  bool hasSameAccesses(const Statement &want, const Statement &have);
  /// `instances` is { Original[] -> Stmt[] }.
  SmallVector<Placement> place(const Statement &statement,
                               const isl::map &instances) const;

  Correspondence &models;
  std::vector<LeafWithLoops> runs;
  /// The new statements that alone fill a local, by that local.
  DenseMap<const Array *, const Statement *> packs;
  std::vector<PackedRead> packedReads;
  DenseMap<const Statement *, SmallVector<Placement>> placements;
};
} // namespace

/// Some of `pairs`, { First[] -> Second[] }, that do not run in that order.
static std::optional<isl::map> outOfOrder(isl::map pairs,
                                          const LeafWithLoops &first,
                                          const LeafWithLoops &second) {
  for (int loop : llvm::seq(int(sharedDepth(first, second)))) {
    if (isEmpty(pairs))
      return std::nullopt;
    auto counter = [&](const LeafWithLoops &place) {
      return buildTuple(place.run->domain.get_space(),
                        place.run->time.at(loop));
    };
    isl::map reversed =
        pairs.intersect(whereLess(counter(second), counter(first)).reverse());
    if (!isEmpty(reversed))
      return reversed;
    pairs = pairs.intersect(whereEqual(counter(first), counter(second)));
  }
  if (&first < &second || isEmpty(pairs))
    return std::nullopt;
  return pairs;
}

static std::optional<isl::map> outOfOrder(const isl::map &pairs,
                                          ArrayRef<Placement> firsts,
                                          ArrayRef<Placement> seconds) {
  for (const Placement &first : firsts) {
    isl::map from = pairs.apply_domain(first.instances);
    if (isEmpty(from))
      continue;
    for (const Placement &second : seconds)
      if (auto broken = outOfOrder(from.apply_range(second.instances),
                                   *first.place, *second.place))
        return broken;
  }
  return std::nullopt;
}

SmallVector<Placement> Reordering::place(const Statement &statement,
                                         const isl::map &instances) const {
  SmallVector<Placement> result;
  for (const LeafWithLoops &place : runs)
    if (place.run->statement == &statement)
      result.push_back({&place, instances.intersect_range(place.run->domain)});
  return result;
}

void Reordering::findPacks() {
  DenseMap<const Array *, unsigned> writers;
  for (const Statement &statement : models.scop.statements)
    ++writers[statement.write().array];
  for (const Statement &statement : models.scop.statements) {
    const Array *local = statement.write().array;
    if (isCopy(statement) && local->isLocal() && !local->result() &&
        writers[local] == 1 && !models.reference.findArray(local->name))
      packs[local] = &statement;
  }
}

bool Reordering::hasSameOps(const Statement &want, const Statement &have) {
  Block &first = *want.op.getBody();
  Block &second = *have.op.getBody();
  if (first.getNumArguments() != second.getNumArguments())
    return false;
  IRMapping values;
  values.map(first.getArguments(), second.getArguments());
  auto isSame = [&](Value one, Value other) {
    return values.contains(one) ? values.lookup(one) == other
                                : models.isSameInvariant(one, other);
  };
  return llvm::all_of_zip(first, second, [&](Operation &one, Operation &other) {
    values.map(one.getResults(), other.getResults());
    return one.getName() == other.getName() &&
           (isa<AccessOpInterface>(one) ||
            (one.getNumResults() != 0 &&
             areAlike(one.getResult(0), other.getResult(0)))) &&
           llvm::all_of_zip(one.getOperands(), other.getOperands(), isSame);
  });
}

bool Reordering::hasSameAccesses(const Statement &want, const Statement &have) {
  isl::map same =
      equalCoordinates(have.domain.get_space(), want.domain.get_space())
          .intersect_domain(have.domain);
  std::vector<PackedRead> packed;
  for (auto [original, access] :
       llvm::zip_equal(want.accesses, have.accesses)) {
    const Array *array = access.array;
    isl::map relation = access.relation;
    if (const Statement *copy = packs.lookup(array)) {
      isl::map copies = relation.apply_range(copy->write().relation.reverse());
      if (!holds(copies.is_single_valued()))
        return false;
      array = copy->reads().front().array;
      relation = copies.apply_range(copy->reads().front().relation);
      packed.push_back({&original, &have, copy, copies});
    }
    const Array &before = *original.array;
    if (array->name != before.name || array->rank != before.rank ||
        array->isLocal() != before.isLocal() ||
        array->result() != before.result() ||
        (!array->isLocal() && models.counterpartOf(before) != array) ||
        original.op.getIndirectDims() != access.op.getIndirectDims() ||
        !holds(relation.is_equal(same.apply_range(original.relation))))
      return false;
  }
  llvm::append_range(packedReads, packed);
  return true;
}

bool Reordering::match() {
  findPacks();
  // The instances of each statement of the reference that are not yet found.
  DenseMap<const Statement *, isl::set> missing;
  for (const Statement &want : models.reference.statements)
    missing[&want] = want.domain;
  for (const Statement &have : models.scop.statements) {
    if (packs.contains(have.write().array) || isEmpty(have.domain))
      continue;
    auto takes = [&](const Statement &want) {
      if (!hasSameOps(want, have))
        return false;
      isl::map same =
          equalCoordinates(want.domain.get_space(), have.domain.get_space());
      isl::set originals = have.domain.apply(same.reverse());
      if (!holds(originals.is_subset(missing[&want])) ||
          !hasSameAccesses(want, have))
        return false;
      missing[&want] = missing[&want].subtract(originals).coalesce();
      llvm::append_range(placements[&want], place(have, same));
      return true;
    };
    const Statement *namesake = models.reference.findStatement(have.name);
    if (!(namesake && takes(*namesake)) &&
        llvm::none_of(models.reference.statements, takes))
      return false;
  }
  return llvm::all_of(models.reference.statements, [&](const Statement &want) {
    return isEmpty(missing[&want].intersect_params(models.scop.context));
  });
}

std::optional<Objection> Reordering::findBrokenDependence() const {
  for (const Dependence &dependence : computeDependences(models.reference)) {
    if (dependence.commutes)
      continue;
    std::optional<isl::map> broken =
        outOfOrder(dependence.relation.intersect_params(models.scop.context),
                   placements.lookup(dependence.source),
                   placements.lookup(dependence.sink));
    if (!broken)
      continue;
    Witness witness(*broken);
    return Objection{
        models.scop.findStatement(witness.second().get_tuple_name())->op,
        nameOfPoint(witness.second()) + " depends on " +
            nameOfPoint(witness.first()) + " through " +
            dependence.array->name + ", but runs before it" +
            witness.parameters()};
  }
  return std::nullopt;
}

/// Whether each copy runs after the writes that its reader follows, and before
/// that reader. It is then also before the writes that follow the reader.
bool Reordering::arePacksInTime() const {
  std::vector<LeafWithLoops> originalRuns =
      collectLeaves(models.reference.schedule);
  for (const PackedRead &read : packedReads) {
    const Statement &reader = *read.original->statement;
    if (std::optional<Reduction> reduction = matchReduction(reader);
        reduction && reduction->accumulator == read.original)
      return false;
    isl::map same = equalCoordinates(reader.domain.get_space(),
                                     read.reader->domain.get_space());
    SmallVector<Placement> copies =
        place(*read.copy, same.apply_range(read.copies));
    if (outOfOrder(read.copies.reverse(),
                   place(*read.copy, read.copy->domain.identity()),
                   place(*read.reader, read.reader->domain.identity())))
      return false;
    for (const Statement &writer : models.reference.statements)
      if (writer.write().array == read.original->array &&
          outOfOrder(
              writer.write()
                  .relation.apply_range(read.original->relation.reverse())
                  .intersect(runsBefore(originalRuns, writer, reader)),
              placements.lookup(&writer), copies))
        return false;
  }
  return true;
}

FailureOr<std::optional<Objection>>
poly::checkReordering(Correspondence &models) {
  Reordering reordering(models);
  if (!reordering.match())
    return failure();
  std::optional<Objection> objection = reordering.findBrokenDependence();
  if (!objection && !reordering.arePacksInTime())
    return failure();
  return objection;
}
