//===- ScalarReplacement.cpp - Elements kept in registers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScalarReplacement.h"

#include "PartialResults.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

unsigned ScalarReplacement::join(const ScheduledStatement &run,
                                 const Access &access,
                                 const isl::multi_aff &base) {
  auto family = llvm::find_if(families, [&](const ReferenceGroup &known) {
    return known.array == access.array && !known.base.is_null() &&
           !base.is_null() &&
           holds(isl_multi_aff_plain_is_equal(known.base.get(), base.get()));
  });
  if (family == families.end())
    family = families.insert(family, {access.array, base, {}});
  if (!llvm::is_contained(family->members, std::pair(&run, &access))) {
    family->members.push_back({&run, &access});
    family->isWritten |= access.isWrite();
    conflicts.clear();
  }
  return family - families.begin();
}

bool ScalarReplacement::conflict(unsigned first, unsigned second,
                                 unsigned depth) {
  const ReferenceGroup &lhs = families[first], &rhs = families[second];
  if (lhs.array != rhs.array || (!lhs.isWritten && !rhs.isWritten))
    return false;
  auto [known, isNew] = conflicts.try_emplace(
      {std::min(first, second), std::max(first, second), depth}, false);
  if (isNew)
    known->second =
        !holds(uniteFootprints(lhs.members, depth)
                   .is_disjoint(uniteFootprints(rhs.members, depth)));
  return known->second;
}

bool ScalarReplacement::overlap(const ElementOffset &first,
                                const ElementOffset &second) {
  if (first.family != second.family)
    return conflict(first.family, second.family,
                    families[first.family].members.front().first->serialDepth);
  if (first.partial && first.partial == second.partial)
    return false;
  for (int64_t lane : llvm::seq(std::max(first.width, 1u)))
    for (int64_t other : llvm::seq(std::max(second.width, 1u)))
      if (llvm::all_of(llvm::seq(first.offset.size()), [&](size_t dim) {
            return first.offset[dim] + lane * first.step[dim] ==
                   second.offset[dim] + other * second.step[dim];
          }))
        return true;
  return false;
}

unsigned ScalarReplacement::reserve(const ElementOffset &place,
                                    const Predicate &predicate, bool isRead) {
  auto slot = llvm::find_if(
      slots, [&](const PromotedValue &known) { return known.place == place; });
  if (slot == slots.end())
    slot = slots.insert(slot, {place, predicate, {}, nullptr, isRead});
  else if (!slot->isPinned)
    slot->touched = b.either(slot->touched, predicate);
  return slot - slots.begin();
}

Address ScalarReplacement::buildAddress(const ElementOffset &place) {
  const ReferenceGroup &family = families[place.family];
  const Buffer &buffer = storage.getBuffer(family.array);
  Value base = b.add(
      buffer.offset,
      buffer.distance(b, b.evaluate(ScheduleFunction{{{}, family.base}})));
  return {b.add(base, buffer.distance(b, place.offset)),
          buffer.distance(b, place.step), place.partial ? 0 : place.width};
}

void ScalarReplacement::evict(function_ref<bool(const PromotedValue &)> which,
                              bool forget) {
  for (PromotedValue &slot : slots) {
    if (slot.isPinned || !slot.value || (!slot.dirty && !forget) ||
        !which(slot))
      continue;
    if (slot.dirty)
      store(slot);
    if (forget)
      slot.value = nullptr;
  }
}

/// Returns up to `count` `usable` slots at consecutive offsets, including
/// `slot`.
SmallVector<PromotedValue *>
ScalarReplacement::rowAround(PromotedValue &slot, int64_t count,
                             function_ref<bool(const PromotedValue &)> usable) {
  const ElementOffset &place = slot.place;
  std::map<int64_t, PromotedValue *> row;
  for (PromotedValue &other : slots) {
    ElementOffset moved = other.place;
    if (moved.family != place.family || other.isPinned != slot.isPinned)
      continue;
    moved.offset.back() = place.offset.back();
    if (moved == place && usable(other))
      row[other.place.offset.back()] = &other;
  }
  row[place.offset.back()] = &slot;
  int64_t begin = place.offset.back(), end = begin;
  while (row.contains(end) && end - begin < count)
    ++end;
  while (row.contains(begin - 1) && end - begin < count)
    --begin;
  return llvm::map_to_vector(llvm::seq(begin, end),
                             [&](int64_t column) { return row[column]; });
}

/// Returns the interleave group that vectors like `place` can form, if any.
std::optional<InterleaveGroup>
ScalarReplacement::bundleFor(const ElementOffset &place) {
  const Buffer &buffer = storage.getBuffer(families[place.family].array);
  if (place.width < 2 || place.partial || place.offset.empty() ||
      !buffer.holdsVectors() || !isOneInteger(buffer.strides.back()))
    return std::nullopt;
  int64_t step =
      getConstantIntValue(buffer.distance(b, place.step)).value_or(0);
  if (step > 1 && step <= InterleaveGroup::interleavedLimit)
    return InterleaveGroup{buffer, InterleaveGroup::Kind::Interleaved, step};
  if (llvm::isPowerOf2_32(place.width) &&
      !isZero(ArrayRef(place.step).drop_back()))
    return InterleaveGroup{buffer, InterleaveGroup::Kind::Square, place.width};
  return std::nullopt;
}

/// Tries to build `slot` as a shuffle of two vectors that it overlaps, or of
/// one vector and one scalar load. That is faster than a gather, and than a
/// load that straddles two cache lines. Returns true on success.
bool ScalarReplacement::shiftFromNeighbour(PromotedValue &slot) {
  const ElementOffset &place = slot.place;
  if (place.width < 2 || !slot.touched.isAlways() || place.step.empty())
    return false;
  int64_t width = place.width;
  auto moved = [&](int64_t lanes) {
    ElementOffset other = place;
    for (auto [offset, step] : llvm::zip_equal(other.offset, place.step))
      offset += lanes * step;
    return other;
  };

  // Along a row, the vectors that start at multiples of the width are loaded.
  bool isAlongRow =
      isZero(ArrayRef(place.step).drop_back()) && place.step.back() <= 1;
  SmallVector<int64_t, 2> shifts = {1, width - 1};
  if (isAlongRow) {
    const Array *array = families[place.family].array;
    int64_t bytes = getByteSize(*array);
    shifts = {width - int64_t(llvm::mod(place.offset.back(), width))};
    if (place.step.back() != 1 || shifts.front() == width || bytes < 4 ||
        bytes * width != lineBytes)
      return false;
  }
  auto neighbour = [&](int64_t lanes) -> PromotedValue * {
    for (PromotedValue &other : slots)
      if (other.place == moved(lanes) && other.touched.isAlways() &&
          (isAlongRow || other.value))
        return &other;
    return nullptr;
  };
  auto valueOf = [&](PromotedValue *whole, int64_t lane) {
    PromotedValue element{moved(lane), {}};
    element.place.width = 0;
    PromotedValue &source = whole ? *whole : element;
    if (!source.value)
      load(source);
    return b.splat(source.value, width);
  };
  for (int64_t shift : shifts) {
    // The first `shift` lanes are the last of `before`; the rest start `after`.
    PromotedValue *before = neighbour(shift - width), *after = neighbour(shift);
    if ((!before && (shift != 1 || !after)) || (!after && shift != width - 1))
      continue;
    Value first = valueOf(before, 0), second = valueOf(after, width - 1);
    slot.value = b.create<vector::ShuffleOp>(
        first, second,
        llvm::to_vector(llvm::seq(width - shift, 2 * width - shift)));
    return true;
  }
  return false;
}

void ScalarReplacement::load(PromotedValue &slot) {
  const Array *array = families[slot.place.family].array;
  if (slot.place.partial) {
    slot.value =
        b.splat(buildIdentity(b, *slot.place.partial, array->elementType),
                slot.place.width);
    return;
  }
  if (shiftFromNeighbour(slot))
    return;
  auto settle = [&](const PromotedValue &wanted) {
    evict(
        [&](const PromotedValue &other) {
          return &other != &wanted && overlap(wanted.place, other.place);
        },
        false);
  };
  auto isWanted = [&](const PromotedValue *other) {
    return other == &slot || (other->awaitsLoad && !other->value);
  };
  std::optional<InterleaveGroup> bundle = bundleFor(slot.place);
  SmallVector<PromotedValue *> row;
  SmallVector<Predicate> touched;
  if (bundle) {
    // Prefer an unmasked group, even if some of its members are not needed.
    row = rowAround(slot, bundle->count, [](const PromotedValue &other) {
      return other.touched.isAlways();
    });
    if (int64_t(row.size()) < bundle->count || !slot.touched.isAlways())
      row = rowAround(slot, bundle->count, [&](const PromotedValue &other) {
        return isWanted(&other);
      });
    touched = llvm::map_to_vector(
        row, [](const PromotedValue *other) { return other->touched; });
  }
  if (!bundle || !bundle->isShuffledLoadProfitable(
                     touched, llvm::count_if(row, isWanted))) {
    settle(slot);
    slot.value = storage.getBuffer(array).load(b, buildAddress(slot.place),
                                               slot.touched);
    return;
  }
  for (PromotedValue *column : llvm::make_filter_range(row, isWanted))
    settle(*column);
  SmallVector<Value> values =
      bundle->load(b, buildAddress(row.front()->place), touched);
  for (auto [column, value] : llvm::zip_equal(row, values))
    if (isWanted(column))
      column->value = value;
}

void ScalarReplacement::store(PromotedValue &slot) {
  const Array *array = families[slot.place.family].array;
  const Buffer &buffer = storage.getBuffer(array);
  if (std::optional<InterleaveGroup> bundle = bundleFor(slot.place)) {
    SmallVector<PromotedValue *> row =
        rowAround(slot, bundle->count, [](const PromotedValue &other) {
          return other.dirty.has_value();
        });
    if (bundle->paysToStore(row.size())) {
      SmallVector<Value> values;
      SmallVector<Predicate> dirty;
      for (PromotedValue *column : row) {
        values.push_back(column->value);
        dirty.push_back(*std::exchange(column->dirty, std::nullopt));
      }
      return bundle->store(b, values, buildAddress(row.front()->place), dirty);
    }
  }
  Address address = buildAddress(slot.place);
  Predicate dirty = *std::exchange(slot.dirty, std::nullopt);
  if (!slot.place.partial) {
    buffer.store(b, slot.value, address, dirty);
    return;
  }
  buffer.store(b,
               combine(b, *slot.place.partial,
                       std::exchange(slot.value, nullptr),
                       buffer.load(b, address, dirty)),
               address, dirty);
}

Value ScalarReplacement::read(unsigned position) {
  PromotedValue &slot = slots[position];
  if (!slot.value)
    load(slot);
  slot.awaitsLoad = false;
  return slot.value;
}

void ScalarReplacement::write(unsigned position, Value value,
                              const Predicate &predicate) {
  PromotedValue &slot = slots[position];
  value = b.splat(value, slot.place.width);
  // Lanes that no instance accesses may hold any value, unless they are
  // reduced.
  if (predicate != slot.touched ||
      (slot.place.partial && !predicate.isAlways()))
    value = b.select(b.merged(predicate), value, read(position));
  if (!slot.isPinned) {
    evict(
        [&](const PromotedValue &other) {
          return &other != &slot && overlap(slot.place, other.place);
        },
        true);
    slot.dirty = slot.dirty ? b.either(*slot.dirty, predicate) : predicate;
  }
  slot.value = value;
}

void ScalarReplacement::bypass(unsigned family, bool isWrite) {
  ElementOffset anywhere{family, {}, {}, 0, std::nullopt};
  evict(
      [&](const PromotedValue &slot) { return overlap(anywhere, slot.place); },
      isWrite);
}

void ScalarReplacement::discard(unsigned family) {
  for (PromotedValue &slot : slots)
    if (slot.place.family == family && !slot.isPinned)
      slot.dirty.reset();
}

void ScalarReplacement::flush() {
  evict([](const PromotedValue &) { return true; }, false);
}
