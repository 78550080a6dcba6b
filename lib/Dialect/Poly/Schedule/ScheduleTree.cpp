//===- ScheduleTree.cpp - Find and edit nodes of a schedule ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static void visitStatementNodes(ArrayRef<NodeRef> nodes,
                                SmallVector<const TreeNode *> &loops,
                                NodeVisitor visit) {
  for (const NodeRef &node : nodes) {
    if (!node->isLoop()) {
      visit(*node, loops);
      continue;
    }
    loops.push_back(&*node);
    visitStatementNodes(node->body, loops, visit);
    loops.pop_back();
  }
}

void poly::forEachStatementNode(ArrayRef<NodeRef> nodes, NodeVisitor visit) {
  SmallVector<const TreeNode *> loops;
  visitStatementNodes(nodes, loops, visit);
}

std::vector<StatementPiece> poly::collectPieces(ArrayRef<NodeRef> nodes) {
  std::vector<StatementPiece> pieces;
  forEachStatementNode(nodes, [&](const TreeNode &node, auto) {
    llvm::append_range(pieces, node.graph.pieces);
  });
  return pieces;
}

void poly::editPieces(NodeRef &node,
                      function_ref<void(StatementPiece &)> edit) {
  TreeNode &edited = node.edit();
  edited.hasEdges = edited.carriesNothing = false;
  edited.graph.edges.clear();
  for (StatementPiece &piece : edited.graph.pieces) {
    edit(piece);
    piece.invalidateCache();
  }
  for (NodeRef &child : edited.body)
    editPieces(child, edit);
}

bool poly::isDerivedFrom(const StatementPiece &piece, StringRef name) {
  StringRef rest = piece.name;
  return rest.consume_front(name) && (rest.empty() || rest.starts_with("."));
}

static bool containsPiece(const NodeRef &node,
                          function_ref<bool(const StatementPiece &)> test) {
  return llvm::any_of(node->graph.pieces, test) ||
         llvm::any_of(node->body, [&](const NodeRef &child) {
           return containsPiece(child, test);
         });
}

bool poly::containsStatement(const NodeRef &node, ArrayRef<std::string> names) {
  return containsPiece(node, [&](const StatementPiece &piece) {
    return llvm::any_of(
        names, [&](StringRef name) { return isDerivedFrom(piece, name); });
  });
}

NodePosition poly::findStatementNode(ScheduleState &state, StringRef name) {
  NodePosition position{&state.nodes, 0, {}};
  while (true) {
    auto found = llvm::find_if(*position.siblings, [&](const NodeRef &node) {
      return containsPiece(node, [&](const StatementPiece &piece) {
        return piece.name == name;
      });
    });
    if (found == position.siblings->end())
      throw LegalityError{std::format(
          "there is no statement '{}'; the statements are {}", name.str(),
          llvm::join(llvm::map_range(collectPieces(state.nodes),
                                     [](const StatementPiece &piece) {
                                       return piece.name;
                                     }),
                     ", "))};
    position.index = found - position.siblings->begin();
    if (!(*found)->isLoop())
      return position;
    position.outerLoops.push_back((*found)->name);
    position.isInLanes |= (*found)->isUnrolledOrVectorized();
    position.siblings = &found->edit().body;
  }
}

SmallVector<unsigned> poly::findPieces(const DependenceGraph &graph,
                                       ArrayRef<std::string> names) {
  SmallVector<unsigned> indices;
  for (const std::string &name : names) {
    auto found = std::ranges::find(graph.pieces, name, &StatementPiece::name);
    if (found == graph.pieces.end())
      throw LegalityError{
          std::format("the statements {} and {} are not in the same loops",
                      names.front(), name)};
    if (llvm::is_contained(indices, found - graph.pieces.begin()))
      throw LegalityError{
          std::format("the statement {} is listed twice", name)};
    indices.push_back(found - graph.pieces.begin());
  }
  return indices;
}

NodeRef poly::createStatementNode(DependenceGraph graph) {
  return TreeNode{.graph = std::move(graph), .hasEdges = true};
}

/// The pairs of `relation` that `source` and `sink` run in one iteration of
/// their loops.
static isl::map restrictToPieces(isl::map relation,
                                 const Dependence &dependence,
                                 const StatementPiece &source,
                                 const StatementPiece &sink) {
  if (source.domain.get() != dependence.source->domain.get())
    relation = relation.intersect_domain(source.domain);
  if (sink.domain.get() != dependence.sink->domain.get())
    relation = relation.intersect_range(sink.domain);
  if (!source.rows.empty())
    relation = relation.intersect(
        whereEqual(source.getPrefixSchedule(), sink.getPrefixSchedule()));
  return relation;
}

static DependenceGraph connectPieces(const RegionModel &model,
                                     std::vector<StatementPiece> pieces) {
  DependenceGraph graph{std::move(pieces), {}};
  llvm::StringMap<SmallVector<unsigned>> indices;
  for (auto [index, piece] : llvm::enumerate(graph.pieces))
    indices[piece.statement->name].push_back(index);
  for (const Dependence &dependence : model.dependences) {
    SmallVector<unsigned> sources = indices.lookup(dependence.source->name);
    SmallVector<unsigned> sinks = indices.lookup(dependence.sink->name);
    if (sources.empty() != sinks.empty())
      graph.shared.insert(dependence.array);
    for (unsigned source : sources) {
      for (unsigned sink : sinks) {
        isl::map relation =
            restrictToPieces(dependence.relation, dependence,
                             graph.pieces[source], graph.pieces[sink]);
        if (relation.get() == dependence.relation.get() || !isEmpty(relation))
          graph.edges.push_back(
              {source, sink, relation, dependence.array, dependence.commutes});
      }
    }
  }
  return graph;
}

DependenceGraph poly::getGraph(const ScheduleState &state,
                               const TreeNode &node) {
  return node.hasEdges ? node.graph
                       : connectPieces(*state.model, node.graph.pieces);
}

DependenceGraph poly::collectGraph(const ScheduleState &state,
                                   ArrayRef<NodeRef> nodes, unsigned depth) {
  std::vector<StatementPiece> pieces = collectPieces(nodes);
  for (StatementPiece &piece : pieces) {
    piece.rows.truncate(depth);
    piece.invalidateCache();
  }
  return connectPieces(*state.model, std::move(pieces));
}
