//===- KernelLayout.cpp - The loops around a register tile ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses loop order and cache tiles. With reuse in the register tile, the
// loops are those of a GotoBLAS matrix product: a panel of the vector operands
// is packed to stay in L2, and tiles of rows iterate over it. Other nests
// stream through memory in the order in which their data is laid out.
//
//===----------------------------------------------------------------------===//

#include "KernelLayout.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Iterations of the carrying loops between loading and storing accumulators.
constexpr int64_t panelDepth = 320;
/// The tile size for precomputing a reduction's operands in vectors: small
/// enough to overlap with the reduction.
constexpr int64_t aheadStrip = 64;
/// The number of uses from which packing an operand is profitable.
constexpr double packingUses = 3;
/// A shorter loop is not worth moving inwards.
constexpr int64_t longRow = 16;
/// The side of a cache tile of a transposition, in vectors.
constexpr int64_t transposedTile = 8;

namespace {
class KernelLayout {
public:
  KernelLayout(const Nest &nest, const RegisterTile &tile,
               const PlanOptions &options);

  SmallVector<KernelLoop> steps;

private:
  void add(unsigned loop, bool mayThread = false);
  void addTiles(unsigned loop, int64_t size, bool mayThread);
  int64_t balanceTileSize(unsigned loop, int64_t most, int64_t unit) const;
  SmallVector<unsigned> getOuterParallelLoops() const;
  void layOutProduct();
  void layOutSweep();
  void layOutScalars();
  void addLanes();

  const Nest &nest;
  const RegisterTile &tile;
  const PlanOptions &options;
  SmallVector<unsigned> carrying;
};
} // namespace

KernelLayout::KernelLayout(const Nest &nest, const RegisterTile &tile,
                           const PlanOptions &options)
    : nest(nest), tile(tile), options(options), carrying(nest.carryingLoops) {
  if (tile.reuse)
    layOutProduct();
  else
    layOutSweep();
  addLanes();
}

void KernelLayout::add(unsigned loop, bool mayThread) {
  steps.push_back({loop, tile.sizeAlong(loop), LoopKind::Serial, 0, mayThread});
}

void KernelLayout::addTiles(unsigned loop, int64_t size, bool mayThread) {
  Extent extent = nest.loops[loop].extent;
  if (!extent.isBound || size < extent.size)
    steps.push_back({loop, size, LoopKind::Serial, 0, mayThread});
}

/// Returns a tile size for `loop`: a multiple of `unit` near `most` that avoids
/// a small last tile.
int64_t KernelLayout::balanceTileSize(unsigned loop, int64_t most,
                                      int64_t unit) const {
  if (options.force)
    return 2 * unit;
  Extent extent = nest.loops[loop].extent;
  most = std::max(most / unit, int64_t(1)) * unit;
  if (!extent.isBound)
    return most;
  return llvm::alignTo(
      llvm::divideCeil(extent.size, llvm::divideCeil(extent.size, most)), unit);
}

/// Returns the parallel loops except the vector loop, by decreasing write
/// stride, with unrolled loops last.
SmallVector<unsigned> KernelLayout::getOuterParallelLoops() const {
  SmallVector<unsigned> loops = nest.parallelLoops;
  if (tile.vector)
    llvm::erase(loops, *tile.vector);
  auto reach = [&](unsigned loop) {
    int64_t furthest = 0;
    for (const Nest::Reference &reference : nest.references)
      if (reference.access->isWrite())
        furthest = std::max(furthest, std::abs(reference.strides[loop]));
    return tile.unrollFactors[loop] > 1 ? -1 : furthest;
  };
  // A packing statement already has its loops in its source's memory order.
  if (llvm::none_of(nest.references, [](const Nest::Reference &reference) {
        return reference.access->isWrite() &&
               reference.access->array->isLocal();
      }))
    llvm::sort(loops, [&](unsigned lhs, unsigned rhs) {
      return std::pair(-reach(lhs), lhs) < std::pair(-reach(rhs), rhs);
    });
  return loops;
}

void KernelLayout::layOutProduct() {
  unsigned columns = *tile.vector, rows = *tile.reuse;
  SmallVector<const Nest::Reference *> panel;
  int64_t panelBytes = 0;
  for (const Nest::Reference &reference : nest.references) {
    if (reference.strides[columns] == 0 || reference.strides[rows] != 0 ||
        nest.isInvariantInCarryingLoops(reference))
      continue;
    panel.push_back(&reference);
    panelBytes += getByteSize(*reference.access->array);
  }

  SmallVector<unsigned> reusing;
  double uses = 1.0 / tile.unrollFactors[rows];
  for (unsigned loop : getOuterParallelLoops()) {
    if (llvm::any_of(panel, [&](const Nest::Reference *reference) {
          return reference->strides[loop] != 0;
        })) {
      add(loop, true);
    } else {
      reusing.push_back(loop);
      uses *= double(nest.loops[loop].extent.size);
    }
  }

  int64_t inner = 1;
  for (unsigned loop : llvm::drop_begin(carrying))
    inner = std::min(inner * nest.loops[loop].extent.size, int64_t(1) << 30);
  unsigned first = carrying.front();
  int64_t deepest = std::min(panelDepth, options.machine.level2Cache / 2048);
  int64_t depth = balanceTileSize(first, deepest / inner,
                                  inner > 1 || tile.unrollFactors[first] > 1
                                      ? tile.unrollFactors[first]
                                      : 8);
  int64_t swept = std::min(depth, nest.loops[first].extent.size) * inner;
  int64_t width = balanceTileSize(
      columns, options.machine.level2Cache / 2 / (swept * panelBytes),
      tile.sizeAlong(columns));
  addTiles(columns, width, false);
  addTiles(first, depth, false);
  if (uses >= packingUses || options.force)
    steps.push_back({columns, 1, LoopKind::Serial, 0, false, true, reusing});
  for (unsigned loop : reusing)
    add(loop, true);
  if (std::min(width, nest.loops[columns].extent.size) >=
          packingUses * tile.sizeAlong(columns) ||
      options.force)
    steps.push_back({rows, 1, LoopKind::Serial, 0, false, true, {columns}});
  add(columns);
  for (unsigned loop : carrying)
    add(loop);
}

/// Orders the loops of a nest that is neither vectorised nor unrolled. Only
/// spatial locality matters: a parallel loop with stride at most 1 in all
/// references goes innermost.
void KernelLayout::layOutScalars() {
  auto followsRows = [&](unsigned loop) {
    return llvm::all_of(nest.references, [&](const Nest::Reference &reference) {
      return std::abs(reference.strides[loop]) <= 1;
    });
  };
  auto order = llvm::to_vector(llvm::seq<unsigned>(nest.loops.size()));
  for (unsigned loop : llvm::reverse(nest.parallelLoops)) {
    if (followsRows(order.back()))
      break;
    if (followsRows(loop) && nest.loops[loop].extent.size >= longRow)
      std::rotate(order.begin() + loop, order.begin() + loop + 1, order.end());
  }
  for (unsigned loop : order)
    add(loop, loop == order.front());
}

void KernelLayout::layOutSweep() {
  SmallVector<unsigned> outer = getOuterParallelLoops();
  if (tile.computesAhead) {
    for (unsigned loop : ArrayRef(carrying).drop_back())
      add(loop);
    int64_t size = options.force ? 19 : aheadStrip;
    steps.push_back({carrying.back(), size});
    steps.push_back({carrying.back(), size, LoopKind::Serial, 0, false, true});
    return add(carrying.back());
  }
  if (!tile.vector) {
    if (llvm::product_of(tile.unrollFactors) == 1)
      return layOutScalars();
    for (unsigned loop : llvm::concat<unsigned>(outer, carrying))
      add(loop, true);
    return;
  }

  unsigned lanes = *tile.vector;
  int64_t unit = tile.sizeAlong(lanes);
  bool transposesBlocks = tile.transposed && carrying.empty();
  if (transposesBlocks)
    llvm::erase(outer, *tile.transposed);
  if (tile.holding)
    llvm::erase(outer, *tile.holding);
  if (!nest.isParallel(lanes) && outer.size() > 1 &&
      tile.unrollFactors[outer.back()] > 1) {
    // Tile so that the rows that the inner loop reads stay in L2.
    double rowBytes = 1;
    for (const Nest::Reference &reference : nest.references)
      if (reference.strides[outer.back()] != 0 && reference.strides[lanes] != 0)
        rowBytes += double(getByteSize(*reference.access->array));
    for (unsigned loop : carrying)
      rowBytes *= double(nest.loops[loop].extent.size);
    addTiles(
        outer.back(),
        balanceTileSize(outer.back(),
                        int64_t(double(options.machine.level2Cache) / rowBytes),
                        tile.unrollFactors[outer.back()]),
        false);
  }
  for (unsigned loop : outer)
    add(loop, true);
  if (transposesBlocks) {
    addTiles(*tile.transposed, transposedTile * unit, true);
    addTiles(lanes, transposedTile * unit, false);
    add(*tile.transposed);
  }
  if (tile.holding) {
    add(lanes, true);
    add(*tile.holding);
    return;
  }
  if (!tile.streams) {
    add(lanes, true);
    for (unsigned loop : carrying)
      add(loop);
    return;
  }

  if (nest.isParallel(lanes) && !transposesBlocks) {
    // Tile to keep the accumulators in L1, or to give each thread a tile.
    bool feedsThreads = options.parallel && outer.empty();
    int64_t strip = options.machine.level1Cache / 16;
    if (feedsThreads && !carrying.empty())
      strip = nest.loops[lanes].extent.isBound
                  ? llvm::alignTo(nest.loops[lanes].extent.size / 2 + 1, unit)
                  : 512;
    if (!carrying.empty() || feedsThreads)
      addTiles(lanes, balanceTileSize(lanes, strip, unit), true);
  }
  for (unsigned loop : carrying)
    if (loop != lanes)
      add(loop);
  add(lanes);
}

void KernelLayout::addLanes() {
  for (unsigned loop :
       llvm::concat<const unsigned>(carrying, nest.parallelLoops))
    if (tile.unrollFactors[loop] > 1 && loop != tile.vector)
      steps.push_back({loop, 1, LoopKind::Unroll, tile.unrollFactors[loop]});
  if (!tile.vector)
    return;
  if (int64_t copies = tile.unrollFactors[*tile.vector]; copies > 1)
    steps.push_back({*tile.vector, tile.width, LoopKind::Unroll, copies});
  steps.push_back({*tile.vector, 1, LoopKind::Vector, tile.width});
}

SmallVector<KernelLoop> poly::layOutKernel(const Nest &nest,
                                           const RegisterTile &tile,
                                           const PlanOptions &options) {
  return KernelLayout(nest, tile, options).steps;
}
