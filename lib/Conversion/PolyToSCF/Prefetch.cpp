//===- Prefetch.cpp - Software prefetching --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Software prefetching, for access patterns that hardware prefetchers miss.
//
//   for i:                 for i:
//     s += A[i][j:j+8]  =>   prefetch A[i + 16][j]
//                            s += A[i][j:j+8]
//
//===----------------------------------------------------------------------===//

#include "Prefetch.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <set>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Prefetch distances: down a column, and along a row.
constexpr int64_t rowsAhead = 16;
constexpr int64_t linesAhead = 4;
constexpr int64_t shortRowLines = 16;
/// Hardware prefetchers track a few streams, but not across pages. More than
/// `streamedLineLimit` lines per iteration would fill the miss queue.
constexpr int64_t streamLinesAhead = 32;
constexpr size_t streamedLineLimit = 12;
/// Hardware tracks the rows of a tall tile, but not those of several planes.
constexpr size_t leadingLineLimit = 16;
/// Smaller arrays are likely to be in cache.
constexpr int64_t streamedBytes = 256 << 10;
constexpr uint32_t intoFirstCache = 3;

using Offset = SmallVector<int64_t, 4>;

/// Returns one element of each cache line that the vectors of the reference
/// group `family` access. `acrossRows` selects vectors whose lanes span rows.
static std::set<Offset> collectCacheLines(const ScalarReplacement &registers,
                                          unsigned family, int64_t perLine,
                                          bool acrossRows) {
  std::set<Offset> lines;
  for (const PromotedValue &slot : registers.slots) {
    const ElementOffset &place = slot.place;
    if (place.family != family || slot.isPinned || !slot.touched.isAlways() ||
        acrossRows == isZero(ArrayRef(place.step).drop_back()))
      continue;
    for (int64_t lane : llvm::seq(place.width)) {
      Offset element = place.offset;
      for (auto [offset, step] : llvm::zip_equal(element, place.step))
        offset += lane * step;
      if (acrossRows)
        element.back() = 0;
      else
        element.back() =
            llvm::divideCeilSigned(element.back(), perLine) * perLine;
      lines.insert(element);
    }
  }
  return lines;
}

/// Returns those of `lines` that no earlier iteration has accessed: in each
/// subscript, those within one loop step of the furthest.
static std::set<Offset> leadingLines(std::set<Offset> lines,
                                     const ReferenceGroup &family) {
  for (auto [dim, row] : llvm::enumerate(getRows(family.base))) {
    int64_t step = 0;
    for (unsigned loop :
         llvm::seq(getSizeOrThrow(isl_aff_dim(row.get(), isl_dim_in))))
      if (int64_t factor = getCoefficient(row, isl::dim::in, loop))
        step = factor;
    int64_t front = INT64_MIN, sign = step < 0 ? -1 : 1;
    for (const Offset &line : lines)
      front = std::max(front, sign * line[dim]);
    if (step)
      std::erase_if(lines, [&](const Offset &line) {
        return sign * line[dim] <= front - std::abs(step);
      });
  }
  return lines;
}

namespace {

/// Cache lines of a reference group, and their prefetch distance in elements.
struct Fetch {
  unsigned family;
  std::set<Offset> lines;
  Value ahead;
};

} // namespace

/// Returns true if `family` is the first to access its array, and streams
/// through it. Its cache lines then come from memory.
static bool isStream(const ReferenceGroup &family,
                     const ScheduleSpaceModel &scheduleSpace) {
  auto [run, access] = family.members.front();
  MemRefType type = family.array->memref.getType();
  if (type.hasStaticShape() &&
      type.getNumElements() < streamedBytes / getByteSize(*family.array))
    return false;
  auto first =
      llvm::find_if(scheduleSpace.runs, [&](const ScheduledStatement &other) {
        return llvm::any_of(other.statement().accesses, [&](const Access &any) {
          return any.array == family.array;
        });
      });
  auto dims = llvm::seq(getDimCount(run->statement().domain));
  // Loops that reuse a written element must be inside all loops that advance
  // the access.
  auto moves = [&](unsigned dim) { return access->involves(dim); };
  return sharedDepth(first->placed, run->placed) >=
             run->placed.loops.size() - 1 &&
         !dims.empty() && moves(0) &&
         (!family.isWritten ||
          std::is_partitioned(dims.begin(), dims.end(), moves));
}

/// Returns all of `streams`, only their leading lines, or none, to stay within
/// `streamedLineLimit` or `leadingLineLimit`.
static std::vector<Fetch>
selectPrefetchStreams(std::vector<Fetch> streams,
                      const ScalarReplacement &registers) {
  size_t lines = 0, leading = 0;
  bool hasPlanes = false;
  std::vector<Fetch> fewer = streams;
  for (Fetch &stream : fewer) {
    const ReferenceGroup &family = registers.families[stream.family];
    lines += stream.lines.size();
    stream.lines = leadingLines(stream.lines, family);
    leading += stream.lines.size();
    hasPlanes |= family.array->rank > 2;
  }
  if (lines <= streamedLineLimit)
    return streams;
  return hasPlanes && leading <= leadingLineLimit ? fewer
                                                  : std::vector<Fetch>();
}

void poly::buildPrefetches(IndexBuilder &b, const Storage &storage,
                           const ScheduleSpaceModel &scheduleSpace,
                           ScalarReplacement &registers, bool onlyStreams) {
  std::vector<Fetch> fetches, streams;

  for (unsigned position : llvm::seq<unsigned>(registers.families.size())) {
    const ReferenceGroup &family = registers.families[position];
    if (family.base.is_null() || family.array->isLocal() ||
        family.array->rank == 0)
      continue;
    const Buffer &buffer = storage.getBuffer(family.array);
    Offset advance;
    for (const isl::aff &row : getRows(family.base))
      advance.push_back(getCoefficient(row, isl::dim::in, b.time.size() - 1));
    Value distance = buffer.distance(b, advance);
    int64_t rows = 0, columns = std::abs(advance.back());
    for (int64_t step : ArrayRef(advance).drop_back())
      rows = std::max(rows, std::abs(step));
    int64_t perLine =
        std::max<int64_t>(lineBytes / getByteSize(*family.array), 1);

    if (rows) {
      // Hardware prefetches consecutive short rows as one stream.
      std::optional<int64_t> known = getConstantIntValue(distance);
      if (!known || std::abs(*known) > linesAhead * perLine * rows)
        fetches.push_back(
            {position, collectCacheLines(registers, position, perLine, false),
             b.mul(distance, llvm::divideCeil(rowsAhead, rows))});

      continue;
    }
    if (2 * columns < perLine)
      continue;
    if (isStream(family, scheduleSpace)) {
      streams.push_back(
          {position, collectCacheLines(registers, position, perLine, false),
           b.mul(distance,
                 llvm::divideCeil(streamLinesAhead * perLine, columns))});
    }
    std::set<Offset> lines =
        collectCacheLines(registers, position, perLine, true);
    if (lines.empty())
      continue;
    // Short rows end within the prefetch distance, so prefetch later rows.
    Value block = b.sub(buffer.distance(b, *lines.rbegin()),
                        buffer.distance(b, *lines.begin()));
    Value areShort =
        b.compare(arith::CmpIPredicate::ule, block,
                  b.index(shortRowLines * perLine * int64_t(lines.size())));
    fetches.push_back(
        {position, lines,
         b.select(areShort, b.mul(block, 2),
                  b.mul(distance,
                        llvm::divideCeil(linesAhead * perLine, columns)))});
  }
  if (onlyStreams)
    fetches.clear();
  llvm::append_range(fetches,
                     selectPrefetchStreams(std::move(streams), registers));
  for (const auto &[family, lines, ahead] : fetches)
    for (const Offset &line : lines)
      b.create<memref::PrefetchOp>(
          storage.getBuffer(registers.families[family].array).memory,
          b.add(registers.buildAddress({family, line, Offset(line.size(), 0)})
                    .first,
                ahead),
          false, intoFirstCache, true);
}
