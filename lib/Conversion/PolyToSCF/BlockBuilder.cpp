//===- BlockBuilder.cpp - Straight-line code ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockBuilder.h"

#include "PartialResults.h"
#include "Prefetch.h"
#include "Widen.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

BlockBuilder::BlockBuilder(IndexBuilder &b, const Storage &storage,
                           const ScheduleSpaceModel &scheduleSpace,
                           ArrayRef<ScheduleNode> nodes)
    : b(b), storage(storage), scheduleSpace(scheduleSpace),
      runs(scheduleSpace.collectLeavesBelow(nodes)) {
  SmallVector<int64_t, 4> lanes;
  enumerate(scheduleSpace, nodes, lanes);
}

void BlockBuilder::enumerate(const ScheduleSpaceModel &scheduleSpace,
                             ArrayRef<ScheduleNode> nodes,
                             SmallVector<int64_t, 4> &lanes) {
  for (const ScheduleNode &node : nodes) {
    if (node.isLeaf()) {
      if (const ScheduledStatement *run = scheduleSpace.byRun.lookup(&node.run))
        copies.push_back({run, lanes, {}});
    } else if (node.kind == LoopKind::Vector) {
      enumerate(scheduleSpace, node.children, lanes);
    } else {
      for (int64_t lane : llvm::seq(node.extent)) {
        lanes.push_back(lane);
        enumerate(scheduleSpace, node.children, lanes);
        lanes.pop_back();
      }
    }
  }
}

/// The pieces of `function` that apply somewhere in `where`.
static ScheduleFunction restrictTo(const ScheduleFunction &function,
                                   const isl::set &where) {
  if (function.size() == 1 || where.is_null())
    return function;
  ScheduleFunction result;
  for (const Piece &piece : function)
    if (!holds(piece.domain.is_disjoint(where)))
      result.push_back({piece.domain.gist(where), piece.function});
  return result.empty() ? function : result;
}

BlockBuilder::Patterns BlockBuilder::classify(ScalarReplacement &registers,
                                              const isl::set &context) {
  Patterns patterns;
  for (const ScheduledStatement *run : runs) {
    unsigned first = run->serialDepth, depth = run->depth();
    isl::set where;
    if (!context.is_null())
      where = checked(run->times.intersect(extendTo(context, depth)));
    std::vector<Pattern> &list = patterns[run];
    for (auto [access, subscripts] :
         llvm::zip_equal(run->statement().accesses, run->subscripts)) {
      Pattern &pattern = list.emplace_back();
      ScheduleFunction function = restrictTo(subscripts, where);
      if (!access.isExact() || !isLinearFrom(function, first, depth)) {
        pattern.family = registers.join(*run, access, {});
        pattern.irregular = function;
        continue;
      }
      SmallVector<isl::aff> base;
      for (const isl::aff &row : getRows(function.front().function)) {
        pattern.offset.push_back(getConstant(row));
        base.push_back(isl::manage(isl_aff_drop_dims(
            withoutLanes(row, first, depth).set_constant_si(0).release(),
            isl_dim_in, first, depth - first)));
      }
      for (unsigned dim : llvm::seq(first, depth))
        pattern.steps.push_back(getStep(function.front().function, dim));
      pattern.family = registers.join(
          *run, access, buildTuple(run->projections[first].get_space(), base));
    }

    Pattern &write = list.back();
    if (!run->width || !write.irregular.empty() || !isZero(write.steps.back()))
      continue;
    if (std::optional<Reduction> reduction = matchReduction(run->statement())) {
      // The accumulator's read and the write may have different subscript
      // expressions that are equal on the domain.
      write.partial = reduction->kind;
      write.isPaired =
          run->width % 2 == 0 && sumsNarrowProducts(run->statement());
      list[reduction->accumulator - run->statement().accesses.data()] = write;
    }
  }
  return patterns;
}

std::optional<ElementOffset> BlockBuilder::computeOffset(const Copy &copy,
                                                         const Pattern &pattern,
                                                         bool isWrite) const {
  if (!pattern.irregular.empty())
    return std::nullopt;
  ElementOffset place{pattern.family, pattern.offset, {}, 0, pattern.partial};
  for (auto [lane, step] : llvm::zip_first(copy.lanes, pattern.steps))
    for (auto [offset, distance] : llvm::zip_equal(place.offset, step))
      offset += lane * distance;
  place.step.assign(place.offset.size(), 0);
  if (copy.run->width)
    place.step = pattern.steps.back();
  if (isWrite || place.partial || !isZero(place.step))
    place.width = copy.run->width / (pattern.isPaired ? 2 : 1);
  if (place.partial)
    place.copy = &copy - copies.data();
  return place;
}

SmallVector<bool> BlockBuilder::promotable(ScalarReplacement &registers,
                                           const Patterns &patterns,
                                           unsigned depth) {
  unsigned loops = runs.front()->serialDepth - depth;
  SmallVector<bool> result;
  for (auto [position, family] : llvm::enumerate(registers.families)) {
    bool isTemporary =
        family.array->isLocal() && family.members.front().second->isWrite();
    bool isInvariant =
        !isTemporary && !family.base.is_null() &&
        llvm::none_of(getRows(family.base), [&](const isl::aff &row) {
          return involves(row, depth, loops);
        });
    result.push_back(
        isInvariant &&
        llvm::none_of(llvm::seq(registers.families.size()), [&](size_t other) {
          return other != position &&
                 registers.conflict(position, other, depth);
        }));
  }

  SmallVector<ElementOffset> places;
  for (const Copy &copy : copies) {
    for (auto [access, pattern] : llvm::zip_equal(
             copy.run->statement().accesses, patterns.at(copy.run))) {
      if (!result[pattern.family] ||
          !registers.families[pattern.family].isWritten)
        continue;
      ElementOffset place = *computeOffset(copy, pattern, access.isWrite());
      if (llvm::is_contained(places, place))
        continue;
      for (const ElementOffset &other : places)
        if (other.family == place.family && registers.overlap(place, other))
          result[place.family] = false;
      places.push_back(place);
    }
  }
  return result;
}

unsigned BlockBuilder::countAccumulators(ScalarReplacement &registers,
                                         const Patterns &patterns,
                                         unsigned depth) {
  unsigned count = 0;
  for (auto [stays, family] : llvm::zip_equal(
           promotable(registers, patterns, depth), registers.families))
    count +=
        stays && family.isWritten && !family.members.front().second->isWrite();
  return count;
}

bool BlockBuilder::accumulates(unsigned depth) {
  ScalarReplacement registers(b, storage);
  return countAccumulators(registers, classify(registers, {}), depth) > 0;
}

unsigned BlockBuilder::promotionDepth(unsigned outermost) {
  unsigned depth = runs.front()->serialDepth - 1;
  if (depth == outermost)
    return depth;
  ScalarReplacement registers(b, storage);
  Patterns patterns = classify(registers, {});
  unsigned innermost = countAccumulators(registers, patterns, depth);
  while (innermost > 0 && depth > outermost &&
         countAccumulators(registers, patterns, depth - 1) == innermost)
    --depth;
  return depth;
}

/// Returns true if each element that the block writes to `local` is read only
/// in the same execution of the block, so that it needs no store.
bool BlockBuilder::isPassedOn(const Array &local) const {
  if (local.result())
    return false;
  SmallVector<ScheduledAccess> accesses;
  for (const ScheduledStatement *run : runs)
    for (const Access &access : run->statement().accesses)
      if (access.array == &local)
        accesses.push_back({run, &access});
  isl::map touched = uniteFootprints(accesses, runs.front()->serialDepth);
  isl::set elements = touched.range();
  for (const ScheduledStatement &other : scheduleSpace.runs) {
    // Skip the block's own leaves, and their clones for remainder loops.
    if (llvm::any_of(runs, [&](const ScheduledStatement *run) {
          return run->leaf == other.leaf;
        }))
      continue;
    for (const Access &read : other.statement().reads())
      if (read.array == &local &&
          !holds(other.footprint(read, 0).range().is_disjoint(elements)))
        return false;
  }
  return holds(touched.is_injective());
}

void BlockBuilder::setLanes(const Copy &copy) {
  b.time.resize(copy.run->serialDepth);
  for (int64_t lane : copy.lanes)
    b.time.push_back(b.index(lane));
  if (copy.run->width)
    b.time.push_back(b.laneNumbers(copy.run->width));
}

Predicate BlockBuilder::evaluateAt(const Copy &copy, const isl::set &set) {
  if (isUniverse(set))
    return {};
  llvm::SaveAndRestore time(b.time);
  setLanes(copy);
  return b.evaluate(set);
}

SmallVector<Value> BlockBuilder::promote(unsigned depth,
                                         const isl::set &context) {
  ScalarReplacement &registers = promoted.emplace(b, storage);
  Patterns patterns = classify(registers, {});
  SmallVector<bool> chosen = promotable(registers, patterns, depth);
  auto isChosen = [&](const Pattern &pattern) {
    return chosen[pattern.family];
  };
  for (const ScheduledStatement *run : runs)
    everRuns[run] =
        llvm::none_of(patterns[run], isChosen)
            ? isl::set::universe(run->times.get_space())
            : run->times
                  .eliminate(isl::dim::set, depth, run->serialDepth - depth)

                  .gist(
                      run->laneBox.intersect(extendTo(context, run->depth())));

  for (Copy &copy : copies) {
    copy.ever = evaluateAt(copy, everRuns[copy.run]);
    if (copy.ever.isNever())
      continue;
    for (auto [access, pattern] :
         llvm::zip_equal(copy.run->statement().accesses, patterns[copy.run])) {
      if (!chosen[pattern.family])
        continue;
      PromotedValue &slot = registers.slots[registers.reserve(
          *computeOffset(copy, pattern, access.isWrite()), copy.ever, true)];
      if (access.isWrite())
        slot.dirty = slot.dirty ? b.either(*slot.dirty, copy.ever) : copy.ever;
    }
  }

  if (depth > 0)
    buildPrefetches(b, storage, scheduleSpace, registers, /*onlyStreams=*/true);
  SmallVector<Value> carried;
  for (auto [position, slot] : llvm::enumerate(registers.slots)) {
    Value value = registers.read(position);
    if (slot.dirty)
      carried.push_back(value);
  }
  return carried;
}

/// The slots whose values the loops carry.
static auto carriedSlots(MutableArrayRef<PromotedValue> slots) {
  return llvm::make_filter_range(
      slots, [](const PromotedValue &slot) { return slot.dirty.has_value(); });
}

void BlockBuilder::demote(ValueRange carried) {
  for (auto [slot, value] : llvm::zip(carriedSlots(promoted->slots), carried))
    slot.value = value;
  promoted->flush();
  promoted.reset();
  everRuns.clear();
  for (Copy &copy : copies)
    copy.ever = {};
}

void BlockBuilder::build(const isl::set &context,
                         MutableArrayRef<Value> carried) {
  ScalarReplacement registers =
      promoted ? *promoted : ScalarReplacement(b, storage);
  unsigned pinned = registers.slots.size();
  for (PromotedValue &slot : registers.slots)
    slot.isPinned = true;
  for (auto [slot, value] : llvm::zip(carriedSlots(registers.slots), carried))
    slot.value = value;

  Patterns patterns = classify(registers, context);
  llvm::DenseMap<const ScheduledStatement *, isl::set> conditions;
  for (const ScheduledStatement *run : runs) {
    isl::set known = run->laneBox.intersect(extendTo(context, run->depth()));
    conditions[run] = run->times.gist(known);
    if (isUniverse(conditions[run]))
      conditions.erase(run);
    else if (promoted)
      conditions[run] = conditions[run].gist(known.intersect(everRuns[run]));
  }

  // Reserve every access first, so that the mask of a load covers all its uses.
  SmallVector<Predicate> predicates;
  std::vector<SmallVector<int>> slots(copies.size());
  for (auto [copy, copySlots] : llvm::zip_equal(copies, slots)) {
    isl::set condition = conditions.lookup(copy.run);
    predicates.push_back(condition.is_null()
                             ? Predicate()
                             : b.both(copy.ever, evaluateAt(copy, condition)));
    if (predicates.back().isNever())
      continue;
    for (auto [access, pattern] :
         llvm::zip_equal(copy.run->statement().accesses, patterns[copy.run])) {
      std::optional<ElementOffset> place =
          computeOffset(copy, pattern, access.isWrite());
      copySlots.push_back(place
                              ? int(registers.reserve(*place, predicates.back(),
                                                      !access.isWrite()))
                              : -1);
    }
  }
  if (promoted)
    buildPrefetches(b, storage, scheduleSpace, registers,
                    /*onlyStreams=*/false);
  for (auto [copy, predicate, copySlots] :
       llvm::zip_equal(copies, predicates, slots))
    if (!predicate.isNever())
      buildCopy(copy, predicate, registers, patterns[copy.run], copySlots);
  for (auto [position, family] : llvm::enumerate(registers.families))
    if (family.isWritten && family.array->isLocal() &&
        isPassedOn(*family.array))
      registers.discard(position);
  registers.flush();
  for (auto [slot, value] : llvm::zip(
           carriedSlots(MutableArrayRef(registers.slots).take_front(pinned)),
           carried))
    value = slot.value;
}

void BlockBuilder::buildCopy(const Copy &copy, const Predicate &predicate,
                             ScalarReplacement &registers,
                             ArrayRef<Pattern> patterns, ArrayRef<int> slots) {
  const Statement &statement = copy.run->statement();
  Block *body = statement.op.getBody();
  llvm::SaveAndRestore time(b.time);
  llvm::SaveAndRestore loc(b.loc, statement.op.getLoc());
  setLanes(copy);
  IRMapping values;
  if (!llvm::all_of(body->getArguments(),
                    [](Value counter) { return counter.use_empty(); }))
    values.map(body->getArguments(), b.evaluate(copy.run->counters));

  unsigned position = 0;
  for (Operation &op : *body) {
    if (patterns.back().isPaired &&
        statement.write().op.getValue().getDefiningOp() == &op) {
      Value accumulator = matchReduction(statement)->accumulator->op.getValue();
      Value terms = values.lookupOrDefault(
          op.getOperand(op.getOperand(0) == accumulator));
      registers.write(
          slots.back(),
          b.add(registers.read(slots.back()),
                addPairs(b, b.splat(terms, copy.run->width), predicate)),
          {b.anyLane(predicate), nullptr});
      return;
    }
    if (!isa<AccessOpInterface>(op)) {
      buildWidened(b, op, predicate, values);
      continue;
    }
    const Access &access = statement.accesses[position];
    const Pattern &pattern = patterns[position];
    int slot = slots[position++];
    Value value = access.op.getValue();
    if (slot >= 0) {
      if (access.isWrite())
        registers.write(slot, values.lookupOrDefault(value), predicate);
      else
        values.map(value, registers.read(slot));
      continue;
    }

    Predicate active = predicate;
    if (Value onData = access.op.getPredicate()) {
      // A select, because a speculated condition may be poison.
      Value all = b.select(b.merged(predicate), values.lookupOrDefault(onData),
                           b.truth(false));
      active = widthOf(all) ? Predicate{nullptr, all} : Predicate{all, nullptr};
    }
    registers.bypass(pattern.family, access.isWrite());
    const Buffer &buffer = storage.getBuffer(access.array);
    if (!access.isWrite() && !access.isIndirect())
      if (Value loaded = loadPieces(copy, access, pattern.irregular, active)) {
        values.map(value, loaded);
        continue;
      }
    Address address = buildAddress(copy, access, pattern.irregular, values);
    if (access.isWrite())
      buffer.store(b, values.lookupOrDefault(value), address, active);
    else
      values.map(value, buffer.load(b, address, active));
  }
}
