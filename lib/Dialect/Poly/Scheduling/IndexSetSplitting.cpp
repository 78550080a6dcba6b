//===- IndexSetSplitting.cpp - Split domains at their pivots --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Index-set splitting: partitions a domain so that most subsets leave the
// dependence cycle. Combined with tiling, it gives blocked factorisations and
// blocked Floyd-Warshall.
//
//   for j:                      for j < k: A[j] += A[k]   (parallel)
//     A[j] += A[k]        =>    A[k] += A[k]
//                               for j > k: A[j] += A[k]   (parallel)
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Block sizes of a factorisation: outer blocks give matrix products with long
/// reductions, and inner blocks leave little work on the diagonal.
constexpr int64_t outerBlock = 192;
constexpr int64_t innerBlock = 24;
/// The tile size of the pivot loop in `blockPivots`; doubled for large arrays.
constexpr int64_t pivotBlock = 32;

/// Returns true if the minimum or maximum of `other - row` over `piece.domain`
/// is a constant in [-2, 2], as for the rows and the pivot of a factorisation.
static bool isBeside(const StatementPiece &piece, const isl::aff &row,
                     const isl::aff &other) {
  isl::aff gap = other.sub(row);
  std::optional<int64_t> least = computeMinimum(piece.domain, gap);
  std::optional<int64_t> most = computeMaximum(piece.domain, gap);
  return (least && std::abs(*least) <= 2) || (most && std::abs(*most) <= 2);
}

/// Returns the sets where `row` is in [start, start + size), below it, and
/// above it.
static std::array<isl::set, 3>
splitAroundTile(const isl::aff &row, const isl::aff &start, int64_t size) {
  isl::aff end = start.add_constant(size);
  return {row.ge_set(start).intersect(row.lt_set(end)), row.lt_set(start),
          row.ge_set(end)};
}

/// Tiles one dimension of `band`, and splits the triangular ones at the bounds
/// of its tile. Outside the tile, the instances no longer depend on one
/// another. Returns false if `band` has no such dimensions.
bool Planner::blockTriangle(const Subproblem &graph,
                            ArrayRef<ScheduleDimension> band) {
  unsigned dominant = graph.findDominantStatement();
  const StatementPiece &piece = graph.pieces[dominant];
  const Statement &statement = *piece.statement;
  bool hasReuse = piece.getUnscheduledDims().size() >= 3;

  // With reuse, tile the reduction loop. Without, tile across the rows of the
  // matrix, so that each row is traversed whole.
  auto isTilingCandidate = [&](unsigned dim) {
    if (hasReuse)
      return llvm::any_of(graph.pieces, [&](const StatementPiece &other) {
        return other.getUnscheduledDims() == piece.getUnscheduledDims() &&
               getStride(other.statement->write(), dim) == 0;
      });
    return llvm::any_of(statement.reads(), [&](const Access &read) {
      return std::abs(getStride(read, dim)) > 1 &&
             llvm::all_of(piece.getUnscheduledDims(), [&](unsigned other) {
               return getStride(read, other) != 0;
             });
    });
  };
  for (const ScheduleDimension &pivot : band) {
    std::optional<unsigned> dim = findSoleDim(piece, pivot[dominant]);
    if (!dim || !isTilingCandidate(*dim))
      continue;
    SmallVector<const ScheduleDimension *> beside;
    for (const ScheduleDimension &other : band)
      if (&other != &pivot && findSoleDim(piece, other[dominant]) &&
          isBeside(piece, pivot[dominant], other[dominant]))
        beside.push_back(&other);
    if (beside.empty())
      continue;

    int64_t extent = piece.getExtent(*dim).size;
    int64_t size = hasReuse ? innerBlock : 16;
    if (band.size() >= 3 && graph.blockSize == 0 && extent > 3 * outerBlock)
      size = outerBlock;
    if (options.force)
      size = graph.blockSize ? extent : 4;
    // Within the smallest blocks, each step updates whole rows.
    if (extent < 2 * size || (graph.blockSize && size >= graph.blockSize)) {
      sweepStrips(graph, pivot);
      return true;
    }

    ScheduleDimension tiles = buildTileIndices(pivot, size);
    Subproblem tile = addLoop(graph, {pivot, size}, false);
    Subproblem blocks = tile.split([&](unsigned position) {
      isl::aff start = tiles[position].scale(size);
      SmallVector<isl::set> subsets = {tile.pieces[position].domain};
      for (const ScheduleDimension *axis : beside) {
        const isl::aff &row = (*axis)[position];
        SmallVector<isl::set> finer;
        for (const isl::set &subset : subsets)
          for (const isl::set &side : splitAroundTile(row, start, size))
            finer.push_back(subset.intersect(side));
        subsets = finer;
      }
      return subsets;
    });
    blocks.blockSize = size;
    blocks.inTile = true;
    splitDomains(tile, &blocks);
    plan(blocks);
    return true;
  }
  return false;
}

/// Returns true if `piece` has loops (k, i, j), updates a non-local element
/// across k, and reads a local that varies with k and j but not i: a saved
/// pivot row.
static bool readsSavedPivot(const StatementPiece &piece) {
  ArrayRef<unsigned> dims = piece.getUnscheduledDims();
  return dims.size() == 3 && !piece.statement->write().array->isLocal() &&
         !piece.statement->write().involves(dims[0]) &&
         llvm::any_of(piece.statement->reads(), [&](const Access &read) {
           return read.array->isLocal() && read.involves(dims[0]) &&
                  getStride(read, dims[1]) == 0 &&
                  getStride(read, dims[2]) != 0;
         });
}

/// Tiles the pivot loop. Each tile updates first its pivot rows, then its pivot
/// columns, and then the other elements, for which it is only a reduction.
bool Planner::blockPivots(const Subproblem &graph) {
  const auto update = llvm::find_if(graph.pieces, readsSavedPivot);
  if (update == graph.pieces.end() || graph.blockSize)
    return false;
  SmallVector<ScheduleDimension> loops = graph.getSharedLoops();
  if (loops.size() != 1 ||
      graph.classifyDependences(loops.front()) != DependenceDirection::Forward)
    return false;
  unsigned rowDim = update->getUnscheduledDims()[1],
           columnDim = update->getUnscheduledDims()[2];
  int64_t size = options.force ? 4
                 : update->getExtent(rowDim).size > 16 * pivotBlock
                     ? 2 * pivotBlock
                     : pivotBlock;
  ScheduleDimension tiles = buildTileIndices(loops.front(), size);
  Subproblem tile = graph.appendDimension(tiles);
  Subproblem blocks =
      tile.split([&](unsigned position) -> SmallVector<isl::set> {
        const StatementPiece &piece = tile.pieces[position];
        unsigned shared = sharedDepth(*piece.origin, *update->origin);
        if (shared <= rowDim)
          return {piece.domain};
        isl::aff start = tiles[position].scale(size);
        auto [rows, above, below] =
            splitAroundTile(piece.getIterator(rowDim), start, size);
        if (shared <= columnDim)
          return {rows, above, below};
        auto [columns, left, right] =
            splitAroundTile(piece.getIterator(columnDim), start, size);
        SmallVector<isl::set> subsets;
        for (const isl::set &sequential :
             {rows, above.intersect(columns), below.intersect(columns)})
          for (const isl::set &side : splitAroundTile(
                   piece.getIterator(columnDim), loops.front()[position], 1))
            subsets.push_back(sequential.intersect(side));
        for (const isl::set &others : {above, below})
          subsets.append({others.intersect(left), others.intersect(right)});
        return subsets;
      });
  if (blocks.computeComponents().size() < 3)
    return false;
  blocks.blockSize = size;
  blocks.inTile = true;
  blocks.usesBands = false;
  transformBand(graph, {loops.front(), size});
  splitDomains(tile, &blocks);
  plan(blocks);
  return true;
}

/// Splits `graph` into the instances where `gap` is negative, zero and
/// positive. Returns nullopt unless `loop` is parallel in each. `gap` is a
/// function of the iterators, which all pieces share.
static std::optional<SmallVector<Subproblem, 3>>
splitAround(const Subproblem &graph, const ScheduleDimension &loop,
            const isl::aff &gap) {
  SmallVector<Subproblem, 3> sides;
  for (int side : {-1, 0, 1}) {
    Subproblem some = graph.split([&](unsigned position) {
      isl::space space = graph.pieces[position].domain.get_space();
      isl::aff distance = isl::manage(isl_aff_set_tuple_id(
          gap.copy(), isl_dim_in,
          isl_space_get_tuple_id(space.get(), isl_dim_set)));
      isl::aff zero = constant(space, 0);
      return SmallVector<isl::set>{side < 0   ? distance.lt_set(zero)
                                   : side > 0 ? distance.gt_set(zero)
                                              : distance.eq_set(zero)};
    });
    if (some.pieces.empty())
      continue;
    if (some.pieces.size() != graph.pieces.size() ||
        some.classifyDependences(loop) != DependenceDirection::Zero)
      return std::nullopt;
    sides.push_back(some);
  }
  return sides;
}

/// Splits a loop that reads one invariant element, the pivot, which it also
/// writes. The iterations before and after that write are then parallel.
bool Planner::splitAtPivot(const Subproblem &graph, const Nest &nest) {
  const StatementPiece &first = graph.pieces.front();
  unsigned level = nest.carryingLoops.front(),
           dim = first.getUnscheduledDims()[level];
  const ScheduleDimension &loop = nest.loops[level].axis;
  if (graph.classifyDependences(loop) != DependenceDirection::Forward ||
      llvm::any_of(graph.pieces, [&](const StatementPiece &piece) {
        return getDimCount(piece.domain) != getDimCount(first.domain) ||
               piece.getUnscheduledDims() != first.getUnscheduledDims();
      }))
    return false;
  for (const StatementPiece &piece : graph.pieces) {
    const Access &write = piece.statement->write();
    for (const Access &read : piece.statement->reads()) {
      if (read.array != write.array || getStride(read, dim) != 0)
        continue;
      for (auto [written, pivot] :
           llvm::zip_equal(getSubscripts(write), getSubscripts(read))) {
        if (findSoleDim(piece, written) != dim || piece.isUnscheduled(pivot) ||
            hasFloor(pivot) || hasFloor(written))
          continue;
        isl::aff gap = written.sub(pivot).scale(
            getCoefficient(written, isl::dim::in, dim));
        auto sides = splitAround(graph, loop, gap);
        if (!sides)
          continue;
        splitDomains(graph, llvm::to_vector(llvm::make_pointer_range(*sides)));
        for (const Subproblem &side : *sides)
          plan(side);
        return true;
      }
    }
  }
  return false;
}
