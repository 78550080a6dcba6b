//===- FuseLoops.cpp - Loop fusion ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Merges two adjacent `loops` into the first. The second runs `shift`
// iterations late. It is legal if no dependence then runs backwards.
//
//   for i: S0(i)
//   for i_2: S1(i_2)  ->  for i: { S0(i); S1(i - shift) }
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Fuses each adjacent pair under `nodes`, and returns whether there was one.
static bool fuseAdjacent(ScheduleState &state, NodeList &nodes, unsigned depth,
                         const Strings &names, int64_t shift) {
  bool hasFused = false;
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (!nodes[index]->isLoop())
      continue;
    if (index + 1 == nodes.size() || nodes[index]->name != names[0] ||
        nodes[index + 1]->name != names[1]) {
      hasFused |= fuseAdjacent(state, nodes[index].edit().body, depth + 1,
                               names, shift);
      continue;
    }
    NodeRef second = nodes[index + 1];
    requireSerial(*nodes[index]);
    requireSerial(*second);
    editPieces(second, [&](StatementPiece &piece) {
      piece.rows[depth] = piece.rows[depth].add_constant(shift);
    });
    NodeList body = nodes[index]->body;
    body.append_range(second->body);
    body[nodes[index]->body.size()].edit().continuesPrevious = false;
    nodes[index] = TreeNode{.body = body, .name = names[0]};
    nodes.erase(nodes.begin() + index + 1);
    verifyNodes(state, nodes[index], depth);
    addRemark(state, collectPieces(body), "Fused",
              "fused " + describeLoops(names));
    hasFused = true;
  }
  return hasFused;
}

void poly::applyFuseLoops(ScheduleState &state, const ScheduleStep &step) {
  Strings names = step.getStrings("loops");
  if (names.size() != 2)
    throw LegalityError{"the argument 'loops' needs two names"};
  requireLoops(state, names);
  int64_t shift =
      step.getInteger("shift", -stepArgumentLimit, stepArgumentLimit, 0);
  expandSourceLoops(state.nodes);
  if (!fuseAdjacent(state, state.nodes, 0, names, shift))
    throw LegalityError{std::format("loop {} does not directly follow loop {}",
                                    names[1], names[0])};
  foldSourceLoops(state.nodes);
}
