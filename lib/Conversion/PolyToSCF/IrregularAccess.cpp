//===- IrregularAccess.cpp - Indirect and piecewise accesses --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowers the accesses that scalar replacement does not handle: those that are
// indirect, piecewise or predicated on data. They become gathers only if their
// lanes are not known to be evenly spaced.
//
//===----------------------------------------------------------------------===//

#include "BlockBuilder.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most masked loads that are faster than a gather.
constexpr size_t pieceLimit = 5;

/// Returns the stride between the lanes of `index`, if it is an iterator plus
/// or minus uniform values, as in `w - weight[i]`.
static std::optional<int64_t> getLaneStep(const ScheduledStatement &run,
                                          Value index, const IRMapping &values,
                                          unsigned level = 0) {
  if (!widthOf(values.lookupOrDefault(index)))
    return 0;
  unsigned lanes = run.depth() - 1;
  if (auto counter = dyn_cast<BlockArgument>(index)) {
    if (!isLinearFrom(run.counters, lanes, run.depth()))
      return std::nullopt;
    return getStep(run.counters.front().function,
                   lanes)[counter.getArgNumber()];
  }
  Operation *op = index.getDefiningOp();
  if (auto cast = dyn_cast<arith::IndexCastOp>(op)) {
    // Increasing 32-bit lanes can wrap only to negative subscripts, which no
    // active lane uses.
    std::optional<int64_t> step =
        getLaneStep(run, cast.getIn(), values, level + 1);
    bool narrows = cast.getIn().getType().isIndex();
    unsigned bits = (narrows ? cast.getType() : cast.getIn().getType())
                        .getIntOrFloatBitWidth();
    bool isExact =
        bits == 64 || (bits == 32 && (narrows || (level == 0 && step == 1)));
    return isExact ? step : std::nullopt;
  }
  if (level > 4 || !isa<arith::AddIOp, arith::SubIOp>(op))
    return std::nullopt;
  auto lhs = getLaneStep(run, op->getOperand(0), values, level + 1);
  auto rhs = getLaneStep(run, op->getOperand(1), values, level + 1);
  if (!lhs || !rhs)
    return std::nullopt;
  return isa<arith::AddIOp>(op) ? *lhs + *rhs : *lhs - *rhs;
}

Address BlockBuilder::buildAddress(const Copy &copy, const Access &access,
                                   const ScheduleFunction &function,
                                   const IRMapping &values) {
  const Buffer &buffer = storage.getBuffer(access.array);
  unsigned width = copy.run->width, depth = copy.run->depth();
  bool isEvenlySpaced =
      width && isLinearFrom(function, depth - 1, depth) &&
      llvm::all_of(access.op.getIndirect(), [&](Value subscript) {
        return getLaneStep(*copy.run, subscript, values).has_value();
      });

  llvm::SaveAndRestore time(b.time);
  SmallVector<int64_t, 4> step(access.array->rank, 0);
  if (isEvenlySpaced) {
    b.time.back() = b.index(0);
    step = getStep(function.front().function, depth - 1);
  }
  SmallVector<Value> subscripts = b.evaluate(function);
  for (auto [dim, subscript] :
       llvm::zip_equal(access.op.getIndirectDims(), access.op.getIndirect())) {
    subscripts[dim] = values.lookupOrDefault(subscript);
    if (!isEvenlySpaced)
      continue;
    step[dim] = *getLaneStep(*copy.run, subscript, values);
    if (widthOf(subscripts[dim]))
      subscripts[dim] = b.create<vector::ExtractOp>(subscripts[dim], 0);
  }
  Value first = b.add(buffer.offset, buffer.distance(b, subscripts));
  bool isUniform = !widthOf(first) && isZero(step);
  return {first, buffer.distance(b, step),
          isUniform && !access.isWrite() ? 0 : width};
}

/// Loads `access`, whose subscript is clamped or wraps around, with one masked
/// load for each range of lanes. Returns null if a gather is preferable.
Value BlockBuilder::loadPieces(const Copy &copy, const Access &access,
                               const ScheduleFunction &function,
                               const Predicate &predicate) {
  unsigned depth = copy.run->depth();
  if (!copy.run->width || function.size() < 2 ||
      !llvm::all_of(function, [&](const Piece &piece) {
        return isLinearFrom({piece}, depth - 1, depth);
      }))
    return nullptr;
  struct Range {
    Predicate where;
    Address address;
  };
  SmallVector<Range> ranges;
  for (const Piece &piece : function) {
    Predicate where = b.evaluate(piece.domain);
    if (where.isNever())
      continue;
    Address address = buildAddress(copy, access, {piece}, {});
    auto *same = llvm::find_if(ranges, [&](const Range &range) {
      return range.where.lanes == where.lanes &&
             range.address.step == address.step;
    });
    if (same == ranges.end()) {
      ranges.push_back({where, address});
    } else {
      same->address.first =
          b.select(where.scalar, address.first, same->address.first);
      same->where = b.either(same->where, where);
    }
  }
  if (ranges.size() > pieceLimit)
    return nullptr;
  Value result;
  for (const auto &[where, address] : ranges) {
    Value loaded = storage.getBuffer(access.array)
                       .load(b, address, b.both(predicate, where));
    result = result ? b.select(b.merged(where), loaded, result) : loaded;
  }
  return result;
}
