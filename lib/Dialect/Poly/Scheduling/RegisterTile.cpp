//===- RegisterTile.cpp - Choose unroll-and-jam factors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Register tiling by unroll-and-jam. The factors are large enough to saturate
// the arithmetic units and to share loads, within the limits of the register
// count and `codeBudget`.
//
//   for i:                       for i step 2:
//     for k:                =>     for k:
//       y[i] += A[i][k]*x[k]         y[i]     += A[i][k]     * x[k]
//                                    y[i + 1] += A[i + 1][k] * x[k]
//
//===----------------------------------------------------------------------===//

#include "TileChooser.h"
#include "ValueNumbering.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The cost from which a reduction's operand takes longer in scalar code than
/// the addition that consumes it.
constexpr double costlyTerm = 9;
/// The largest trip count that is fully unrolled.
constexpr int64_t shortLoop = 7;

/// Assumes that `rowLoop` is unrolled by `rows`, the vector loop by `columns`,
/// and that the carrying loops are innermost. Returns HUGE_VAL if the tile
/// exceeds the registers or the code size limit.
double TileChooser::estimateCyclesPerInstance(std::optional<unsigned> rowLoop,
                                              int64_t rows,
                                              int64_t columns) const {
  double registers = ops > 2 ? 1 : 0, loads = 0, traffic = 0;
  for (const Reference &reference : nest.references) {
    bool alongRows = rowLoop && reference.strides[*rowLoop] != 0;
    bool alongColumns = tile.vector && reference.strides[*tile.vector] != 0;
    double count = (alongRows ? rows : 1) * (alongColumns ? columns : 1);
    if (nest.isInvariantInCarryingLoops(reference)) {
      registers += reference.access->isWrite() ||
                           !nest.carriers.contains(reference.access->array)
                       ? count
                       : 0;
      traffic += count / estimateCarriedTripCount();
      continue;
    }
    loads += count;
    traffic += count * (alongColumns ? 0.5 : 0.15);
    registers += rows > 1 && !alongRows ? count : 1;
  }
  double copies = rows * columns;
  // A stated width may be that of several registers.
  if (tile.vector && findStatedExtent(*tile.vector, LoopKind::Vector))
    registers *=
        double(llvm::divideCeil(tile.width, std::max<int64_t>(width, 1)));
  if (copies > 1 &&
      (registers > machine.vectorRegisters || copies * ops > codeBudget / 2))
    return HUGE_VAL;
  double cycles =
      std::max({ops * copies / machine.arithmeticPorts,
                loads / machine.loadPorts, double(machine.arithmeticLatency)}) +
      traffic + 0.5;
  if (rowLoop)
    cycles /= estimateOccupancy(*rowLoop, rows);
  if (tile.vector)
    cycles /= estimateOccupancy(*tile.vector, columns * tile.width);
  // Break ties in favour of less code.
  return cycles / copies * (1 + copies / 1000);
}

void TileChooser::chooseAccumulators() {
  SmallVector<std::optional<unsigned>> rowLoops = {std::nullopt};
  for (unsigned loop : llvm::reverse(nest.parallelLoops))
    if (loop != tile.vector)
      rowLoops.push_back(loop);
  double best = HUGE_VAL;
  for (std::optional<unsigned> loop : rowLoops) {
    for (int64_t rows : llvm::seq_inclusive<int64_t>(1, loop ? rowLimit : 1)) {
      for (int64_t columns :
           llvm::seq_inclusive<int64_t>(1, tile.vector ? rowLimit : 1)) {
        double cycles = estimateCyclesPerInstance(loop, rows, columns);
        if (cycles >= best)
          continue;
        best = cycles;
        tile.unrollFactors.assign(nest.loops.size(), 1);
        if (loop)
          tile.unrollFactors[*loop] = rows;
        if (tile.vector)
          tile.unrollFactors[*tile.vector] = columns;
      }
    }
  }
  for (unsigned loop : nest.parallelLoops)
    if (tile.vector && loop != tile.vector && tile.unrollFactors[loop] > 1 &&
        llvm::any_of(nest.references, [&](const Reference &reference) {
          return reference.strides[loop] == 0 &&
                 reference.strides[*tile.vector] != 0 &&
                 !nest.isInvariantInCarryingLoops(reference);
        }))
      tile.reuse = loop;
}

/// Whether keeping accumulators in registers would walk down the columns of
/// a wide array that is used only once.
bool TileChooser::shouldStream() const {
  unsigned lanes = *tile.vector;
  if (nest.carryingLoops.empty() || !nest.isParallel(lanes))
    return true;
  if (tile.transposed || getExtent(lanes) <= rowLimit * tile.width)
    return false;
  return llvm::any_of(nest.references, [&](const Reference &reference) {
    double rows = 1;
    for (unsigned loop : nest.carryingLoops)
      if (std::abs(reference.strides[loop]) > width)
        rows *= getExtent(loop);
    bool recurs = reference.access->isWrite() && rows > 1;
    return recurs ||
           (rows > 2 * rowLimit && std::abs(reference.strides[lanes]) == 1 &&
            estimateReuse(reference, lanes) < 2);
  });
}

/// Whether an iteration of `loop` reads what nearby iterations read.
bool TileChooser::hasNeighbours(unsigned loop) const {
  return countDistinctWork(graph, loop, 3).loads <
         3 * countDistinctWork(graph, loop, 1).loads;
}

/// Unrolls and jams a parallel loop around a large body, if its iterations then
/// share many loads. Returns true if it sets an unroll factor.
bool TileChooser::shareRows() {
  for (unsigned loop : llvm::reverse(nest.parallelLoops)) {
    if (loop == tile.vector)
      continue;
    Work one = countDistinctWork(graph, loop, 1);
    for (int64_t copies = rowLimit; copies > 1; copies /= 2) {
      Work all = countDistinctWork(graph, loop, copies);
      if (all.loads + all.ops <= 2 * codeBudget &&
          ops * copies <= 8 * codeBudget &&
          all.loads < 0.6 * copies * one.loads &&
          estimateOccupancy(loop, copies) > 0.9) {
        tile.unrollFactors[loop] = copies;
        return true;
      }
    }
  }
  return false;
}

void TileChooser::chooseStreamCopies() {
  unsigned lanes = *tile.vector;
  auto tryCopies = [&](unsigned loop, int64_t most,
                       double budget = codeBudget / 8) {
    for (int64_t copies = most; copies > 1; copies /= 2) {
      int64_t size = copies * (loop == lanes ? tile.width : 1);
      if (estimateCodeSize() * copies <= budget &&
          estimateOccupancy(loop, size) > 0.9) {
        tile.unrollFactors[loop] = copies;
        return;
      }
    }
  };
  if (!nest.isParallel(lanes)) {
    // Unroll and jam reductions that share an operand.
    for (unsigned loop : llvm::reverse(nest.parallelLoops))
      if (nest.loops[lanes].direction == DependenceDirection::Reduction &&
          llvm::product_of(tile.unrollFactors) < machine.vectorRegisters / 4 &&
          llvm::any_of(nest.references, [&](const Reference &reference) {
            return reference.strides[loop] == 0 &&
                   reference.strides[lanes] != 0;
          }))
        tryCopies(
            loop,
            machine.vectorRegisters / llvm::product_of(tile.unrollFactors) > 4
                ? 4
                : 2,
            codeBudget / 2);
    if (llvm::product_of(tile.unrollFactors) == 1)
      tryCopies(lanes, 4);
    return;
  }
  if (tile.transposed)
    return;
  if (SmallVector<unsigned> carrying = nest.carryingLoops; !carrying.empty())
    return tryCopies(carrying.back(), rowLimit);

  // The points of a stencil share loads with their neighbours.
  if (ops > codeBudget / 16 && shareRows())
    return;
  bool sharesAlongLanes = hasNeighbours(lanes);
  if (sharesAlongLanes || ops + nest.references.size() <= 8)
    tryCopies(lanes,
              (sharesAlongLanes ? nest.loops.size() == 1
                                : machine.vectorBytes < lineBytes)
                  ? 4
                  : 2,
              codeBudget / 4);
  for (unsigned loop : llvm::reverse(nest.parallelLoops))
    if (loop != lanes && hasNeighbours(loop))
      return tryCopies(loop, machine.vectorRegisters / 8, codeBudget / 4);
  if (nest.loops[lanes].extent.isBound && getExtent(lanes) <= 4 * tile.width)
    tile.unrollFactors[lanes] =
        llvm::divideCeil(nest.loops[lanes].extent.size, tile.width);
}

/// Unrolls the tap loop of a filter with stride 2 to 4, so that its strided
/// loads form an interleave group.
void TileChooser::unrollPhases() {
  unsigned taps = nest.carryingLoops.back(), lanes = *tile.vector;
  for (const Reference &reference : nest.references) {
    int64_t stride = reference.strides[lanes];
    if (tile.reuse || tile.transposed ||
        stride * estimateCodeSize() > codeBudget || stride < 2 || stride > 4 ||
        std::abs(reference.strides[taps]) != 1)
      continue;
    tile.unrollFactors[lanes] = std::min<int64_t>(tile.unrollFactors[lanes], 4);
    tile.unrollFactors[taps] =
        stride * (estimateOccupancy(taps, 4 * stride) > 0.9 ? 4 : 1);
  }
}

/// Unrolls the tap loop of a filter by the vector width, so that its operands
/// are shuffles of a few vectors. That is faster than loads that straddle two
/// cache lines.
void TileChooser::unrollTaps() {
  unsigned taps = nest.carryingLoops.back(), lanes = *tile.vector;
  Extent extent = nest.loops[taps].extent;
  if (tile.reuse || tile.transposed || tile.unrollFactors[taps] > 1 ||
      tile.width > 16 || tile.unrollFactors[lanes] < 4 || !extent.isBound ||
      estimateOccupancy(taps, tile.width) < 0.9 ||
      ops * 4 * tile.width > codeBudget ||
      llvm::none_of(nest.references, [&](const Reference &reference) {
        return reference.strides[lanes] == 1 &&
               std::abs(reference.strides[taps]) == 1 &&
               getByteSize(*reference.access->array) * tile.width == lineBytes;
      }))
    return;
  tile.unrollFactors[taps] = tile.width;
  while (estimateCodeSize() > codeBudget && tile.unrollFactors[lanes] > 4)
    tile.unrollFactors[lanes] =
        std::max<int64_t>(tile.unrollFactors[lanes] / 2, 4);
}

void TileChooser::unrollShortLoops() {
  SmallVector<unsigned> carrying = nest.carryingLoops;
  for (unsigned loop : llvm::reverse(carrying)) {
    Extent extent = nest.loops[loop].extent;
    if (loop == tile.vector || tile.unrollFactors[loop] > 1 ||
        !extent.isBound || extent.size > shortLoop ||
        estimateCodeSize() * extent.size > codeBudget / 2)
      return;
    tile.unrollFactors[loop] = extent.size;
  }
}

void TileChooser::chooseFactors() {
  if (!tile.vector) {
    tile.computesAhead =
        width >= 2 && !nest.carryingLoops.empty() &&
        nest.parallelLoops.empty() && nest.hasOnlyReductions() &&
        (force ||
         (ops >= costlyTerm && getExtent(nest.loops.size() - 1) >= 4 * width));
    // Unroll-and-jam also overlaps the latencies of scalar recurrences.
    if (!nest.carryingLoops.empty() && width >= 2 &&
        !isLegalToVectorize(graph, nest, width))
      chooseAccumulators();
    return;
  }
  chooseTransposed();
  chooseHolding();
  if (tile.holding)
    return;
  tile.streams = shouldStream();
  if (tile.streams)
    chooseStreamCopies();
  else if (!tile.transposed)
    chooseAccumulators();
  if (tile.streams)
    return;
  if (llvm::product_of(tile.unrollFactors) == 1 && ops > codeBudget / 16)
    shareRows();
  unrollPhases();
  unrollTaps();
  unrollShortLoops();
}

RegisterTile TileChooser::choose() {
  chooseVector();
  chooseFactors();
  for (unsigned loop : llvm::seq<unsigned>(nest.loops.size()))
    if (int64_t stated = findStatedExtent(loop, LoopKind::Unroll))
      tile.unrollFactors[loop] = stated;
  return tile;
}

RegisterTile poly::chooseRegisterTile(const Subproblem &graph, const Nest &nest,
                                      const Machine &machine, bool force) {
  return TileChooser(graph, nest, machine, force).choose();
}
