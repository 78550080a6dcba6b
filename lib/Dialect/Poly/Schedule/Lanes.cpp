//===- Lanes.cpp - Turn iterations into lanes -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

NodeRef Lanes::wrap(NodeList body, unsigned depth) const {
  NodeRef lanes = cloneLoop(loop, std::move(body));
  editPieces(lanes, [&](StatementPiece &piece) {
    isl::aff offset = piece.rows[outerDepth].add_constant(-loop.laneOrigin);
    piece.rows.insert(piece.rows.begin() + depth,
                      computeDigit(offset, 1, loop.extent));
  });
  return lanes;
}

/// Whether `loop` can be lanes of `kind` as it is.
static bool isShortAndInnermost(const NodeRef &loop, unsigned depth,
                                LoopKind kind, int64_t extent) {
  if (loop->kind != LoopKind::Serial ||
      llvm::any_of(loop->body,
                   [&](const NodeRef &child) {
                     return child->isLoop() &&
                            (kind == LoopKind::Vector ||
                             !child->isUnrolledOrVectorized());
                   }) ||
      (kind == LoopKind::Vector && loop->body.size() > 1))
    return false;
  return loop->extent == extent ||
         llvm::all_of(collectPieces(loop), [&](const StatementPiece &piece) {
           return computeMinimum(piece.domain, piece.rows[depth])
                          .value_or(-1) >= 0 &&
                  computeMaximum(piece.domain, piece.rows[depth])
                          .value_or(extent) < extent;
         });
}

/// Where strips start: with the loop, or at zero inside tiles, as those do.
static int64_t chooseOrigin(const NodeRef &loop, unsigned depth) {
  StatementPiece piece = collectPieces(loop).front();
  if (llvm::any_of(ArrayRef(piece.rows).take_front(depth + 1), hasFloor))
    return 0;
  return computeMinimum(piece.domain, piece.rows[depth]).value_or(0);
}

/// Keeps `nodes` from being folded back into the source's loops.
static void freezeNodes(NodeList &nodes) {
  for (NodeRef &node : nodes) {
    node.edit().sourceLevel.reset();
    node.edit().continuesPrevious = false;
    freezeNodes(node.edit().body);
  }
}

void poly::createLanes(
    const ScheduleState &state, NodeRef &loop, unsigned depth, LoopKind kind,
    int64_t extent,
    function_ref<void(NodeList &, unsigned, const Lanes &)> place) {
  if (loop->isUnrolledOrVectorized())
    requireSerial(*loop);
  loop.edit().sourceLevel.reset();
  expandSourceLoops(loop.edit().body);
  if (isShortAndInnermost(loop, depth, kind, extent)) {
    loop.edit().kind = kind;
    loop.edit().extent = extent;
    freezeNodes(loop.edit().body);
    verifyLaneStructure(loop);
    if (kind == LoopKind::Vector)
      verifyLoopKind(state, loop, depth);
    return;
  }
  Lanes lanes{{.name = getSourceName(loop->name) +
                       (kind == LoopKind::Vector ? ".vector" : ".unroll"),
               .kind = kind,
               .extent = extent,
               .laneOrigin = chooseOrigin(loop, depth)},
              depth};
  freezeNodes(loop.edit().body);
  place(loop.edit().body, depth + 1, lanes);
  editPieces(loop, [&](StatementPiece &piece) {
    piece.rows[depth] = floorDiv(
        piece.rows[depth].add_constant(-lanes.loop.laneOrigin), extent);
  });
  loop.edit().extent = 0;
  verifyNodes(state, loop, depth);
}
