//===- Dataflow.cpp - Which write each read sees --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Dataflow.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Isl/Flow.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

bool poly::isCopy(const Statement &statement) {
  ArrayRef<Access> reads = statement.reads();
  return reads.size() == 1 && reads[0].isExact() &&
         statement.write().isExact() &&
         statement.write().op.getValue() == reads[0].op.getValue();
}

bool poly::copiesOntoItself(const Statement &statement) {
  const Access &write = statement.write();
  return isCopy(statement) && statement.reads()[0].array == write.array &&
         holds(statement.reads()[0].relation.is_equal(write.relation));
}

/// { Stmt[] -> Time[] }
static isl::map timeOf(const LeafWithLoops &place) {
  return place.run->time.as_map().intersect_domain(place.run->domain);
}

/// `sink` is { Time[] -> Element[] }. With no `place` it follows the region.
/// The relations in the result start at instances and end at times.
static Origins originsInTime(const isl::map &sink, const LeafWithLoops *place,
                             ArrayRef<Touch> writes) {
  SmallVector<FlowAccess> accesses;
  SmallVector<const LeafWithLoops *> places;
  for (const Touch &write : writes) {
    accesses.push_back(
        {write.relation.apply_domain(timeOf(*write.place)), write.isCertain});
    places.push_back(write.place);
  }
  accesses.push_back({sink, true});
  places.push_back(place);
  Flow flow = computeFlow(accesses, [&](unsigned from, unsigned to) {
    const LeafWithLoops *first = places[from];
    const LeafWithLoops *second = places[to];
    if (!first || !second)
      return Nesting{0, first != nullptr};
    return Nesting{sharedDepth(*first, *second), first < second};
  });

  Origins origins{{}, flow.unwritten};
  for (auto [write, relation] : llvm::zip_equal(writes, flow.dependences))
    if (!relation.is_null() && !isEmpty(relation))
      origins.sources.push_back({write.place->run->statement,
                                 timeOf(*write.place).apply_range(relation)});
  return origins;
}

/// `time` is { Reader[] -> Time[] }, and is one to one.
static Origins originsAt(const isl::map &time, const Touch &read,
                         ArrayRef<Touch> writes) {
  Origins origins =
      originsInTime(read.relation.apply_domain(time), read.place, writes);
  isl::map instance = time.reverse();
  for (Source &source : origins.sources)
    source.relation = checked(source.relation.apply_range(instance).coalesce());
  origins.unwritten = checked(origins.unwritten.apply(instance));
  return origins;
}

Origins poly::findOrigins(const Touch &read, ArrayRef<Touch> writes) {
  return originsAt(timeOf(*read.place), read, writes);
}

Origins poly::findOriginsByElement(const Touch &read, ArrayRef<Touch> writes) {
  isl::map element = read.relation.range_map();
  isl::map time = read.relation.domain_map().apply_range(timeOf(*read.place));
  return originsAt(time.flat_range_product(element), {read.place, element},
                   writes);
}

Origins poly::findFinalOrigins(const isl::set &elements,
                               ArrayRef<Touch> writes) {
  return originsInTime(elements.identity(), nullptr, writes);
}

SmallVector<Source, 2> poly::findLastWrites(ArrayRef<Touch> writes) {
  if (writes.empty())
    return {};
  isl::set elements = writes.front().relation.range();
  for (const Touch &write : writes.drop_front())
    elements = elements.unite(write.relation.range());
  return findFinalOrigins(elements.coalesce(), writes).sources;
}

bool poly::canRunBetween(const LeafWithLoops &place, const LeafWithLoops &first,
                         const LeafWithLoops &second) {
  unsigned depth = sharedDepth(first, second);
  return (&place >= &first || sharedDepth(place, first) > depth) &&
         (&place <= &second || sharedDepth(place, second) > depth);
}

void Dataflow::reschedule() {
  placedRuns = collectLeaves(scop.schedule);
  places.clear();
  for (const LeafWithLoops &place : placedRuns)
    places[place.run->statement] = &place;
}

void Dataflow::forget(Operation *read) {
  for (auto &known : llvm::make_second_range(origins))
    known.erase(read);
}

isl::map Dataflow::order(const Statement &first,
                         const Statement &second) const {
  const LeafWithLoops &earlier = placeOf(first);
  const LeafWithLoops &later = placeOf(second);
  return runsBefore(earlier, later, &earlier < &later);
}

SmallVector<const Access *> Dataflow::accessesOf(const Array &array) const {
  SmallVector<const Access *> accesses;
  for (const LeafWithLoops &place : placedRuns)
    for (const Access &access : place.run->statement->accesses)
      if (access.array == &array)
        accesses.push_back(&access);
  return accesses;
}

SmallVector<Touch> Dataflow::writesOf(const Array &array) const {
  SmallVector<Touch> writes;
  for (const LeafWithLoops &place : placedRuns) {
    const Access &write = place.run->statement->write();
    if (write.array == &array)
      writes.push_back({&place, write.relation, write.isExact()});
  }
  return writes;
}

/// A write of a scalar that runs above the read in each of its iterations hides
/// all that came before. Leaving those out keeps the analysis linear.
SmallVector<Touch> Dataflow::writesThatMayReach(const Access &read) const {
  SmallVector<Touch> writes = writesOf(*read.array);
  if (read.array->rank != 0)
    return writes;
  const LeafWithLoops &reader = placeOf(*read.statement);
  auto backwards = llvm::reverse(writes);
  auto hiding = llvm::find_if(backwards, [&](const Touch &write) {
    const ScheduleLeaf &run = *write.place->run;
    unsigned depth = write.place->loops.size();
    return write.isCertain && write.place < &reader &&
           sharedDepth(*write.place, reader) == depth &&
           holds(read.statement->domain
                     .apply(iterationOf(*read.statement, depth).as_map())
                     .is_subset(run.domain.apply(run.time.as_map())));
  });
  if (hiding == backwards.end())
    return writes;
  const LeafWithLoops &start = *hiding->place;
  llvm::erase_if(writes, [&](const Touch &write) {
    return !canRunBetween(*write.place, start, reader);
  });
  return writes;
}

const Origins &Dataflow::originsOf(const Access &read) {
  std::map<Operation *, Origins> &known = origins[read.array];
  auto found = known.find(read.op);
  if (found != known.end())
    return found->second;
  Origins computed = findOrigins({&placeOf(*read.statement), read.relation},
                                 writesThatMayReach(read));
  return known.emplace(read.op, std::move(computed)).first->second;
}

bool Dataflow::isOverwritten(const Access &access, const Statement &later,
                             const isl::map &pairs) const {
  const Statement &accessor = *access.statement;
  const LeafWithLoops &first = placeOf(accessor);
  const LeafWithLoops &second = placeOf(later);
  SmallVector<Touch> writes = writesOf(*access.array);
  unsigned depth = sharedDepth(first, second);
  if (!writes.empty() && &first < &second &&
      holds(pairs.is_subset(
          whereEqual(iterationOf(accessor, depth), iterationOf(later, depth)))))
    llvm::erase_if(writes, [&](const Touch &write) {
      return !canRunBetween(*write.place, first, second);
    });
  return llvm::any_of(writes, [&](const Touch &write) {
    const Statement &writer = *write.place->run->statement;
    // { Accessor[] -> Writer[] }
    isl::map conflicts = access.relation.apply_range(write.relation.reverse());
    if (isEmpty(conflicts))
      return false;
    isl::map follows = order(accessor, writer);
    if (&writer == &accessor && !access.isWrite())
      follows = follows.unite(accessor.domain.identity());
    return !isEmpty(conflicts.intersect(follows)
                        .apply_range(order(writer, later))
                        .intersect(pairs));
  });
}
