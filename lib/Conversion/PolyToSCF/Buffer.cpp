//===- Buffer.cpp - Scalar and vector loads and stores --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Buffer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

Value poly::buildIf(IndexBuilder &b, Value condition, Type type,
                    function_ref<Value()> build) {
  if (!condition)
    return build();
  Value otherwise = type ? b.zero(type) : nullptr;
  auto branch = b.create<scf::IfOp>(type ? TypeRange(type) : TypeRange(),
                                    condition, true, bool(type));
  {
    IndexBuilder::Scope scope(b, branch.thenBlock());
    Value result = build();
    b.create<scf::YieldOp>(type ? ValueRange(result) : ValueRange());
  }
  if (!type)
    return nullptr;
  IndexBuilder::Scope scope(b, branch.elseBlock());
  b.create<scf::YieldOp>(otherwise);
  return branch.getResult(0);
}

Value Buffer::distance(IndexBuilder &b, ValueRange subscripts) const {
  Value sum = b.index(0);
  for (auto [subscript, stride] : llvm::zip_equal(subscripts, strides))
    sum = b.add(sum, b.mul(subscript, stride));
  return sum;
}

Value Buffer::distance(IndexBuilder &b, ArrayRef<int64_t> subscripts) const {
  return distance(b, llvm::map_to_vector(subscripts, [&](int64_t subscript) {
                    return b.index(subscript);
                  }));
}

bool Buffer::holdsVectors() const {
  Type element = memory.getType().getElementType();
  if (!element.isIntOrFloat())
    return element.isIndex();
  unsigned bits = element.getIntOrFloatBitWidth();
  return bits >= 8 && llvm::isPowerOf2_32(bits);
}

static Value reversed(IndexBuilder &b, Value lanes) {
  return b.create<vector::ShuffleOp>(
      lanes, lanes,
      llvm::to_vector(llvm::reverse(llvm::seq<int64_t>(widthOf(lanes)))));
}

static Value buildPosition(IndexBuilder &b, const Address &address,
                           int64_t lane) {
  if (widthOf(address.first))
    return b.create<vector::ExtractOp>(address.first, lane);
  return b.add(address.first, b.mul(address.step, lane));
}

static Value buildPositions(IndexBuilder &b, const Address &address) {
  if (widthOf(address.first))
    return address.first;
  return b.add(address.first,
               b.mul(b.laneNumbers(address.width), address.step));
}

/// Returns the constant stride of `address`, or 0 if it is unknown or `buffer`
/// allows no vector accesses.
static int64_t knownStep(const Buffer &buffer, const Address &address) {
  if (widthOf(address.first) || !buffer.holdsVectors())
    return 0;
  return getConstantIntValue(address.step).value_or(0);
}

/// Returns the only lane that the constant `mask` enables, if any. It is
/// accessed as a scalar: LLVM 22 hangs on some shuffles of such masked loads.
static std::optional<int64_t> findSoleLane(Value mask) {
  DenseIntElementsAttr lanes;
  if (!mask || !matchPattern(mask, m_Constant(&lanes)))
    return std::nullopt;
  auto values = lanes.getValues<bool>();
  if (llvm::count(values, true) != 1)
    return std::nullopt;
  return llvm::find(values, true) - values.begin();
}

/// Whether `predicate` has a scalar condition, and a constant mask that is
/// false for a whole 32-byte register of `type`. The condition must then be a
/// branch: LLVM 22 loses that part of the combined mask, and accesses all its
/// lanes.
static bool needsBranch(const Predicate &predicate, VectorType type) {
  DenseIntElementsAttr mask;
  Type element = type.getElementType();
  int64_t laneCount =
      256 / (element.isIndex() ? 64 : element.getIntOrFloatBitWidth());
  if (!predicate.scalar || !predicate.lanes || laneCount == 0 ||
      type.getNumElements() <= laneCount ||
      !matchPattern(predicate.lanes, m_Constant(&mask)))
    return false;
  SmallVector<bool> lanes(mask.getValues<bool>());
  for (ArrayRef<bool> rest = lanes;
       std::cmp_greater_equal(rest.size(), laneCount);
       rest = rest.drop_front(laneCount))
    if (!llvm::is_contained(rest.take_front(laneCount), true))
      return true;
  return false;
}

/// Loads lanes of stride `step` as `step` contiguous vectors and shuffles. The
/// last vector ends at the last lane, so that no load is out of bounds.
static Value loadShuffled(IndexBuilder &b, const Buffer &buffer,
                          const Address &address, int64_t step) {
  int64_t width = address.width;
  Value result;
  for (int64_t part : llvm::seq(step)) {
    int64_t start = std::min(part * width, (width - 1) * (step - 1));
    Value loaded = buffer.load(
        b, {b.add(address.first, start), b.index(1), address.width}, {});
    SmallVector<int64_t> picks;
    for (int64_t lane : llvm::seq(width)) {
      int64_t position = lane * step - start;
      picks.push_back(position >= 0 && position < width ? width + position
                                                        : lane);
    }
    result =
        b.create<vector::ShuffleOp>(result ? result : loaded, loaded, picks);
  }
  return result;
}

Value Buffer::load(IndexBuilder &b, const Address &address,
                   const Predicate &predicate) const {
  Type element = memory.getType().getElementType();
  if (holdsBooleans)
    return b.compare(
        arith::CmpIPredicate::ne,
        Buffer{memory, offset, strides}.load(b, address, predicate),
        b.zero(element));
  if (address.width == 0)
    return buildIf(b, b.anyLane(predicate), element, [&] {
      return b.create<memref::LoadOp>(memory, address.first);
    });

  auto type = cast<VectorType>(widened(element, address.width));
  if (needsBranch(predicate, type))
    return buildIf(b, predicate.scalar, type, [&] {
      return load(b, address, {nullptr, predicate.lanes});
    });
  Value mask = predicate.isAlways()
                   ? nullptr
                   : b.splat(b.merged(predicate), address.width);
  if (std::optional<int64_t> lane = findSoleLane(predicate.lanes))
    return b.splat(load(b, {buildPosition(b, address, *lane), nullptr},
                        {predicate.scalar, nullptr}),
                   address.width);
  int64_t step = knownStep(*this, address);
  if (step == -1) {
    Address forwards{buildPosition(b, address, address.width - 1), b.index(1),
                     address.width};
    return reversed(
        b, load(b, forwards, {nullptr, mask ? reversed(b, mask) : nullptr}));
  }
  if (step == 1 && mask)
    return b.create<vector::MaskedLoadOp>(type, memory, address.first, mask,
                                          b.zero(type));
  if (step == 1)
    return b.create<vector::LoadOp>(type, memory, address.first);
  if (mask)
    return b.create<vector::GatherOp>(type, memory, b.index(0),
                                      buildPositions(b, address), mask,
                                      b.zero(type));
  if (step > 1 && step <= shuffledStrideLimit)
    return loadShuffled(b, *this, address, step);
  // Hardware gathers are slower than this on many CPUs.
  SmallVector<Value> lanes;
  for (int64_t lane : llvm::seq(address.width))
    lanes.push_back(
        b.create<memref::LoadOp>(memory, buildPosition(b, address, lane)));
  return b.create<vector::FromElementsOp>(type, lanes);
}

void Buffer::store(IndexBuilder &b, Value value, const Address &address,
                   const Predicate &predicate) const {
  if (holdsBooleans)
    return Buffer{memory, offset, strides}.store(
        b,
        b.create<arith::ExtUIOp>(widened(b.builder.getI8Type(), widthOf(value)),
                                 value),
        address, predicate);
  if (address.width == 0) {
    buildIf(b, b.anyLane(predicate), nullptr, [&] {
      b.create<memref::StoreOp>(value, memory, address.first);
      return Value();
    });
    return;
  }

  value = b.splat(value, address.width);
  if (needsBranch(predicate, cast<VectorType>(value.getType()))) {
    buildIf(b, predicate.scalar, nullptr, [&] {
      store(b, value, address, {nullptr, predicate.lanes});
      return Value();
    });
    return;
  }
  if (std::optional<int64_t> lane = findSoleLane(predicate.lanes))
    return store(b, b.create<vector::ExtractOp>(value, *lane),
                 {buildPosition(b, address, *lane), nullptr},
                 {predicate.scalar, nullptr});
  Value mask = predicate.isAlways()
                   ? nullptr
                   : b.splat(b.merged(predicate), address.width);
  int64_t step = knownStep(*this, address);
  if (step == -1) {
    store(b, reversed(b, value),
          {buildPosition(b, address, address.width - 1), b.index(1),
           address.width},
          {nullptr, mask ? reversed(b, mask) : nullptr});
  } else if (step == 1 && mask) {
    b.create<vector::MaskedStoreOp>(memory, address.first, mask, value);
  } else if (step == 1) {
    b.create<vector::StoreOp>(value, memory, address.first);
  } else if (mask) {
    b.create<vector::ScatterOp>(Type(), memory, b.index(0),
                                buildPositions(b, address), mask, value);
  } else {
    for (int64_t lane : llvm::seq(address.width))
      b.create<memref::StoreOp>(b.create<vector::ExtractOp>(value, lane),
                                memory, buildPosition(b, address, lane));
  }
}
