//===- Planner.cpp - Chooses a schedule, loop by loop ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

constexpr int64_t threadedStrip = 96;

void Planner::plan(const Subproblem &graph) {
  if (runLastRowsFirst(graph))
    return;
  std::vector<Cluster> all = fuseBodies(graph);
  for (ArrayRef<Cluster> clusters = all; !clusters.empty();)
    if (!fuseStrips(graph, clusters))
      planCycle(graph.getSubgraph(clusters.consume_front()));
}

void Planner::planCycle(const Subproblem &graph) {
  std::optional<Nest> nest = Nest::of(graph);
  if (nest) {
    if (splitAtHoles(graph, *nest))
      return;
    if (nest->hasOnlyReductions())
      return planKernel(graph, *nest);
    if (splitAtPivot(graph, *nest) || splitByDistance(graph, *nest))
      return;
    if (nest->carryingLoops.size() <= 1)
      return planKernel(graph, *nest);
  }
  if (blockPivots(graph) || threadStrips(graph) || sweepAlignedCopies(graph))
    return;
  if (graph.usesBands &&
      graph.pieces[graph.findDominantStatement()].getUnscheduledDims().size() >=
          2)
    if (SmallVector<ScheduleDimension> band = findBand(graph);
        band.size() >= 2 &&
        (blockTriangle(graph, band) || tileTime(graph, band) ||
         (nest && jamWavefront(graph, *nest, band))))
      return;
  if (graph.usesBands && !graph.inTile)
    if (SmallVector<ScheduleDimension> band = findGridBand(graph);
        band.size() >= 2 && tileTime(graph, band))
      return;
  keepCarrier(graph);
}

/// Strip-mines a long parallel loop and distributes the tiles among threads, so
/// that they synchronise only once. Tiles stay large enough for inner tiling.
bool Planner::threadStrips(const Subproblem &graph) {
  if (!options.parallel || graph.isSerial || graph.depth() > 0)
    return false;
  unsigned dominant = graph.findDominantStatement();
  const StatementPiece &piece = graph.pieces[dominant];
  for (const ScheduleDimension &axis : graph.getParallelLoops()) {
    std::optional<unsigned> dim = findSoleDim(piece, axis[dominant]);
    if (!dim || piece.getUnscheduledDims().size() < 3)
      continue;
    Extent extent = piece.getExtent(*dim);
    if (extent.size < 2 * threadedStrip)
      continue;
    int64_t strips =
        2 * std::min<int64_t>(extent.size / (2 * threadedStrip), 8);
    int64_t size =
        extent.isBound
            ? llvm::alignTo(llvm::divideCeil(extent.size, strips), 16)
            : threadedStrip;
    plan(addLoop(graph, {axis, size}, true));
    return true;
  }
  return false;
}

void Planner::keepCarrier(const Subproblem &graph) {
  SmallVector<ScheduleDimension> loops = graph.getSharedLoops();
  auto *carrier = llvm::find_if(loops, [&](const ScheduleDimension &axis) {
    return graph.classifyDependences(axis) >= DependenceDirection::Forward;
  });
  // No cycle is left, but bodies were fused.
  if (carrier == loops.end()) {
    if (graph.pieces.size() == 1 ||
        llvm::any_of(graph.edges, [](const DependenceEdge &edge) {
          return !edge.commutes && edge.source > edge.sink;
        }))
      throw IslFailure{"no loop carries a cycle of dependences"};
    for (unsigned piece : llvm::seq<unsigned>(graph.pieces.size()))
      planCycle(graph.getSubgraph(piece));
    return;
  }

  sweepStrips(graph, *carrier);
}

/// Returns true if a register tile of `graph` may unroll or vectorise the loop
/// over iterator `dim`.
static bool feedsLanes(const Subproblem &graph, unsigned dim,
                       const PlanOptions &options) {
  std::optional<Nest> nest =
      graph.pieces.size() == 1 ? Nest::of(graph) : std::nullopt;
  if (!nest || nest->carryingLoops.size() != 1)
    return true;
  RegisterTile tile =
      chooseRegisterTile(graph, *nest, options.machine, options.force);
  for (auto [loop, counter] :
       llvm::enumerate(graph.pieces.front().getUnscheduledDims()))
    if (counter == dim)
      return tile.sizeAlong(loop) > 1;
  return true;
}

/// Plans `graph` with the serial loop `carrier`. The innermost parallel loop
/// stays inside it for vectorisation, strip-mined so that the data of `carrier`
/// stays in cache; the other parallel loops go outside.
void Planner::sweepStrips(const Subproblem &graph,
                          const ScheduleDimension &carrier) {
  SmallVector<ScheduleDimension> free = graph.getParallelLoops();
  unsigned dominant = graph.findDominantStatement();
  for (const ScheduleDimension *axis : llvm::make_pointer_range(free)) {
    const StatementPiece &piece = graph.pieces[dominant];
    std::optional<unsigned> dim = getInnermostDim((*axis)[dominant]);
    if (!dim || !piece.isUnscheduled((*axis)[dominant]))
      continue;
    if (axis != &free.back() ||
        !feedsLanes(graph.appendDimension(carrier), *dim, options))
      return plan(addLoop(graph, {*axis}, true));
    int64_t fits =
        int64_t(machine.level2Cache / 2.0 / estimateSliceBytes(graph, *axis));
    // If each iteration of `carrier` traverses the tile more than once, four
    // vectors are enough: they stay in registers, and their rows can be packed.
    int64_t widest = 256;
    if (piece.getUnscheduledDims().size() >= 3 &&
        !Nest::of(graph.appendDimension(carrier)))
      widest =
          std::max<int64_t>(4 * machine.vectorBytes /
                                getByteSize(*piece.statement->write().array),
                            32);
    int64_t size =
        options.force
            ? 16
            : llvm::bit_floor<uint64_t>(std::clamp<int64_t>(fits, 32, widest));
    if (piece.getExtent(*dim).size > size && graph.remainingTileLevels > 0) {
      Subproblem strips = graph;
      --strips.remainingTileLevels;
      plan(addLoop(strips, {*axis, size}, true));
      return packReusedArrays(graph, *axis, size);
    }
  }
  // One step of a block is too little work for threads.
  Subproblem steps = graph;
  steps.isSerial |= graph.blockSize != 0;
  planSteps(steps, carrier);
  packReusedArrays(graph, carrier, 1);
}
