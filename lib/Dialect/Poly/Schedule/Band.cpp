//===- Band.cpp - Rearrange perfectly nested loops ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

unsigned Band::findLevel(StringRef name) const {
  return std::ranges::find(loops, name, &TreeNode::name) - loops.begin();
}

void Band::editRows(function_ref<void(SmallVector<isl::aff> &)> edit) {
  for (NodeRef &node : body)
    editPieces(node, [&](StatementPiece &piece) { edit(piece.rows); });
}

void Band::stripMine(ScheduleState &state, unsigned level, unsigned target,
                     int64_t size, int64_t origin) {
  std::string name = loops[level].name;
  // Threads take whole tiles.
  TreeNode tiles{.name = name + ".outer",
                 .kind = std::exchange(loops[level].kind, LoopKind::Serial),
                 .threshold = std::exchange(loops[level].threshold, 0)};
  loops[level].name = name + ".inner";
  loops.insert(loops.begin() + target, tiles);
  editRows([&](SmallVector<isl::aff> &rows) {
    rows.insert(rows.begin() + depth + target,
                floorDiv(rows[depth + level].add_constant(-origin), size));
  });
  addRemark(state, collectPieces(body), "Tiled",
            std::format("tiled loop {} by {}", getSourceName(name), size));
}

/// Whether some path down from `node` has a loop for each of `names`.
static bool containsLoops(const NodeRef &node, Strings names) {
  if (!node->isLoop())
    return false;
  llvm::erase(names, node->name);
  return names.empty() || llvm::any_of(node->body, [&](const NodeRef &child) {
           return containsLoops(child, names);
         });
}

/// Copies of `loop`, such that each that has all of `names` on a path is a
/// perfect nest down to the last of them.
static NodeList distributeAround(const NodeRef &loop, Strings names) {
  if (!containsLoops(loop, names))
    return {loop};
  llvm::erase(names, loop->name);
  if (names.empty())
    return {loop};
  NodeList children;
  for (const NodeRef &child : loop->body)
    children.append_range(distributeAround(child, names));
  auto isOutside = [&](const NodeRef &child) {
    return !containsLoops(child, names);
  };
  NodeList copies;
  for (ArrayRef<NodeRef> rest = children; !rest.empty();) {
    size_t count = std::max<size_t>(rest.take_while(isOutside).size(), 1);
    copies.push_back(cloneLoop(*loop, rest.take_front(count).vec()));
    rest = rest.drop_front(count);
  }
  return copies;
}

static Band extractBand(NodeRef loop, unsigned depth, Strings names) {
  Band band{depth, {}, {loop}};
  while (!names.empty()) {
    TreeNode next = *band.body.front();
    if (next.isUnrolledOrVectorized())
      requireSerial(next);
    band.body = std::exchange(next.body, {});
    next.carriesNothing = next.continuesPrevious = false;
    next.extent = 0;
    llvm::erase(names, next.name);
    band.loops.push_back(std::move(next));
  }
  return band;
}

static NodeRef assembleBand(Band band) {
  for (const TreeNode &loop : llvm::reverse(band.loops))
    band.body = {cloneLoop(loop, band.body)};
  return band.body.front();
}

void poly::rewriteBands(ScheduleState &state, const ScheduleStep &step,
                        ArrayRef<std::string> names,
                        function_ref<void(Band &)> edit) {
  if (names.empty())
    throw LegalityError{"the argument 'loops' is missing"};
  for (const std::string &name : names)
    if (llvm::count(names, name) > 1)
      throw LegalityError{std::format("loop {} is listed twice", name)};
  requireLoops(state, names);
  bool hasBand = false;
  rewriteLoops(
      state, step, names, [&](NodeRef outermost, unsigned depth) -> NodeList {
        if (!containsLoops(outermost, names))
          return {outermost};
        hasBand = true;
        NodeList nests = distributeAround(outermost, names);
        for (NodeRef &nest : nests) {
          if (!containsLoops(nest, names))
            continue;
          Band band = extractBand(nest, depth, names);
          edit(band);
          nest = assembleBand(std::move(band));
        }
        verifyNodes(state, nests, depth);
        if (nests.size() > 1)
          addRemark(state, collectPieces(nests), "Distributed",
                    "distributed loop " + getSourceName(outermost->name));
        return nests;
      });
  if (!hasBand)
    throw LegalityError{std::format("the {} are not nested in one another",
                                    describeLoops(names))};
}
