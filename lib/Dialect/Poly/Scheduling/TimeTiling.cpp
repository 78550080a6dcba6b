//===- TimeTiling.cpp - Tile stencils across time steps -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Time tiling (time skewing) of stencils: several time steps run on one tile
// while it is in cache.
//
//   for t:                       for tt, ii:   (tiles of t and of i + t)
//     for i:                =>     for t in tile tt:
//       S(t, i)                      for i with i + t in tile ii:
//                                      S(t, i)
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

constexpr int64_t timeSteps = 32;
/// The longest row that is not tiled.
constexpr int64_t wholeRow = 2048;
/// For an L1 tile: the row length in vectors, and a divisor of the row count.
constexpr int64_t shortRowVectors = 16;
constexpr int64_t tileRows = 4;

namespace {
/// A band dimension to tile, its innermost iterator, and the tile size.
struct Cut {
  const ScheduleDimension *axis;
  unsigned dim;
  int64_t size;
};
} // namespace

/// Sets the tile sizes in `cuts` so that one time step of a tile fits in cache.
/// `bytes` is the footprint of one untiled time step. Returns the number of
/// time steps in a tile.
static int64_t sizeTiles(const StatementPiece &piece, MutableArrayRef<Cut> cuts,
                         double bytes, bool isRecurrence,
                         const Machine &machine) {
  double perPoint = bytes;
  for (const Cut &cut : cuts)
    perPoint /= double(cut.size);
  auto fitting = [&](double cache, int64_t row) {
    return cache / 2 / perPoint / double(row);
  };
  Cut &row = cuts.back();
  if (cuts.size() == 1) {
    bool isLine = piece.getUnscheduledDims().size() == 2;
    row.size = llvm::alignTo(
        int64_t(fitting(
            isLine ? 1.5 * machine.level1Cache : machine.level2Cache, 1)) +
            1,
        isLine ? 64 : tileRows);
    return timeSteps;
  }

  // A small tile is profitable only if it stays in L1.
  if (piece.getUnscheduledDims().size() == 3 && !isRecurrence) {
    int64_t shortRow = shortRowVectors * machine.vectorBytes /
                       getByteSize(*piece.statement->write().array);
    bool isCut = row.size > 2 * shortRow &&
                 fitting(machine.level1Cache, shortRow) > 3 * tileRows - 1;
    int64_t rows =
        std::lround(isCut ? fitting(machine.level1Cache, shortRow)
                          : fitting(1.5 * machine.level1Cache, row.size));
    if (rows >= tileRows && (isCut || piece.getExtent(row.dim).isBound)) {
      cuts.front().size = rows / tileRows * tileRows;
      row.size = isCut ? shortRow : row.size;
      return timeSteps / 2;
    }
  }
  // Rows stay long.
  int64_t length = std::min(row.size, wholeRow);
  row.size = wholeRow;
  auto side = int64_t(std::pow(fitting(machine.level2Cache, length),
                               1.0 / double(cuts.size() - 1)));
  int64_t unit = isRecurrence ? 2 * wavefrontRows : tileRows;
  for (Cut &cut : cuts.drop_back())
    cut.size = std::max<int64_t>(side / unit, 1) * unit;
  return timeSteps;
}

/// Tiles `band`, whose time loop traverses the same data repeatedly, so that
/// several time steps reuse it in cache. Returns false if that does not apply
/// or is unprofitable.
bool Planner::tileTime(const Subproblem &graph,
                       ArrayRef<ScheduleDimension> band) {
  unsigned dominant = graph.findDominantStatement();
  const StatementPiece &piece = graph.pieces[dominant];
  unsigned sweep = piece.getUnscheduledDims().front();
  const ScheduleDimension *time =
      llvm::find_if(band, [&](const ScheduleDimension &axis) {
        return findSoleDim(piece, axis[dominant]) == sweep;
      });
  if (graph.inTile || time == band.end() ||
      graph.classifyDependences(*time) != DependenceDirection::Forward)
    return false;
  auto [bytes, isReused] = estimateSweptData(graph, *time);
  // Tiles of one or two dimensions can stay in L1.
  double cache = piece.getUnscheduledDims().size() > 3 ? machine.level2Cache
                 : piece.getUnscheduledDims().size() == 3
                     ? 4 * machine.level1Cache
                     : machine.level1Cache;
  if (!options.force &&
      (!isReused ||
       (bytes <= cache &&
        (piece.getExtent(piece.getUnscheduledDims().back()).isBound))))
    return false;

  SmallVector<Cut> cuts;
  for (const ScheduleDimension &axis : band)
    if (std::optional<unsigned> dim = getInnermostDim(axis[dominant]);
        &axis != time && dim && *dim != sweep &&
        (options.force || piece.getExtent(*dim).size > tileRows))
      cuts.push_back({&axis, *dim, piece.getExtent(*dim).size});
  if (cuts.empty())
    return false;
  llvm::sort(cuts,
             [](const Cut &lhs, const Cut &rhs) { return lhs.dim < rhs.dim; });

  // With run-time sizes, data that fits in cache takes a version with no tiles.
  if (!options.force && !piece.getExtent(cuts.front().dim).isBound) {
    double side =
        std::pow(cache / bytes,
                 1.0 / double(piece.getUnscheduledDims().size() - 1)) *
        double(cuts.front().size);
    isl::aff first = piece.getIterator(cuts.front().dim);
    isl::set large = piece.domain
                         .intersect(first.gt_set(
                             constant(piece.domain.get_space(), int64_t(side))))
                         .params()
                         .gist(piece.domain.params());
    if (!isUniverse(large) && !isEmpty(large) &&
        computeDisjuncts(large).size() == 1) {
      Subproblem small = graph.restrictParameters(large.complement());
      small.inTile = true;
      Subproblem rest = graph.restrictParameters(large);
      splitDomains(graph, {&small, &rest});
      plan(small);
      plan(rest);
      return true;
    }
  }

  // A wavefront needs long rows.
  bool isRecurrence = hasRecurrence(graph.appendDimension(*time));
  int64_t steps = sizeTiles(piece, cuts, bytes, isRecurrence, machine);
  if (cuts.size() > 1 && !options.force &&
      cuts.back().size >= piece.getExtent(cuts.back().dim).size &&
      piece.getExtent(cuts.back().dim).isBound)
    cuts.pop_back();

  ScheduleDimension columns;
  if (misalignment && !isRecurrence &&
      cuts.back().dim == piece.getUnscheduledDims().back()) {
    columns = skewByVectors(graph, *cuts.back().axis, *misalignment);
    cuts.back().axis = &columns;
  }
  // Wavefront parallelism needs several tiles along the time loop.
  bool threads = options.parallel && !graph.isSerial,
       areTilesSmall = steps < timeSteps;
  if (Extent sweeps = piece.getExtent(sweep); threads)
    steps = std::clamp<int64_t>(sweeps.isBound ? sweeps.size / 4 : steps / 2, 2,
                                steps);
  SmallVector<LoopRequest> tiles = {{*time, options.force ? 2 : steps}};
  for (const Cut &cut : cuts)
    tiles.push_back({*cut.axis, !options.force         ? cut.size
                                : &cut == &cuts.back() ? 19
                                                       : 3});
  // Tiles on one diagonal are independent. A thread takes enough small ones at
  // a time to reuse its L2 cache.
  if (threads) {
    if (areTilesSmall && !options.force)
      tiles.insert(tiles.begin() + 1,
                   {*cuts.front().axis, wavefrontRows * cuts.front().size});
    tiles[1] = std::exchange(
        tiles[0],
        {addDimensions(tiles[0].getDimension(), tiles[1].getDimension())});
  }

  Subproblem tile = graph;
  tile.inTile = true;
  for (auto [level, request] : llvm::enumerate(tiles))
    tile = addLoop(tile, request, level == 1);
  // One time step of a tile is too little work for threads.
  tile.isSerial = true;
  plan(addLoop(tile, {*time}, false));
  return true;
}
