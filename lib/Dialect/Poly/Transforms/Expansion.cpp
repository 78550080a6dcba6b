//===- Expansion.cpp - Storage for each iteration -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expansion.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// { [iteration, element] }, from { Stmt[] -> Element[] }. A scalar's element
/// is left out.
static isl::set iterationsAndElements(const Dataflow &dataflow, const Web &web,
                                      const Statement &statement,
                                      const isl::map &relation) {
  isl::map iteration = dataflow.iterationOf(statement, web.depth).as_map();
  isl::set points = iteration.flat_range_product(relation).range();
  return isScalar(web.array()) ? projectOnto(points, web.depth) : points;
}

bool poly::addCopyOut(ScopEditor &editor, Web &web) {
  if (web.liveOut.empty())
    return true;
  const Array &array = web.array();
  unsigned subscripts = isScalar(array) ? 0 : array.rank;
  isl::space space =
      editor.scop.parameterSpace.add_unnamed_tuple(web.depth + subscripts);
  isl::set last = isl::set::empty(space);
  for (const Source &source : web.liveOut)
    last = last.unite(iterationsAndElements(editor.dataflow, web,
                                            *source.writer, source.relation));
  isl::set written = isl::set::empty(space);
  const Access *lastWrite = nullptr;
  for (const Access *write : web.writes()) {
    lastWrite = write;
    if (write->isExact())
      written = written.unite(iterationsAndElements(
          editor.dataflow, web, *write->statement, write->relation));
  }
  if (!lastWrite || !holds(last.is_subset(written)))
    return false;

  SmallVector<isl::aff> element(array.rank, constant(space, 0));
  for (unsigned dim : llvm::seq(subscripts))
    element[dim] = variable(space, web.depth + dim);
  editor.commit([&] {
    const Statement &copy =
        editor.addCopy(Side::After, *lastWrite->statement, web.depth, last,
                       array, buildTuple(space, element));
    auto later = llvm::find_if(web.accesses, [&](const Access *access) {
      return &editor.dataflow.placeOf(*access->statement) >
             &editor.dataflow.placeOf(copy);
    });
    web.accesses.insert(later, &copy.reads().front());
    web.liveOut.clear();
  });
  return true;
}

void poly::expandWeb(ScopEditor &editor, const Web &web,
                     ArrayRef<unsigned> loops) {
  const Array &array = web.array();
  unsigned subscripts = isScalar(array) ? 0 : array.rank;
  editor.commit([&] {
    const Array &local =
        editor.addLocal(loops.size() + subscripts, array.elementType);
    for (const Access *access : web.accesses) {
      const ScheduleLeaf &run =
          *editor.dataflow.placeOf(*access->statement).run;
      auto counters = llvm::map_to_vector(
          loops, [&](unsigned loop) { return run.time.at(int(loop)); });
      isl::pw_multi_aff element = buildTuple(run.domain.get_space(), counters);
      if (subscripts != 0)
        element = element.flat_range_product(access->function);
      editor.redirect(*access, local, element);
    }
  });
}

/// A local has no bounds, so its subscripts must be affine. It gets storage for
/// all that may be touched, which under a condition on data may be far more
/// than the array has.
static bool canBeLocal(ArrayRef<const Access *> accesses) {
  return llvm::all_of(accesses, [](const Access *access) {
    return access->isExact() ||
           (!access->isIndirect() && isScalar(*access->array));
  });
}

unsigned poly::adoptAllocations(ScopEditor &editor) {
  unsigned adopted = 0;
  for (size_t position : llvm::seq(editor.scop.arrays.size())) {
    const Array &array = editor.scop.arrays[position];
    if (array.isLocal() || !isPrivate(editor.scop, array))
      continue;
    Web whole;
    whole.accesses = editor.dataflow.accessesOf(array);
    if (whole.accesses.empty() || !canBeLocal(whole.accesses))
      continue;
    expandWeb(editor, whole, {});
    ++adopted;
  }
  return adopted;
}

/// Whether two accesses touch one element in different iterations of `loop`,
/// and the same iteration of the loops around it.
static bool meetAcross(const Dataflow &dataflow, const Access &first,
                       const Access &second, unsigned loop) {
  auto together = [&](unsigned depth) {
    return whereEqual(dataflow.iterationOf(*first.statement, depth),
                      dataflow.iterationOf(*second.statement, depth));
  };
  return !holds(first.relation.apply_range(second.relation.reverse())
                    .intersect(together(loop))
                    .is_subset(together(loop + 1)));
}

/// The write with which an outermost loop starts on `array`, in a loop that its
/// subscripts ignore. Most arrays have none, and are spared an analysis.
static const Access *findReusingWrite(const Dataflow &dataflow,
                                      const Array &array) {
  SmallVector<const Access *> accesses = dataflow.accessesOf(array);
  if (isScalar(array) || !canBeLocal(accesses))
    return nullptr;
  const LeafWithLoops *previous = nullptr;
  for (const Access *access : accesses) {
    const LeafWithLoops &place = dataflow.placeOf(*access->statement);
    if (access->isWrite() &&
        (!previous || sharedDepth(*previous, place) == 0) &&
        !holds(access->relation.is_injective()))
      return access;
    previous = &place;
  }
  return nullptr;
}

/// Whether `loop`, one of those around `inside`, carries a dependence on an
/// array that is neither a scalar nor among `ignored`.
static bool carriesDependence(const Dataflow &dataflow, const Statement &inside,
                              unsigned loop, ArrayRef<const Array *> ignored) {
  auto isInLoop = [&](const LeafWithLoops &place) {
    return sharedDepth(place, dataflow.placeOf(inside)) > loop;
  };
  return llvm::any_of(dataflow.runs(), [&](const LeafWithLoops &place) {
    const Access &write = place.run->statement->write();
    if (!isInLoop(place) || isScalar(*write.array) ||
        llvm::is_contained(ignored, write.array))
      return false;
    return llvm::any_of(
        dataflow.accessesOf(*write.array), [&](const Access *other) {
          return isInLoop(dataflow.placeOf(*other->statement)) &&
                 meetAcross(dataflow, write, *other, loop);
        });
  });
}

/// The outermost `depth` loops across which one of `writes` reuses an element.
template <typename Writes>
static SmallVector<unsigned>
loopsThatReuse(const Dataflow &dataflow, const Writes &writes, unsigned depth) {
  return llvm::filter_to_vector(llvm::seq(depth), [&](unsigned loop) {
    return llvm::any_of(writes, [&](const Access *write) {
      return meetAcross(dataflow, *write, *write, loop);
    });
  });
}

unsigned poly::expandReusedArrays(ScopEditor &editor) {
  Dataflow &dataflow = editor.dataflow;
  SmallVector<const Array *> temporaries;
  SmallVector<const Access *> firstWrites;
  for (const Array &array : editor.scop.arrays) {
    if (const Access *write = findReusingWrite(dataflow, array)) {
      temporaries.push_back(&array);
      firstWrites.push_back(write);
    }
  }
  auto freesOneOf = [&](const Access &inside, ArrayRef<unsigned> loops) {
    return llvm::any_of(loops, [&](unsigned loop) {
      return !carriesDependence(dataflow, *inside.statement, loop, temporaries);
    });
  };

  unsigned expanded = 0;
  for (const Access *write : firstWrites) {
    unsigned depth = dataflow.placeOf(*write->statement).loops.size();
    if (!freesOneOf(*write, loopsThatReuse(dataflow, ArrayRef(write), depth)))
      continue;
    for (Web &web : findWebs(editor.scop, dataflow, *write->array)) {
      // With no read, there is nothing to make private.
      if (llvm::range_size(web.writes()) == web.accesses.size())
        continue;
      SmallVector<unsigned> loops =
          loopsThatReuse(dataflow, web.writes(), web.depth);
      if (!freesOneOf(*web.accesses.front(), loops) || !addCopyOut(editor, web))
        continue;
      expandWeb(editor, web, loops);
      addNote(web.accesses.front()->statement->op,
              "gave each iteration its own copy of a temporary array");
      ++expanded;
    }
  }
  return expanded;
}
