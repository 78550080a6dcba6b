//===- TransformBand.cpp - Add a loop with given schedule dimensions ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes `rows` the outermost loop of `statements`, which must be all of one
// node. Inside it, they keep the source's order. This one step can interchange,
// skew, shift, fuse and tile. With rows = ["i + j"] and size = 32:
//
//   for i: for j: S(i, j)  ->  for d: for i: for j with (i + j) / 32 == d: S(i,
//   j)
//
// The loop counts floor(row / (size * step)), modulo `modulus` if that is
// given. `size` is for a cache tile, and `step` for the stride of a register
// tile. It is legal if no dependence runs backwards along the new loop.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"
#include "polymlir/Dialect/Poly/Schedule/Expressions.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Whether `row` is more than one iterator and a constant. An iterator of a
/// loop around `piece` counts only if `isStripMined`, as in a wavefront, whose
/// outer loop is jammed inside `row`.
static bool isSkewed(const StatementPiece &piece, const isl::aff &row,
                     ArrayRef<isl::aff> sourceRows, bool isStripMined) {
  return llvm::count_if(llvm::seq(getDimCount(piece.domain)),
                        [&](unsigned dim) {
                          return getCoefficient(row, isl::dim::in, dim) != 0 &&
                                 (isStripMined ||
                                  piece.isUnscheduled(piece.getIterator(dim)));
                        }) > 1 &&
         llvm::none_of(sourceRows, [&](const isl::aff &source) {
           return holds(isl_aff_plain_is_equal(source.get(), row.get()));
         });
}

static void addRemarks(ScheduleState &state, const DependenceGraph &graph,
                       const ScheduleDimension &rows, int64_t size,
                       bool isStripMined) {
  if (graph.pieces.front().isCopy())
    return;
  // The deepest statements say which source loops the new one runs.
  unsigned rank = 0;
  for (const StatementPiece &piece : graph.pieces)
    rank = std::max(rank, getDimCount(piece.domain));
  Strings loops;
  bool hasSkew = false;
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, rows)) {
    std::optional<unsigned> dim = findNamingDim(row);
    if (!dim || (getDimCount(piece.domain) < rank && !piece.isUnscheduled(row)))
      continue;
    std::string name = state.model->getIteratorNames(*piece.statement)[*dim];
    if (!llvm::is_contained(loops, name))
      loops.push_back(name);
    hasSkew |=
        isSkewed(piece, row, getRows(piece.origin->run->time), isStripMined);
  }
  if (loops.empty())
    return;
  llvm::sort(loops);
  if (loops.size() > 1)
    addRemark(state, graph.pieces, "Fused", "fused " + describeLoops(loops));
  if (hasSkew)
    addRemark(state, graph.pieces, "Skewed", "skewed loop " + loops.front());
  if (size > 1)
    addRemark(state, graph.pieces, "Tiled",
              std::format("tiled loop {} by {}", loops.front(), size));
}

void poly::applyTransformBand(ScheduleState &state, const ScheduleStep &step) {
  auto [position, indices] = findStatements(state, step);
  DependenceGraph graph = getGraph(state, *position.get());
  if (indices.size() != graph.pieces.size())
    throw LegalityError{
        "other statements share the loops of these; distribute them first"};
  graph = graph.getSubgraph(indices);
  Strings texts = step.getStrings("rows");
  if (texts.size() != 1 && texts.size() != indices.size())
    throw LegalityError{
        "the argument 'rows' needs one expression, or one for each statement"};
  if (position.depth() >= scheduleDepthLimit)
    throw LegalityError{std::format("a schedule may be at most {} loops deep",
                                    scheduleDepthLimit)};

  ScheduleDimension rows;
  for (auto [index, piece] : llvm::enumerate(graph.pieces))
    rows.push_back(
        parseExpression(texts[index % texts.size()], piece.domain.get_space(),
                        state.model->getIteratorNames(*piece.statement)));
  int64_t size = step.getInteger("size", 1, stepArgumentLimit, 1);
  int64_t divisor = size * step.getInteger("step", 1, unrollLimit * 128, 1);
  TreeNode loop{.name = step.getString("loop"),
                .extent = step.getInteger("modulus", 1, unrollLimit, 0)};
  ScheduleDimension dimension =
      llvm::map_to_vector(rows, [&](const isl::aff &row) {
        return loop.extent ? computeDigit(row, divisor, loop.extent)
                           : floorDiv(row, divisor);
      });
  loop.carriesNothing = verifyDimension(state, graph, dimension, loop.name) ==
                        DependenceDirection::Zero;
  if (!loop.extent)
    addRemarks(state, graph, rows, size, divisor > size);
  // A loop that carries nothing leaves every dependence as it is.
  DependenceGraph inner =
      (loop.carriesNothing ? DependenceGraph{graph.pieces, {}, graph.shared}
                           : graph)
          .appendDimension(dimension);
  if (loop.carriesNothing)
    inner.edges = graph.edges;
  loop.body = {createStatementNode(std::move(inner))};
  replaceStatements(position, {std::move(loop)});
}
