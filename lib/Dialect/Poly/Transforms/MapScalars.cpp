//===- MapScalars.cpp - Removes the reuse of scalars ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Iterations that share a scalar must run in order, even if no value passes
// between them. Each scalar is split into webs. A web is private at some
// depth: its values never leave an iteration of that many loops.
//
// The last statement to read a web, its consumer, overwrites some element. If
// nothing else touches that element from the web's first write on, the web
// moves into it. Otherwise the web is expanded into a local with one element
// for each iteration. Webs are visited from the last, so that a consumer's
// element is final when it is chosen. The copies that became `x = x` go.
//
//===----------------------------------------------------------------------===//

#include "Expansion.h"

#include "polymlir/Dialect/Poly/Transforms/Passes.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_MAPSCALARSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {
struct Counts {
  int64_t mapped = 0, partial = 0, overapproximated = 0, expanded = 0,
          arrays = 0, allocations = 0, erased = 0, declined = 0;
};

/// The proposal to keep a web in the element that its consumer writes.
class Mapping {
public:
  static std::optional<Mapping> propose(Dataflow &dataflow, const Web &web);

  /// Whether the web lives in iterations where the consumer does not run.
  bool isPartial() const { return !holds(lifetime.is_subset(consumed)); }
  /// Whether the web may move, in the iterations where the consumer runs.
  bool fitsExactly() const;
  /// Whether it may move in all of its iterations.
  bool fitsEverywhere() const;

  void apply(ScopEditor &editor, bool dropUnconsumed) const;

private:
  Mapping(Dataflow &dataflow, const Web &web, const isl::multi_aff &element);

  isl::multi_aff iterationOf(const Access &access) const {
    return dataflow.iterationOf(*access.statement, web.depth);
  }
  /// { Stmt[] -> Element[] }, for the instances in `iterations`.
  isl::map elementOf(const Access &access, const isl::set &iterations) const {
    return element.as_map()
        .intersect_domain(iterations)
        .preimage_domain(iterationOf(access))
        .intersect_domain(access.statement->domain);
  }
  bool conflicts(const isl::set &iterations) const;
  bool addsFalseDependence() const;
  bool isOverwrittenUnread(const isl::set &iterations) const;

  Dataflow &dataflow;
  const Web &web;
  const Access &target;
  /// { Iteration[] -> Element[] }
  isl::multi_aff element;
  /// { Iteration[] }: where the consumer runs, and where any access does.
  isl::set consumed, lifetime;
};
} // namespace

Mapping::Mapping(Dataflow &dataflow, const Web &web,
                 const isl::multi_aff &element)
    : dataflow(dataflow), web(web),
      target(web.accesses.back()->statement->write()), element(element) {
  auto iterationsOf = [&](const Access &access) {
    return access.statement->domain.apply(iterationOf(access).as_map());
  };
  lifetime = consumed = iterationsOf(target);
  for (const Access *access : web.accesses)
    lifetime = lifetime.unite(iterationsOf(*access));
  lifetime = lifetime.coalesce();
}

std::optional<Mapping> Mapping::propose(Dataflow &dataflow, const Web &web) {
  const Statement &consumer = *web.accesses.back()->statement;
  const Access &target = consumer.write();
  if (web.contains(target) || !target.isExact() ||
      target.array->elementType != web.array().elementType ||
      dataflow.placeOf(consumer).loops.size() != web.depth)
    return std::nullopt;
  // A value that is assigned once is better left to a register.
  if (!isCopy(consumer) && llvm::range_size(web.writes()) < 2)
    return std::nullopt;
  std::optional<isl::multi_aff> element = asAffine(target.relation.apply_domain(
      dataflow.iterationOf(consumer, web.depth).as_map()));
  if (!element)
    return std::nullopt;
  return Mapping(dataflow, web, *element);
}

/// Whether another access touches an iteration's element after the web has
/// written it, and no later than the consumer reads.
bool Mapping::conflicts(const isl::set &iterations) const {
  const LeafWithLoops &start =
      dataflow.placeOf(*web.accesses.front()->statement);
  const LeafWithLoops &end = dataflow.placeOf(*target.statement);
  for (const Access *other : dataflow.accessesOf(*target.array)) {
    const LeafWithLoops &place = dataflow.placeOf(*other->statement);
    if (other == &target || web.contains(*other) ||
        !canRunBetween(place, start, end))
      continue;
    isl::set hits =
        other->relation.intersect(elementOf(*other, iterations)).domain();
    if (isEmpty(hits))
      continue;
    for (const Access *write : web.writes())
      if (!isEmpty(whereEqual(iterationOf(*write), iterationOf(*other))
                       .intersect_domain(write->statement->domain)
                       .intersect_range(hits)
                       .intersect(dataflow.order(*write->statement,
                                                 *other->statement))))
        return true;
  }
  return false;
}

/// Iterations that share an element of a temporary would be tied together
/// again, unless the web starts from that temporary and they already are.
bool Mapping::addsFalseDependence() const {
  const Array &array = *target.array;
  if (!array.isLocal() && !isScalar(array))
    return false;
  for (const Access *write : web.writes())
    for (const Access &read : write->statement->reads())
      if (read.array == &array && !web.contains(read))
        return false;
  return !holds(target.relation.is_injective());
}

bool Mapping::fitsExactly() const {
  // The writes of other iterations can go only if the consumer alone needs
  // them.
  if (isPartial() && llvm::any_of(web.accesses, [&](const Access *access) {
        return access->statement != target.statement &&
               !web.contains(access->statement->write());
      }))
    return false;
  return !addsFalseDependence() && !conflicts(consumed);
}

/// Whether nothing would see the web's writes in `iterations`. Their elements
/// are then surely written later, and so within the array.
bool Mapping::isOverwrittenUnread(const isl::set &iterations) const {
  SmallVector<Touch> writes = dataflow.writesOf(*target.array);
  isl::set unwritten = iterations;
  for (const Access *write : web.writes()) {
    writes.push_back({&dataflow.placeOf(*write->statement),
                      elementOf(*write, iterations), false});
    unwritten = unwritten.subtract(
        write->statement->domain.apply(iterationOf(*write).as_map()));
  }
  auto seesWeb = [&](ArrayRef<Source> sources) {
    return llvm::any_of(sources, [&](const Source &source) {
      return web.contains(source.writer->write());
    });
  };
  if (!isEmpty(unwritten) || seesWeb(findLastWrites(writes)))
    return false;
  return llvm::none_of(
      dataflow.accessesOf(*target.array), [&](const Access *read) {
        Touch touch{&dataflow.placeOf(*read->statement), read->relation};
        return !read->isWrite() && seesWeb(findOrigins(touch, writes).sources);
      });
}

bool Mapping::fitsEverywhere() const {
  return !isScalar(*target.array) && !addsFalseDependence() &&
         !conflicts(lifetime) &&
         isOverwrittenUnread(lifetime.subtract(consumed));
}

void Mapping::apply(ScopEditor &editor, bool dropUnconsumed) const {
  editor.commit([&] {
    if (dropUnconsumed)
      for (const Access *write : web.writes())
        editor.restrictDomain(*write->statement,
                              consumed.preimage(iterationOf(*write)));
    for (const Access *access : web.accesses)
      editor.redirect(*access, *target.array,
                      element.pullback(iterationOf(*access)));
  });
}

static bool mapWeb(ScopEditor &editor, const Web &web, bool overapproximate,
                   Counts &counts) {
  std::optional<Mapping> mapping = Mapping::propose(editor.dataflow, web);
  if (!mapping)
    return false;
  bool isPartial = mapping->isPartial();
  bool extends = isPartial && overapproximate && mapping->fitsEverywhere();
  if (!extends && !mapping->fitsExactly())
    return false;
  mapping->apply(editor, isPartial && !extends);
  ++counts.mapped;
  if (isPartial)
    ++(extends ? counts.overapproximated : counts.partial);
  return true;
}

static void freeWeb(ScopEditor &editor, Web &web, bool overapproximate,
                    Counts &counts) {
  if (web.isLiveIn || (web.depth == 0 && !web.liveOut.empty()) ||
      llvm::any_of(web.accesses,
                   [](const Access *access) { return access->isIndirect(); }) ||
      !addCopyOut(editor, web)) {
    ++counts.declined;
    return;
  }
  StmtOp first = web.accesses.front()->statement->op;
  if (mapWeb(editor, web, overapproximate, counts)) {
    addNote(first, "kept a scalar in the array element that receives it");
    return;
  }
  const Array &scalar = web.array();
  if (web.depth == 0 && scalar.isLocal() &&
      editor.dataflow.accessesOf(scalar).size() == web.accesses.size())
    return;
  expandWeb(editor, web, llvm::to_vector(llvm::seq(web.depth)));
  if (web.depth != 0)
    addNote(first, "gave each iteration its own copy of a scalar");
  ++counts.expanded;
}

static void mapScalars(ScopEditor &editor, bool overapproximate,
                       Counts &counts) {
  Dataflow &dataflow = editor.dataflow;
  auto eraseAll = [&](ArrayRef<const Statement *> statements) {
    for (const Statement *statement : statements) {
      editor.commit([&] { editor.erase(*statement); });
      ++counts.erased;
    }
  };
  counts.allocations = adoptAllocations(editor);
  eraseAll(findDeadStatements(editor.scop, dataflow));
  counts.arrays = expandReusedArrays(editor);

  std::vector<Web> webs;
  for (const Array &array : editor.scop.arrays)
    if (isScalar(array) && !dataflow.writesOf(array).empty())
      llvm::append_range(webs, findWebs(editor.scop, dataflow, array));
  auto endOf = [&](const Web &web) {
    const Access *last = web.accesses.back();
    return std::pair(&dataflow.placeOf(*last->statement), last);
  };
  llvm::sort(webs, [&](const Web &first, const Web &second) {
    return endOf(first) > endOf(second);
  });
  for (Web &web : webs)
    freeWeb(editor, web, overapproximate, counts);

  SmallVector<const Statement *> idle;
  for (const LeafWithLoops &place : dataflow.runs())
    if (copiesOntoItself(*place.run->statement))
      idle.push_back(place.run->statement);
  eraseAll(idle);
}

namespace {
struct MapScalars : poly::impl::MapScalarsPassBase<MapScalars> {
  using Base::Base;

  void runOnOperation() override {
    bool changed = false;
    getOperation()->walk([&](ScopOp op) {
      Counts counts;
      changed |= editRegion(
          op, {"scalar mapping", maxOperations, report},
          [&](ScopEditor &editor) {
            mapScalars(editor, overapproximateWrites, counts);
          },
          [&]() -> SmallVector<Counter> {
            return {{"mapped", counts.mapped},
                    {"partial", counts.partial},
                    {"overapproximated", counts.overapproximated},
                    {"expanded", counts.expanded},
                    {"arrays", counts.arrays},
                    {"allocations", counts.allocations},
                    {"erased", counts.erased},
                    {"declined", counts.declined}};
          });
    });
    if (!changed)
      markAllAnalysesPreserved();
  }
};
} // namespace
