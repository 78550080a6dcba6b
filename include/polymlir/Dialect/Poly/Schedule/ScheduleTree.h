//===- ScheduleTree.h - Find and edit nodes of a schedule -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The functions here throw `LegalityError` for a name that they do not find.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETREE_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETREE_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleState.h"

namespace polymlir::poly {

/// A node, with the loops around it from the outermost.
using NodeVisitor = llvm::function_ref<void(const TreeNode &,
                                            llvm::ArrayRef<const TreeNode *>)>;

/// Visits the nodes of statements under `nodes`, in order.
void forEachStatementNode(llvm::ArrayRef<NodeRef> nodes, NodeVisitor visit);

/// The pieces under `nodes`, in order.
std::vector<StatementPiece> collectPieces(llvm::ArrayRef<NodeRef> nodes);

/// Lets `edit` change the `rows` of each piece under `node`, and discards what
/// is known of their dependences.
void editPieces(NodeRef &node, llvm::function_ref<void(StatementPiece &)> edit);

/// Whether `piece` is named `name`, or was split or packed from such a piece.
bool isDerivedFrom(const StatementPiece &piece, llvm::StringRef name);

/// Whether some piece under `node` is derived from one of `names`.
bool containsStatement(const NodeRef &node, llvm::ArrayRef<std::string> names);

/// Where a node is, in a state that may be edited.
struct NodePosition {
  NodeList *siblings;
  size_t index;
  /// The names of the loops around it.
  Strings outerLoops;
  /// One of them is unrolled or vectorised.
  bool isInLanes = false;

  NodeRef &get() const { return (*siblings)[index]; }
  unsigned depth() const { return outerLoops.size(); }
};

/// The node of statements that has the piece `name`.
NodePosition findStatementNode(ScheduleState &state, llvm::StringRef name);

/// The indices in `graph` of the pieces `names`, none of which may repeat.
llvm::SmallVector<unsigned> findPieces(const DependenceGraph &graph,
                                       llvm::ArrayRef<std::string> names);

/// A node for `graph`, whose edges are up to date.
NodeRef createStatementNode(DependenceGraph graph);

/// The pieces of `node` and the dependences among them.
DependenceGraph getGraph(const ScheduleState &state, const TreeNode &node);

/// The pieces under `nodes` and their dependences within one iteration of the
/// first `depth` loops. Those are all the rows that its pieces have.
DependenceGraph collectGraph(const ScheduleState &state,
                             llvm::ArrayRef<NodeRef> nodes, unsigned depth);

// SourceLoops.cpp

/// Spells out the source loops of each node of statements under `nodes` that
/// `filter` accepts, down to leaves.
void expandSourceLoops(
    NodeList &nodes,
    llvm::function_ref<bool(const DependenceGraph &)> filter = nullptr);

/// Folds the loops under `nodes` that no step has chosen back into nodes of
/// statements.
void foldSourceLoops(NodeList &nodes);

/// The names of all loops, those of the source included.
Strings collectLoopNames(const ScheduleState &state);

/// Replaces each outermost loop that has one of `names` by what `rewrite`
/// returns for it and its depth. If the step has an argument `statements`, only
/// loops around one of those count. Source loops that have one of `names` are
/// spelt out during the call.
void rewriteLoops(ScheduleState &state, const ScheduleStep &step,
                  llvm::ArrayRef<std::string> names,
                  llvm::function_ref<NodeList(NodeRef, unsigned)> rewrite);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETREE_H
