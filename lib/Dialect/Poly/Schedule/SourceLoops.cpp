//===- SourceLoops.cpp - Spell out the source's loops, and fold them ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A step that names a source loop needs that loop as a node. What it leaves
// unchanged is folded back afterwards, so that the search may still plan it:
//
//   statements S0 S1   <->   loop i { statements S0; loop k { statements S1 } }
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Whether two instances of `piece` have the same value in all of its loops.
static bool needsLoops(const StatementPiece &piece) {
  if (piece.getUnscheduledDims().empty() &&
      piece.getFullyUnrolledDims().empty())
    return false;
  return llvm::none_of(piece.rows, hasFloor) ||
         !holds(piece.getPrefixSchedule()
                    .as_map()
                    .intersect_domain(piece.domain)
                    .is_injective());
}

static bool haveSameSourceLoop(const StatementPiece &first,
                               const StatementPiece &second, unsigned level) {
  return first.origin && second.origin &&
         sharedDepth(*first.origin, *second.origin) > level;
}

/// Whether a loop around `pieces` already runs their source loop at `level`.
static bool isPlaced(ArrayRef<StatementPiece> pieces, unsigned level) {
  isl::aff row = pieces.front().getSourceRow(level);
  if (pieces.size() == 1 && !hasFloor(row))
    return !pieces.front().isUnscheduled(row);
  return llvm::any_of(llvm::seq(pieces.front().rows.size()), [&](size_t depth) {
    return llvm::all_of(pieces, [&](const StatementPiece &piece) {
      return holds(isl_aff_plain_is_equal(piece.rows[depth].get(),
                                          piece.getSourceRow(level).get()));
    });
  });
}

/// Appends the source loops from `level` inwards of `pieces`, which are in
/// source order and share the source loops outside that level.
static void appendSourceLoops(ArrayRef<StatementPiece> pieces, unsigned level,
                              NodeList &nodes) {
  while (!pieces.empty()) {
    const StatementPiece &first = pieces.front();
    size_t count = 1;
    while (count < pieces.size() &&
           haveSameSourceLoop(first, pieces[count], level))
      ++count;
    ArrayRef<StatementPiece> inLoop = pieces.take_front(count);
    pieces = pieces.drop_front(count);
    if (level == first.loopNames.size() || (count == 1 && !needsLoops(first))) {
      nodes.push_back(TreeNode{.graph = {{first}, {}},
                               .isLeaf = true,
                               .continuesPrevious = !nodes.empty()});
      continue;
    }
    if (isPlaced(inLoop, level)) {
      appendSourceLoops(inLoop, level + 1, nodes);
      continue;
    }
    std::vector<StatementPiece> inner = inLoop.vec();
    for (StatementPiece &piece : inner) {
      piece.rows.push_back(piece.getSourceRow(level));
      piece.invalidateCache();
    }
    TreeNode loop{.name = first.loopNames[level],
                  .sourceLevel = level,
                  .continuesPrevious = !nodes.empty()};
    appendSourceLoops(inner, level + 1, loop.body);
    nodes.push_back(std::move(loop));
  }
}

static bool
hasNodeToExpand(const NodeRef &node,
                function_ref<bool(const DependenceGraph &)> filter) {
  if (!node->isLoop())
    return !node->isLeaf && (!filter || filter(node->graph));
  return llvm::any_of(node->body, [&](const NodeRef &child) {
    return hasNodeToExpand(child, filter);
  });
}

void poly::expandSourceLoops(
    NodeList &nodes, function_ref<bool(const DependenceGraph &)> filter) {
  NodeList result;
  for (NodeRef &node : nodes) {
    if (!hasNodeToExpand(node, filter)) {
      result.push_back(std::move(node));
    } else if (node->isLoop()) {
      expandSourceLoops(node.edit().body, filter);
      result.push_back(std::move(node));
    } else {
      std::vector<StatementPiece> pieces = node->graph.pieces;
      std::ranges::stable_sort(pieces, {}, &StatementPiece::origin);
      NodeList expanded;
      appendSourceLoops(pieces, 0, expanded);
      expanded.front().edit().continuesPrevious = node->continuesPrevious;
      result.append_range(expanded);
    }
  }
  nodes = std::move(result);
}

static bool hasNodeToFold(const NodeRef &node) {
  return node->sourceLevel || node->continuesPrevious ||
         llvm::any_of(node->body, hasNodeToFold);
}

void poly::foldSourceLoops(NodeList &nodes) {
  NodeList result;
  for (NodeRef &node : nodes) {
    if (hasNodeToFold(node))
      foldSourceLoops(node.edit().body);
    if (node->sourceLevel && node->body.size() == 1 &&
        !node->body.front()->isLoop()) {
      NodeRef statements = node->body.front();
      editPieces(statements, [&](StatementPiece &piece) {
        piece.rows.pop_back();
        piece.loopNames[*node->sourceLevel] = node->name;
      });
      statements.edit().isLeaf = false;
      statements.edit().continuesPrevious = node->continuesPrevious;
      node = statements;
    }
    if (node->continuesPrevious && !node->isLoop() && !result.empty() &&
        !result.back()->isLoop()) {
      TreeNode &previous = result.back().edit();
      llvm::append_range(previous.graph.pieces, node->graph.pieces);
      previous.hasEdges = previous.isLeaf = false;
      continue;
    }
    result.push_back(std::move(node));
  }
  nodes = std::move(result);
}

static void appendLoopNames(ArrayRef<NodeRef> nodes, Strings &names) {
  for (const NodeRef &node : nodes) {
    if (node->isLoop() && !llvm::is_contained(names, node->name))
      names.push_back(node->name);
    appendLoopNames(node->body, names);
  }
}

Strings poly::collectLoopNames(const ScheduleState &state) {
  NodeList nodes = state.nodes;
  expandSourceLoops(nodes, [](const DependenceGraph &graph) {
    return !graph.pieces.front().isCopy();
  });
  Strings names;
  appendLoopNames(nodes, names);
  return names;
}

namespace {

struct LoopRewriter {
  bool isSelected(const NodeRef &node) const {
    return statements.empty() || containsStatement(node, statements);
  }

  bool isMatch(const NodeRef &node) const {
    return node->isLoop() && llvm::is_contained(names, node->name);
  }

  bool hasSourceLoop(const DependenceGraph &graph) const {
    return llvm::any_of(graph.pieces, [&](const StatementPiece &piece) {
      return llvm::any_of(piece.loopNames, [&](StringRef name) {
        return llvm::is_contained(names, name);
      });
    });
  }

  /// Rewrites the loops under `nodes`, which are `depth` loops deep.
  void visit(NodeList &nodes, unsigned depth) {
    NodeList result;
    for (const NodeRef &original : nodes) {
      if (!isSelected(original)) {
        result.push_back(original);
        continue;
      }
      NodeList expanded = {original};
      if (!isMatch(original) ? !original->isLoop() : names.size() > 1)
        expandSourceLoops(expanded, [&](const DependenceGraph &graph) {
          return hasSourceLoop(graph);
        });
      for (NodeRef &node : expanded) {
        if (isMatch(node) && isSelected(node)) {
          ++matchCount;
          result.append_range(rewrite(node, depth));
          continue;
        }
        if (node->isLoop())
          visit(node.edit().body, depth + 1);
        result.push_back(node);
      }
    }
    nodes = std::move(result);
  }

  ArrayRef<std::string> names;
  Strings statements;
  function_ref<NodeList(NodeRef, unsigned)> rewrite;
  unsigned matchCount = 0;
};

} // namespace

void poly::rewriteLoops(ScheduleState &state, const ScheduleStep &step,
                        ArrayRef<std::string> names,
                        function_ref<NodeList(NodeRef, unsigned)> rewrite) {
  LoopRewriter rewriter{names, step.getStrings("statements"), rewrite};
  rewriter.visit(state.nodes, 0);
  if (rewriter.matchCount == 0)
    throw LegalityError{
        std::format("there is no loop '{}'{}; the loops are {}", names.front(),
                    rewriter.statements.empty()
                        ? ""
                        : " around " + llvm::join(rewriter.statements, ", "),
                    llvm::join(collectLoopNames(state), ", "))};
  foldSourceLoops(state.nodes);
}

/// Whether the loop at `level` around `leaf` is not as raising makes one: it is
/// a loop of tiles, or has moved outside another.
static bool isEdited(const LeafWithLoops &leaf, unsigned level) {
  if (leaf.run->statement->op.getReindexed())
    return false;
  SmallVector<isl::aff> rows = getRows(leaf.run->time);
  std::optional<unsigned> dim = getInnermostDim(rows[level]);
  return hasFloor(rows[level]) ||
         llvm::any_of(
             ArrayRef(rows).drop_front(level + 1), [&](const isl::aff &inner) {
               return getInnermostDim(inner) && getInnermostDim(inner) < dim;
             });
}

/// `nodes` as a tree. `leaves` are theirs and those after them, and the former
/// are dropped.
static NodeList importNodes(ArrayRef<ScheduleNode> nodes, unsigned depth,
                            ArrayRef<LeafWithLoops> &leaves,
                            llvm::StringMap<unsigned> &leafCounts) {
  NodeList result;
  for (const ScheduleNode &node : nodes) {
    TreeNode imported{.continuesPrevious = !result.empty()};
    if (node.isLeaf()) {
      const LeafWithLoops &leaf = leaves.consume_front();
      if (isEmpty(leaf.run->domain))
        continue;
      const Statement *statement = leaf.run->statement;
      unsigned count = ++leafCounts[statement->name];
      imported.isLeaf = true;
      imported.graph.pieces.push_back(
          {count == 1 ? statement->name
                      : std::format("{}_{}", statement->name, count),
           statement, leaf.run->domain, &leaf, getRows(leaf.run->time),
           llvm::map_to_vector(leaf.loops, [](const ScheduleNode *loop) {
             return loop->name;
           })});
    } else {
      imported.body = importNodes(node.children, depth + 1, leaves, leafCounts);
      if (imported.body.empty())
        continue;
      imported.name = node.name;
      imported.kind = node.kind;
      imported.extent = node.extent;
      imported.remainder = node.remainder;
      imported.threshold = node.threshold;
      if (!node.isStated && node.kind == LoopKind::Serial &&
          llvm::none_of(collectPieces(imported.body),
                        [&](const StatementPiece &piece) {
                          return isEdited(*piece.origin, depth);
                        }))
        imported.sourceLevel = depth;
    }
    result.push_back(std::move(imported));
  }
  return result;
}

ScheduleState::ScheduleState(RegionModel &model) : model(&model) {
  ArrayRef<LeafWithLoops> leaves = model.leaves;
  llvm::StringMap<unsigned> leafCounts;
  nodes = importNodes(model.scop->schedule, 0, leaves, leafCounts);
  foldSourceLoops(nodes);
}
