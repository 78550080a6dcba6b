//===- DataLayout.cpp - Choose arrays to pack -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Data layout transformation by copying (array packing). Loops that traverse
// part of an array many times can do so on a copy: a compact one, which needs
// fewer pages; a transposed one, which is contiguous along the vector loop; or
// one whose rows start on cache lines.
//
//   for t, i, j in 0..32:        P[i][j] = A[i][j0 + j] for all i, j
//     A[i][j0 + j] += ...   =>   for t, i, j in 0..32: P[i][j] += ...
//                                A[i][j0 + j] = P[i][j] for all i, j
//
// The loops are planned on the array; then their accesses are redirected.
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "polymlir/Dialect/Poly/Schedule/Footprint.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include "llvm/ADT/SmallSet.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The number of traversals from which a compact copy is profitable, and an
/// aligned copy that fits in L2. A larger one needs three times as many.
constexpr int64_t compactSweeps = 8;
constexpr int64_t alignedSweeps = 48;
/// Rows on this many pages miss the first-level TLB, and are too many for the
/// hardware to prefetch.
constexpr int64_t manyPages = 128;
constexpr int64_t pageBytes = 4096;

namespace {

struct Use {
  unsigned piece;
  const Access *access;
};

using Uses = llvm::MapVector<const Array *, SmallVector<Use>>;

} // namespace

/// Returns the uses of each non-local array of rank 2 or more whose accesses in
/// `graph` are all exact.
static Uses findPackableArrays(const Subproblem &graph) {
  Uses uses;
  for (auto [position, piece] : llvm::enumerate(graph.pieces))
    for (const Access &access : piece.statement->accesses)
      uses[access.array].push_back({unsigned(position), &access});
  uses.remove_if([](const auto &entry) {
    return entry.first->isLocal() || entry.first->rank < 2 ||
           llvm::any_of(
               entry.second,
               [](const Use &use) { return !use.access->isExact(); });
  });
  return uses;
}

void Planner::packArray(const Subproblem &graph, const Array &array,
                        unsigned contiguous, int64_t shift) {
  applyPacking(graph, {"pack_array",
                       {{"array", array.name},
                        {"statements", getPieceNames(graph)},
                        {"depth", graph.depth()},
                        {"contiguous", contiguous},
                        {"shift", shift}}});
}

/// Returns true if `access` covers a short range of each of many long rows.
static bool isScattered(const StatementPiece &piece, const Access &access) {
  double pages = 1, subset = 1, row = farStride;
  int64_t longestPiece = pageBytes / 4 / getByteSize(*access.array);
  bool mayBeWhole = false;
  for (unsigned dim : piece.getUnscheduledDims()) {
    int64_t stride = std::abs(getStride(access, dim));
    if (stride >= longestPiece) {
      pages *= double(piece.getExtent(dim).size);
      row = std::min(row, double(stride));
    } else if (stride != 0) {
      subset *= double(piece.getExtent(dim).size);
      mayBeWhole |=
          computeMaximum(piece.domain, piece.getIterator(dim)).has_value();
    }
  }
  return pages >= manyPages && subset <= double(longestPiece) &&
         (row < farStride ? 2 * subset <= row : !mayBeWhole);
}

/// Returns the index of the only subscript of `array` that the vector loops of
/// `graph` advance, unless it is the last. Returns nullopt too if all accesses
/// are reads that can be transposed in registers, which is cheap enough.
static std::optional<unsigned> findCrossedSubscript(const ScheduleState &state,
                                                    const Subproblem &graph,
                                                    const Array &array) {
  llvm::SmallSet<unsigned, 2> crossed;
  bool isCostly = false;
  Strings names = getPieceNames(graph);
  forEachStatementNode(state.nodes, [&](const TreeNode &node,
                                        ArrayRef<const TreeNode *> loops) {
    if (loops.empty() || loops.back()->kind != LoopKind::Vector ||
        !containsStatement(node, names))
      return;
    const StatementPiece &piece = node.graph.pieces.front();
    std::optional<unsigned> lanes = getInnermostDim(piece.rows.back());
    bool mayTranspose =
        llvm::any_of(loops.drop_back(), [&](const TreeNode *loop) {
          return loop->kind == LoopKind::Unroll &&
                 loop->extent == loops.back()->extent;
        });
    for (const Access &access : piece.statement->accesses) {
      if (access.array != &array || !lanes)
        continue;
      for (auto [position, subscript] : llvm::enumerate(getSubscripts(access)))
        if (involves(subscript, *lanes))
          crossed.insert(position);
      isCostly |= access.isWrite() || !mayTranspose;
    }
  });
  if (!isCostly || crossed.size() != 1 || crossed.contains(array.rank - 1))
    return std::nullopt;
  return *crossed.begin();
}

void Planner::packReusedArrays(const Subproblem &graph,
                               const ScheduleDimension &sweep, int64_t step) {
  for (const auto &[array, uses] : findPackableArrays(graph)) {
    if (!llvm::all_of(uses, [&](const Use &use) {
          const StatementPiece &piece = graph.pieces[use.piece];
          std::optional<unsigned> dim = findSoleDim(piece, sweep[use.piece]);
          return dim && getStride(*use.access, *dim) == 0 &&
                 (options.force ||
                  piece.getExtent(*dim).size >= compactSweeps * step);
        }))
      continue;
    std::optional<unsigned> crossed =
        findCrossedSubscript(state, graph, *array);
    if (crossed && (options.force || estimateFootprints(graph)[array] <=
                                         double(machine.level2Cache))) {
      packArray(graph, *array, *crossed);
    } else if (options.force || llvm::all_of(uses, [&](const Use &use) {
                 return isScattered(graph.pieces[use.piece], *use.access);
               })) {
      packArray(graph, *array, array->rank - 1);
    }
  }
}

/// Plans the repeated traversals in `graph` on padded copies of its arrays:
/// rows whose length is not a multiple of the vector width cannot all be
/// aligned in place. Returns false if that does not apply or is unprofitable.
bool Planner::sweepAlignedCopies(const Subproblem &graph) {
  const StatementPiece &piece = graph.pieces[graph.findDominantStatement()];
  const Access &write = piece.statement->write();
  ArrayRef<unsigned> dims = piece.getUnscheduledDims();
  if (!misalignment || graph.depth() > 0 || graph.paddedMisalignment ||
      dims.size() < 3 || dims.front() != 0 ||
      !sweepsRepeatedly(*piece.statement))
    return false;
  int64_t lanes = misalignment->lanes;
  int64_t stride = getStride(write, dims[dims.size() - 2]);
  Extent sweeps = piece.getExtent(0);
  SmallVector<ScheduleDimension> loops = graph.getSharedLoops();
  std::optional<int64_t> first =
      computeMinimum(piece.domain, getSubscripts(write).back());
  if (lanes < 2 || !first || loops.empty() ||
      hasRecurrence(graph.appendDimension(loops.front())))
    return false;
  if (!options.force) {
    if (stride % lanes == 0 || !sweeps.isBound)
      return false;
    SweptData swept = estimateSweptData(graph, loops.front());
    int64_t needed =
        alignedSweeps * (swept.bytes > machine.level2Cache ? 3 : 1);
    if (sweeps.size < needed || !swept.isReused)
      return false;
  }
  Uses uses = findPackableArrays(graph);
  if (!uses.contains(write.array))
    return false;

  Subproblem padded = graph;
  padded.paddedMisalignment = llvm::mod(-*first, lanes);
  planCycle(padded);
  for (const Array *array : llvm::make_first_range(uses))
    packArray(graph, *array, array->rank - 1, *padded.paddedMisalignment);
  return true;
}
