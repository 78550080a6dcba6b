//===- SplitDomain.cpp - Index-set splitting ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cuts statements into pieces that later steps can schedule apart. `statements`
// and `domains` are parallel lists. The pieces of S0 are named S0.0, S0.1 and
// so on, and what `domains` leaves of it is a last piece. With S0 and "j < i":
//
//   for i: for j: S0  ->  for i: for j: { if j < i: S0.0; if j >= i: S0.1 }
//
// The order does not change, so it is always legal. Conditions on parameters
// alone give a loop versions for different sizes.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"
#include "polymlir/Dialect/Poly/Schedule/Expressions.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Checks that `subsets` are disjoint parts of `piece`, and adds the rest of
/// it.
static void completePartition(const StatementPiece &piece,
                              SmallVector<isl::set> &subsets) {
  isl::set covered = isl::set::empty(piece.domain.get_space());
  for (isl::set &subset : subsets) {
    subset = subset.intersect(piece.domain);
    if (isEmpty(subset))
      throw LegalityError{
          std::format("a domain has no instance of {}", piece.name)};
    if (!holds(subset.is_disjoint(covered)))
      throw LegalityError{std::format("two domains of {} overlap", piece.name)};
    covered = covered.unite(subset).coalesce();
  }
  if (!holds(piece.domain.is_subset(covered)))
    subsets.push_back(piece.domain.subtract(covered));
}

void poly::applySplitDomain(ScheduleState &state, const ScheduleStep &step) {
  Strings names = step.getStrings("statements"),
          domains = step.getStrings("domains");
  if (names.empty() || names.size() != domains.size())
    throw LegalityError{
        "the arguments 'statements' and 'domains' must be lists of one length"};
  NodePosition position =
      findStatements(state,
                     {step.primitive, {{"statements", Strings{names.front()}}}})
          .first;
  DependenceGraph graph = getGraph(state, *position.get());
  std::vector<SmallVector<isl::set>> subsets(graph.pieces.size());
  for (auto [name, text] : llvm::zip_equal(names, domains)) {
    unsigned index = findPieces(graph, name).front();
    const StatementPiece &piece = graph.pieces[index];
    if (piece.isCopy())
      throw LegalityError{
          std::format("{} packs an operand, and cannot be split", name)};
    subsets[index].push_back(
        parseCondition(text, piece.domain.get_space(),
                       state.model->getIteratorNames(*piece.statement)));
  }

  Strings pieceNames;
  for (auto [piece, parts] : llvm::zip_equal(graph.pieces, subsets)) {
    if (parts.empty()) {
      parts.push_back(piece.domain);
      pieceNames.push_back(piece.name);
      continue;
    }
    completePartition(piece, parts);
    for (size_t index : llvm::seq(parts.size()))
      pieceNames.push_back(std::format("{}.{}", piece.name, index));
    if (parts.size() > 1 &&
        holds(parts[0].params().is_disjoint(parts[1].params())))
      addRemark(state, piece, "Versioned", "versioned by run-time sizes");
    else
      addRemark(state, piece, "DomainSplit", "split the iteration domain");
  }
  graph = graph.split([&](unsigned index) { return subsets[index]; });
  for (auto [piece, name] : llvm::zip_equal(graph.pieces, pieceNames))
    piece.name = name;
  replaceStatements(position, {createStatementNode(std::move(graph))});
}
