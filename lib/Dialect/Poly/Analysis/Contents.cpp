//===- Contents.cpp - What an access finds in memory ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Contents.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

Contents::Contents(const Scop &scop)
    : scop(scop), runs(collectLeaves(scop.schedule)) {
  llvm::erase_if(runs, [](const LeafWithLoops &place) {
    return copiesOntoItself(*place.run->statement);
  });
}

void Contents::allowUpdates(function_ref<bool(const Statement &)> isAllowed) {
  known.clear();
  DenseMap<const Array *, Reduction::Kind> kinds;
  for (const Statement &statement : scop.statements) {
    std::optional<Reduction> reduction = matchReduction(statement);
    if (reduction && isAllowed(statement) &&
        kinds.try_emplace(statement.write().array, reduction->kind)
                .first->second == reduction->kind)
      updates.try_emplace(&statement, *reduction);
  }
}

SmallVector<Touch> Contents::writesOf(const Array &array) const {
  SmallVector<Touch> writes;
  for (const LeafWithLoops &place : runs) {
    const Statement &statement = *place.run->statement;
    if (statement.write().array == &array)
      writes.push_back(
          {&place,
           statement.write().relation.intersect_domain(place.run->domain),
           !updates.contains(&statement)});
  }
  return writes;
}

isl::set Contents::withWritten(const Array &array, isl::set elements) const {
  for (const Touch &write : writesOf(array))
    elements = elements.unite(write.relation.range().reset_tuple_id());
  return elements.coalesce();
}

void Contents::add(Content &content, const Origins &origins) const {
  content.base.unwritten = content.base.unwritten.unite(origins.unwritten);
  for (const Source &source : origins.sources) {
    auto &sources = updates.contains(source.writer) ? content.updates
                                                    : content.base.sources;
    auto *same = llvm::find_if(sources, [&](const Source &other) {
      return other.writer == source.writer;
    });
    if (same == sources.end())
      sources.push_back(source);
    else
      same->relation = same->relation.unite(source.relation).coalesce();
  }
}

static Content emptyContent(const Array &array, const isl::map &element) {
  return {
      &array, element, {{}, isl::set::empty(element.get_space().domain())}, {}};
}

const Content &Contents::before(const Access &access) {
  if (auto found = known.find(&access); found != known.end())
    return found->second;
  Content content = emptyContent(
      *access.array,
      access.isIndirect() ? access.relation.range_map() : access.relation);
  SmallVector<Touch> writes = writesOf(*access.array);
  for (const LeafWithLoops &place : runs) {
    if (place.run->statement != access.statement)
      continue;
    Touch touch{&place, access.relation.intersect_domain(place.run->domain)};
    add(content, access.isIndirect() ? findOriginsByElement(touch, writes)
                                     : findOrigins(touch, writes));
  }
  return known.emplace(&access, std::move(content)).first->second;
}

const Content &Contents::atEnd(const Array &array, const isl::set &elements) {
  Content &content =
      finals.emplace_back(emptyContent(array, elements.identity()));
  add(content, findFinalOrigins(elements, writesOf(array)));
  return content;
}
