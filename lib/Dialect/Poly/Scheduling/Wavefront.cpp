//===- Wavefront.cpp - Recurrences in two loops ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Wavefront transformation (loop skewing and interchange) of two loops that
// both carry dependences. The instances on a diagonal are independent.
//
//   for i:                         for i0 step 8:
//     for j:                         for d:
//       A[i][j] = f(A[i-1][j],  =>     for i in i0..i0+8, unrolled or vector:
//                   A[i][j-1])           j = d - i; A[i][j] = f(...)
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The size of the tile that one thread runs.
constexpr int64_t blockRows = 128;
constexpr int64_t blockSteps = 1024;
/// The most accesses in a body that is unrolled for a scalar wavefront.
constexpr size_t scalarAccessLimit = 16;

/// Returns true if the innermost loop of `row` carries a dependence that
/// prevents vectorisation, or any `Forward` one under `options.force`.
static bool isRecurrence(const Subproblem &row, const PlanOptions &options) {
  std::optional<Nest> sweep = Nest::of(row);
  return sweep && !sweep->loops.empty() &&
         sweep->loops.back().direction == DependenceDirection::Forward &&
         (options.force ||
          !isLegalToVectorize(row, *sweep,
                              computeVectorWidth(row, options.machine)));
}

namespace {

struct Wavefront {
  /// The row index, and the skewed dimension along which all rows advance.
  ScheduleDimension rows, diagonal;
  /// The loop of the nest that runs along a row.
  unsigned steps;
};

} // namespace

/// Returns true if the inner loop strides across the rows of all written
/// arrays, as when they are filled one diagonal at a time.
static bool crossesRows(const Nest &nest) {
  return llvm::all_of(nest.references, [](const Nest::Reference &reference) {
    return !reference.access->isWrite() ||
           (std::abs(reference.strides.front()) == 1 &&
            std::abs(reference.strides.back()) > channelLimit);
  });
}

static std::optional<Wavefront> findWavefront(const Subproblem &graph,
                                              const Nest &nest,
                                              ArrayRef<ScheduleDimension> band,
                                              const PlanOptions &options) {
  if (nest.loops.size() != 2 || band.size() != 2)
    return std::nullopt;
  const ScheduleDimension &outer = nest.loops.front().axis;
  Subproblem oneRow = graph.appendDimension(outer);
  if (llvm::any_of(oneRow.computeComponents(), [&](ArrayRef<unsigned> cycle) {
        return isRecurrence(oneRow.getSubgraph(cycle), options);
      }))
    return Wavefront{outer, addDimensions(band[0], band[1]), 1};
  if (!crossesRows(nest))
    return std::nullopt;
  ScheduleDimension rows = nest.loops.back().axis;
  if (graph.classifyDependences(rows) == DependenceDirection::Backward)
    for (isl::aff &row : rows)
      row = row.neg();
  return Wavefront{rows, outer, 0};
}

/// Where neither loop of `nest` is parallel, skews and jams several rows, so
/// that their latency chains overlap. Returns false if that is illegal or
/// unprofitable.
bool Planner::jamWavefront(const Subproblem &graph, const Nest &nest,
                           ArrayRef<ScheduleDimension> band) {
  std::optional<Wavefront> wavefront =
      findWavefront(graph, nest, band, options);
  if (!wavefront)
    return false;
  const ScheduleDimension &rows = wavefront->rows,
                          &diagonal = wavefront->diagonal;
  for (auto [piece, row, across] :
       llvm::zip_equal(graph.pieces, rows, diagonal)) {
    StatementPiece placed{piece.name, piece.statement, piece.domain,
                          piece.origin, piece.rows};
    placed.rows.append({row, across});
    if (!piece.getFullyUnrolledDims().empty() ||
        !placed.getUnscheduledDims().empty())
      return false;
  }

  // Each lane is a row; square blocks are transposed on load and store.
  int64_t width = chooseWavefrontWidth(graph, nest, wavefront->steps, machine,
                                       options.force);
  // The ops of a large body hide its latency already.
  if (!width && !options.force &&
      llvm::sum_of(
          llvm::map_range(graph.pieces, [](const StatementPiece &piece) {
            return piece.statement->accesses.size();
          })) > scalarAccessLimit)
    return false;
  int64_t vectors = width && !options.force && width <= wavefrontRows &&
                            machine.vectorRegisters >= 32
                        ? 2
                        : 1;
  int64_t count = width ? width * vectors : options.force ? 3 : wavefrontRows;
  ScheduleDimension fromFirst;
  isl::aff first = computeOrigin(graph.pieces.front(), rows.front());
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, rows))
    fromFirst.push_back(row.sub(first.pullback(piece.getPrefixSchedule())));
  Subproblem inner = graph;
  for (const ScheduleDimension &axis :
       {buildTileIndices(fromFirst, count), diagonal}) {
    if (inner.classifyDependences(axis) == DependenceDirection::Backward)
      return false;
    inner = inner.appendDimension(axis);
  }
  if (inner.classifyDependences(rows) != DependenceDirection::Zero ||
      hasRecurrence(inner))
    return false;

  auto planRows = [&](const Subproblem &block) {
    Subproblem steps =
        addLoop(addLoop(block, {fromFirst, 1, count}, false),
                {diagonal, 1, std::max<int64_t>(width, 1)}, false);
    if (!width)
      return addLanes(steps, {fromFirst}, LoopKind::Unroll, count,
                      [&](const Subproblem &row) { addLeaves(row); });
    addLanes(steps, {diagonal}, LoopKind::Unroll, width,
             [&](const Subproblem &step) {
               addLanes(step, {fromFirst, 1, width}, LoopKind::Unroll, vectors,
                        [&](const Subproblem &vector) {
                          addLeaves(vector, {}, fromFirst, width);
                        });
             });
    VectorTile &added = vectorTiles.emplace_back();
    for (const StatementPiece &piece : graph.pieces)
      added.laneDims.push_back(
          {piece.name, llvm::to_vector(piece.getUnscheduledDims())});
  };
  // The tiles on one diagonal of a large array can run in parallel.
  LoopRequest rowBlocks{fromFirst, options.force ? count : blockRows};
  ScheduleDimension down = rowBlocks.getDimension();
  ScheduleDimension across =
      buildTileIndices(diagonal, options.force ? 16 : blockSteps);
  if (!options.parallel || graph.isSerial ||
      graph.classifyDependences(down) == DependenceDirection::Backward ||
      graph.classifyDependences(across) == DependenceDirection::Backward ||
      (!options.force &&
       (graph.depth() > 0 || nest.loops.front().extent.size < 4 * blockRows ||
        (nest.loops.back().extent.isBound &&
         nest.loops.back().extent.size < 2 * blockSteps))))
    planRows(graph);
  else
    planRows(addLoop(addLoop(graph, {addDimensions(down, across)}, false),
                     rowBlocks, true));
  return true;
}
