//===- Kernel.cpp - The schedule of a perfect nest ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Register tiling (unroll-and-jam with vectorisation) of a perfect nest, within
// cache tiles and with packed operands.
//
//   for i, j, k:                 for i step 4, j step 8:
//     C[i][j] +=            =>     for k:
//       A[i][k] * B[k][j]            for u in 0..4, unrolled:
//                                      C[i+u][j:j+8] +=
//                                        A[i+u][k] * B[k][j:j+8]
//
//===----------------------------------------------------------------------===//

#include "KernelLayout.h"
#include "polymlir/Dialect/Poly/Schedule/Expressions.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Resets the unroll factors in `tile` that would reorder dependences: a
/// `Forward` loop may be unrolled and jammed only if all inner `Forward` loops
/// are fully unrolled, from their `origins`.
static void keepOrderOfCopies(const Subproblem &graph, const Nest &nest,
                              ArrayRef<isl::aff> origins, RegisterTile &tile) {
  bool isWhole = true;
  for (unsigned loop : llvm::reverse(nest.carryingLoops)) {
    if (nest.loops[loop].direction != DependenceDirection::Forward)
      continue;
    if (!isWhole) {
      tile.unrollFactors[loop] = 1;
      continue;
    }
    for (auto [piece, row] :
         llvm::zip_equal(graph.pieces, nest.loops[loop].axis)) {
      isl::aff offset =
          row.sub(origins[loop].pullback(piece.getPrefixSchedule()));
      isWhole = isWhole && tile.unrollFactors[loop] > 1 &&
                computeMinimum(piece.domain, offset).value_or(-1) >= 0 &&
                computeMaximum(piece.domain, offset).value_or(INT64_MAX) <
                    tile.unrollFactors[loop];
    }
  }
}

/// A tile with fewer rows needs its columns to hide the latency of its sums.
constexpr int64_t leastRows = 4;
/// One of two columns saves too little.
constexpr int64_t leastColumns = 3;

/// Whether a partial `tile` is better run one column of vectors at a time.
static bool isWideTile(const RegisterTile &tile) {
  int64_t columns = tile.unrollFactors[*tile.vector];
  return columns >= leastColumns &&
         llvm::product_of(tile.unrollFactors) >= leastRows * columns;
}

/// The `pack_expression` step for `packing`.
static ScheduleStep describePacking(const RegionModel &model,
                                    const StatementPiece &piece,
                                    const Packing &packing) {
  SmallVector<std::string> names = model.getIteratorNames(*piece.statement);
  auto getNames = [&](ArrayRef<unsigned> dims) {
    return Strings(
        std::from_range,
        llvm::map_to_vector(dims, [&](unsigned dim) { return names[dim]; }));
  };
  return {"pack_expression",
          {{"statements", Strings{piece.name}},
           {"reused", getNames(packing.reused)},
           {"tiled", names[packing.tiled]},
           {"origin", printExpression(packing.origin,
                                      getOuterLoopNames(piece.rows.size()))},
           {"size", packing.tileSize},
           {"swept", getNames(packing.swept)},
           {"lanes_innermost", packing.lanesInnermost},
           {"contiguous", packing.copiesContiguous}}};
}

void Planner::planKernel(const Subproblem &outermost, const Nest &nest) {
  if (nest.loops.empty())
    return addLeaves(outermost);
  RegisterTile tile =
      chooseRegisterTile(outermost, nest, machine, options.force);
  SmallVector<isl::aff> origins;
  for (const Nest::Loop &loop : nest.loops)
    origins.push_back(
        computeOrigin(outermost.pieces.front(), loop.axis.front()));
  if (tile.vector && !tile.reuse)
    origins[*tile.vector] =
        computeAlignedOrigin(outermost, nest, tile, misalignment, options.force)
            .value_or(origins[*tile.vector]);
  keepOrderOfCopies(outermost, nest, origins, tile);

  auto getDim = [&](unsigned piece, unsigned loop) {
    return outermost.pieces[piece].getUnscheduledDims()[loop];
  };
  auto originIn = [&](const Subproblem &graph, unsigned loop) {
    return isl::manage(isl_aff_add_dims(origins[loop].copy(), isl_dim_in,
                                        graph.depth() - outermost.depth()));
  };
  auto packOperands = [&](Subproblem &graph, const KernelLoop &step) {
    for (unsigned piece : llvm::seq<unsigned>(graph.pieces.size())) {
      auto dims = [&](ArrayRef<unsigned> loops) {
        return llvm::map_to_vector(
            loops, [&](unsigned loop) { return getDim(piece, loop); });
      };
      bool isPanel = step.loop == tile.vector;
      SmallVector<unsigned> swept;
      if (!tile.computesAhead)
        swept = dims(nest.carryingLoops);
      llvm::append_range(swept, outermost.pieces[piece].getFullyUnrolledDims());
      Packing packing{dims(step.reused),
                      getDim(piece, step.loop),
                      originIn(graph, step.loop),
                      tile.computesAhead ? step.divisor
                                         : tile.sizeAlong(step.loop),
                      swept,
                      isPanel,
                      isPanel};

      if (findPackableTrees(graph, graph.pieces[piece], packing).empty())
        continue;
      distribute(graph);
      applyPacking(graph,
                   describePacking(*state.model, graph.pieces[piece], packing));
      graph = reload(graph);
    }
  };
  SmallVector<SmallVector<unsigned>> unrolledDims =
      llvm::map_to_vector(outermost.pieces, [](const StatementPiece &piece) {
        return llvm::to_vector(piece.getFullyUnrolledDims());
      });
  auto addLoops = [&](auto &self, Subproblem graph,
                      ArrayRef<KernelLoop> steps) -> void {
    if (steps.empty())
      return addLeaves(graph, unrolledDims);
    const KernelLoop &step = steps.consume_front();
    if (step.packs) {
      packOperands(graph, step);
      return self(self, graph, steps);
    }
    LoopRequest request;
    for (auto [position, piece] : llvm::enumerate(graph.pieces)) {
      isl::aff row = piece.getIterator(getDim(position, step.loop));
      if (step.divisor > 1 || step.extent)
        row = row.sub(
            originIn(graph, step.loop).pullback(piece.getPrefixSchedule()));
      request.rows.push_back(row);
    }
    (step.divisor > tile.sizeAlong(step.loop) ? request.size : request.step) =
        step.divisor;
    if (step.kind == LoopKind::Vector)
      return addLeaves(graph, unrolledDims, request.rows, step.extent);
    if (step.extent)
      return addLanes(
          graph, request, step.kind, step.extent,
          [&](const Subproblem &inner) { self(self, inner, steps); });
    self(self,
         addLoop(graph, request, step.mayThread && nest.isParallel(step.loop)),
         steps);
  };
  addLoops(addLoops, outermost, layOutKernel(nest, tile, options));
  if (!tile.vector)
    return;
  VectorTile &added = vectorTiles.emplace_back();
  added.isWide = isWideTile(tile);
  added.hasAccumulators = !nest.carryingLoops.empty();
  for (const StatementPiece &piece : outermost.pieces)
    added.laneDims.push_back(
        {piece.name, {piece.getUnscheduledDims()[*tile.vector]}});
}
