//===- Alignment.cpp - Align vector accesses to cache lines ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Alignment.h"

#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The loop length, in vectors, from which peeling for alignment is profitable:
/// in any array, and in one that is traversed repeatedly.
constexpr int64_t alignedVectors = 32;
constexpr int64_t alignedSweptVectors = 8;

/// Returns true if `misalignment` applies to the array that `piece` writes: it
/// is not a local, and has the same element size.
static bool applies(const Misalignment &misalignment,
                    const StatementPiece &piece) {
  const Array &array = *piece.statement->write().array;
  return !array.isLocal() && getByteSize(array) == misalignment.elementBytes;
}

static isl::aff lookUpValue(const Misalignment &misalignment,
                            const Subproblem &graph, const isl::space &space) {
  if (graph.paddedMisalignment)
    return constant(space, *graph.paddedMisalignment);
  return isl::manage(isl_aff_param_on_domain_space_id(
      space.copy(), isl::id(space.ctx(), misalignment.name).release()));
}

ScheduleDimension poly::skewByVectors(const Subproblem &graph,
                                      const ScheduleDimension &axis,
                                      const Misalignment &misalignment) {
  const StatementPiece &dominant = graph.pieces[graph.findDominantStatement()];
  if (!applies(misalignment, dominant))
    return axis;
  ScheduleDimension skewed;
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, axis)) {
    SmallVector<isl::aff> subscripts = getSubscripts(piece.statement->write());
    if (subscripts.empty())
      return axis;
    // The skew is the schedule dimension minus the last subscript.
    isl::aff skew = row.sub(subscripts.back());
    if (piece.getUnscheduledDims().size() ==
            dominant.getUnscheduledDims().size() &&
        involves(skew, piece.getUnscheduledDims().back()))
      return axis;
    skewed.push_back(
        skew.scale(misalignment.lanes)
            .add(subscripts.back())
            .add(lookUpValue(misalignment, graph, piece.domain.get_space())));
  }
  return graph.classifyDependences(skewed) == DependenceDirection::Backward
             ? axis
             : skewed;
}

std::optional<isl::aff> poly::computeAlignedOrigin(
    const Subproblem &graph, const Nest &nest, const RegisterTile &tile,
    const std::optional<Misalignment> &misalignment, bool force) {
  const StatementPiece &piece = graph.pieces.front();
  const Access &write = piece.statement->write();
  unsigned lanes = *tile.vector, laneDim = piece.getUnscheduledDims()[lanes];
  isl::space space = piece.domain.get_space();
  bool isSwept = misalignment && applies(*misalignment, piece) &&
                 nest.loops[lanes].direction != DependenceDirection::Reduction;
  int64_t direction = getStride(write, laneDim);
  if (write.array->isLocal() || std::abs(direction) != 1)
    return std::nullopt;

  // The element's address modulo `tile.width`, minus the vectorised iterator.
  isl::aff offset = constant(space, getConstant(getSubscripts(write).back()));
  for (unsigned dim : llvm::seq(getDimCount(piece.domain))) {
    int64_t stride = getStride(write, dim);
    if (dim == laneDim || stride % tile.width == 0 ||
        (graph.paddedMisalignment && std::abs(stride) > 1)) {
      if (stride == farStride && !isSwept)
        return std::nullopt;
    } else if (piece.isUnscheduled(piece.getIterator(dim))) {
      return std::nullopt;
    } else {
      offset = offset.add(
          piece.getIterator(dim).scale(llvm::mod(stride, tile.width)));
    }
  }
  offset = computeOrigin(piece, offset);
  if (isSwept)
    offset = offset.add(lookUpValue(
        *misalignment, graph, piece.getPrefixSchedule().get_space().range()));

  // A loop with stride -1 starts at the end of a vector.
  if (direction < 0)
    offset = offset.add_constant(1).neg();
  isl::aff start = computeOrigin(piece, piece.getIterator(laneDim));
  if (asConstant(modulo(start.add(offset), tile.width)) == 0 ||
      (!force &&
       nest.loops[lanes].extent.size <
           tile.width * (isSwept ? alignedSweptVectors : alignedVectors)))
    return std::nullopt;
  // Start the full tiles as early as possible, for any misalignment.
  int64_t first = asConstant(start).value_or(0) + getConstant(offset) +
                  (asConstant(offset) ? 0 : tile.width - 1);
  return offset.neg().add_constant(llvm::divideCeilSigned(first, tile.width) *
                                   tile.width);
}
