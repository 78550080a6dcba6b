//===- InterleaveGroup.cpp - Wide strided accesses ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Interleaved access vectorisation: strided vector accesses to adjacent
// elements become one contiguous access and shuffles.
//
//   for i, vectorised by 4:        for i step 4:
//     re = A[2*i]             =>     v = A[2*i : 2*i + 8]
//     im = A[2*i + 1]                re = shuffle v [0, 2, 4, 6]
//                                    im = shuffle v [1, 3, 5, 7]
//
//===----------------------------------------------------------------------===//

#include "InterleaveGroup.h"

#include "polymlir/Conversion/Transpose.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static bool areAlways(ArrayRef<Predicate> predicates) {
  return llvm::all_of(predicates, std::mem_fn(&Predicate::isAlways));
}

bool InterleaveGroup::isShuffledLoadProfitable(ArrayRef<Predicate> predicates,
                                               int64_t wanted) const {
  if (kind == Kind::Square || count > shuffledStrideLimit)
    return 2 * wanted >= count;
  // With gaps, the last vector of `Buffer::load` needs no mask.
  return !areAlways(predicates) || int64_t(predicates.size()) == count;
}

bool InterleaveGroup::paysToStore(size_t vectors) const {
  return 2 * int64_t(vectors) >= count;
}

/// Interleaves `vectors`, padded with zero vectors to `count`. LLVM matches
/// this shuffle and a wide access, and has instruction sequences for the pair.
static Value interleaved(IndexBuilder &b, ValueRange vectors, int64_t count) {
  int64_t width = widthOf(vectors.front());
  Value all =
      b.zero(widened(getElementTypeOrSelf(vectors.front()), count * width));
  for (auto [position, value] : llvm::enumerate(vectors))
    all = b.create<vector::InsertStridedSliceOp>(value, all,
                                                 int64_t(position) * width, 1);
  return b.create<vector::ShuffleOp>(
      all, all,
      llvm::map_to_vector(llvm::seq(count * width), [&](int64_t position) {
        return position % count * width + position / count;
      }));
}

/// Transposes the masks `columns` of a square block into one mask for each row.
static SmallVector<Value> rowMasks(IndexBuilder &b, ArrayRef<Value> columns,
                                   unsigned width) {
  IntegerType setType = b.builder.getIntegerType(width);
  SmallVector<Value> sets(width, b.zero(setType));
  for (auto [set, column] : llvm::zip(sets, columns))
    set = b.create<vector::ExtractOp>(
        b.create<vector::BitCastOp>(VectorType::get(1, setType), column), 0);
  Value all = b.create<vector::FromElementsOp>(widened(setType, width), sets);
  return llvm::map_to_vector(llvm::seq(width), [&](unsigned lane) {
    Value bit = b.constant(
        b.builder.getIntegerAttr(setType, APInt::getOneBitSet(width, lane)));
    return b.compare(arith::CmpIPredicate::ne, b.both(all, bit),
                     b.zero(setType));
  });
}

namespace {

/// One contiguous access of an interleave group.
struct WideAccess {
  Address address;
  Predicate predicate;
};

} // namespace

static SmallVector<WideAccess>
buildWideAccesses(IndexBuilder &b, const InterleaveGroup &bundle,
                  const Address &address, ArrayRef<Predicate> predicates) {
  bool isMasked =
      int64_t(predicates.size()) < bundle.count || !areAlways(predicates);
  auto buildMask = [&](const Predicate &predicate) {
    return b.splat(predicate.isAlways() ? b.truth(true) : b.merged(predicate),
                   address.width);
  };
  SmallVector<Value> masks;
  if (isMasked)
    masks = llvm::map_to_vector(predicates, buildMask);
  if (bundle.kind == InterleaveGroup::Kind::Interleaved)
    return {
        {{address.first, b.index(1), unsigned(bundle.count * address.width)},
         {nullptr, isMasked ? interleaved(b, masks, bundle.count) : nullptr}}};

  if (!isMasked) {
    masks.resize(address.width);
  } else if (llvm::none_of(predicates, std::mem_fn(&Predicate::lanes))) {
    SmallVector<Value> columns(address.width, b.truth(false));
    for (auto [column, predicate] : llvm::zip(columns, predicates))
      column = predicate.scalar ? predicate.scalar : b.truth(true);
    masks.assign(address.width, b.create<vector::FromElementsOp>(
                                    masks.front().getType(), columns));
  } else {
    masks = rowMasks(b, masks, address.width);
  }
  SmallVector<WideAccess> rows;
  for (auto [lane, mask] : llvm::enumerate(masks))
    rows.push_back({{b.add(address.first, b.mul(address.step, int64_t(lane))),
                     b.index(1), address.width},
                    {nullptr, mask}});
  return rows;
}

SmallVector<Value> InterleaveGroup::load(IndexBuilder &b,
                                         const Address &address,
                                         ArrayRef<Predicate> predicates) const {
  SmallVector<Value> loaded, vectors;
  for (const WideAccess &stretch :
       buildWideAccesses(b, *this, address, predicates))
    loaded.push_back(buffer.load(b, stretch.address, stretch.predicate));
  if (kind == Kind::Square) {
    vectors = buildTranspose(b.builder, b.loc, loaded);
    vectors.truncate(predicates.size());
    return vectors;
  }
  for (int64_t first : llvm::seq<int64_t>(predicates.size()))
    vectors.push_back(b.create<vector::ShuffleOp>(
        loaded.front(), loaded.front(),
        llvm::map_to_vector(
            llvm::seq<int64_t>(address.width),
            [&](int64_t lane) { return first + lane * count; })));
  return vectors;
}

void InterleaveGroup::store(IndexBuilder &b, ValueRange values,
                            const Address &address,
                            ArrayRef<Predicate> predicates) const {
  SmallVector<Value> stored(values);
  // Put the masked-off gaps first, so that the next iteration's loads do not
  // overlap this store and stall on it.
  if (int64_t gaps = count - int64_t(values.size());
      gaps && kind == Kind::Interleaved) {
    SmallVector<Predicate> padded(gaps, {b.truth(false), nullptr});
    llvm::append_range(padded, predicates);
    stored.insert(stored.begin(), gaps, b.zero(values.front().getType()));
    return store(b, stored,
                 {b.add(address.first, -gaps), address.step, address.width},
                 padded);
  }
  if (kind == Kind::Square) {
    stored.resize(count, b.zero(values.front().getType()));
    stored = buildTranspose(b.builder, b.loc, stored);
  } else {
    stored = {interleaved(b, values, count)};
  }
  for (auto [value, stretch] : llvm::zip_equal(
           stored, buildWideAccesses(b, *this, address, predicates)))
    buffer.store(b, value, stretch.address, stretch.predicate);
}
