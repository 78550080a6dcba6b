//===- CheckSchedule.cpp - What a schedule promises -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Witness.h"

#include "polymlir/Dialect/Poly/Analysis/Check.h"
#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static std::optional<Objection> checkCoverage(const Scop &scop,
                                              const Statement &statement,
                                              ArrayRef<LeafWithLoops> runs) {
  auto object = [&](const isl::set &instances, StringRef problem) {
    Witness witness(instances);
    return Objection{statement.op, nameOfPoint(witness.point()) +
                                       problem.str() + witness.parameters()};
  };
  isl::set domain = statement.domain.intersect_params(scop.context);
  isl::set covered = isl::set::empty(domain.get_space());
  for (const LeafWithLoops &place : runs) {
    if (place.run->statement != &statement)
      continue;
    isl::set part = place.run->domain.intersect(domain);
    if (isl::set again = part.intersect(covered); !isEmpty(again))
      return object(again, " runs twice");
    covered = covered.unite(part).coalesce();
  }
  if (isl::set missing = domain.subtract(covered); !isEmpty(missing))
    return object(missing, " never runs");
  return std::nullopt;
}

static std::optional<Objection> checkTime(const Scop &scop,
                                          const LeafWithLoops &place) {
  const ScheduleLeaf &run = *place.run;
  isl::set domain = run.domain.intersect_params(scop.context);
  isl::map together = whereEqual(run.time, run.time)
                          .intersect_domain(domain)
                          .intersect_range(domain)
                          .subtract(domain.identity());
  if (!isEmpty(together)) {
    Witness witness(together);
    return Objection{run.statement->op, nameOfPoint(witness.first()) + " and " +
                                            nameOfPoint(witness.second()) +
                                            " have the same time" +
                                            witness.parameters()};
  }
  for (auto [depth, loop] : llvm::enumerate(place.loops)) {
    if (!loop->isUnrolledOrVectorized())
      continue;
    isl::aff lane = run.time.at(int(depth));
    isl::space space = domain.get_space();
    isl::set beyond = domain.intersect(
        lane.lt_set(constant(space, 0))
            .unite(lane.ge_set(constant(space, loop->extent))));
    if (isEmpty(beyond))
      continue;
    Witness witness(beyond);
    return Objection{run.statement->op,
                     nameOfPoint(witness.point()) + " is outside [0, " +
                         std::to_string(loop->extent) + ") in the " +
                         stringifyLoopKind(loop->kind).str() + " loop" +
                         witness.parameters()};
  }
  return std::nullopt;
}

/// The kind of reduction whose accumulator `access` reads or writes.
static std::optional<Reduction::Kind> updateKindOf(const Access &access) {
  std::optional<Reduction> reduction = matchReduction(*access.statement);
  if (reduction && (access.isWrite() || reduction->accumulator == &access))
    return reduction->kind;
  return std::nullopt;
}

/// Checks that nothing at `other` touches what `writer` writes in another
/// iteration of the loop at `depth`, which is parallel or a vector.
static std::optional<Objection> checkCarried(const Scop &scop,
                                             const LeafWithLoops &writer,
                                             const LeafWithLoops &other,
                                             unsigned depth) {
  auto together = [&](unsigned loops) {
    return whereEqual(truncateSchedule(writer.run->time, loops),
                      truncateSchedule(other.run->time, loops));
  };
  LoopKind kind = writer.loops[depth]->kind;
  const Access &write = writer.run->statement->write();
  for (const Access &access : other.run->statement->accesses) {
    if (access.array != write.array ||
        (kind == LoopKind::Vector && updateKindOf(write) &&
         updateKindOf(write) == updateKindOf(access)))
      continue;
    isl::map conflicts = write.relation.apply_range(access.relation.reverse())
                             .intersect_domain(writer.run->domain)
                             .intersect_range(other.run->domain)
                             .intersect_params(scop.context)
                             .intersect(together(depth));
    auto counter = [&](const LeafWithLoops &place) {
      return buildTuple(place.run->domain.get_space(),
                        place.run->time.at(int(depth)));
    };
    isl::map carried =
        conflicts.intersect(whereLess(counter(writer), counter(other)));
    // All lanes of a statement read before any writes.
    bool readsFirst =
        kind == LoopKind::Vector && &writer == &other && !access.isWrite();
    if (isEmpty(carried) && !readsFirst)
      carried = conflicts.reverse().intersect(
          whereLess(counter(other), counter(writer)));
    if (isEmpty(carried))
      continue;
    Witness witness(carried);
    return Objection{scop.findStatement(witness.second().get_tuple_name())->op,
                     nameOfPoint(witness.second()) + " depends on " +
                         nameOfPoint(witness.first()) + " through " +
                         write.array->name + ", across a " +
                         stringifyLoopKind(kind).str() + " loop" +
                         witness.parameters()};
  }
  return std::nullopt;
}

std::optional<Objection> poly::checkSchedule(const Scop &scop) {
  std::vector<LeafWithLoops> runs = collectLeaves(scop.schedule);
  for (const Statement &statement : scop.statements)
    if (auto objection = checkCoverage(scop, statement, runs))
      return objection;
  for (const LeafWithLoops &place : runs)
    if (auto objection = checkTime(scop, place))
      return objection;
  for (const LeafWithLoops &writer : runs)
    for (const LeafWithLoops &other : runs)
      for (unsigned depth : llvm::seq(sharedDepth(writer, other)))
        if (llvm::is_contained({LoopKind::Parallel, LoopKind::Vector},
                               writer.loops[depth]->kind))
          if (auto objection = checkCarried(scop, writer, other, depth))
            return objection;
  return std::nullopt;
}
