//===- Materialize.cpp - Write a schedule into the IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"
#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Schedule/StatementCloning.h"
#include "polymlir/Isl/Spaces.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {

/// Builds the model for a schedule in a clone of the region's model.
class ModelWriter {
public:
  ModelWriter(const Scop &source, ArrayRef<StatementPiece> pieces);

  /// The ops of the result, and its statements by those of `source`.
  OwningOpRef<ScopOp> result;
  DenseMap<const Statement *, const Statement *> statements;
  Scop scop;

private:
  void addStatement(const Statement &statement, const isl::set &domain,
                    const std::string &name);

  IRMapping ops;
};

} // namespace

/// Each statement keeps the instances that run, and each clone gets a name of
/// its own. What other schedules added to the model is dropped.
ModelWriter::ModelWriter(const Scop &source, ArrayRef<StatementPiece> pieces) {
  result = cast<ScopOp>(source.op->clone(ops));
  scop.op = *result;
  scop.scheduleOp =
      cast<ScheduleOp>(ops.lookup(source.scheduleOp.getOperation()));
  DenseMap<const Statement *, isl::set> domains;
  llvm::SmallPtrSet<const Array *, 8> usedArrays;
  for (const StatementPiece &piece : pieces) {
    isl::set &domain = domains[piece.statement];
    domain =
        checked(domain.is_null() ? piece.domain : domain.unite(piece.domain));
    for (const Access &access : piece.statement->accesses)
      usedArrays.insert(access.array);
  }
  llvm::StringSet<> names;
  for (const Statement &statement : source.statements)
    names.insert(statement.name);
  unsigned nextNumber = 0;
  for (const Statement &statement : source.statements) {
    if (!domains.contains(&statement)) {
      ops.lookup(statement.op.getOperation())->erase();
      continue;
    }
    std::string name = statement.name;
    if (source.findStatement(name) != &statement)
      while (source.findArray(name) || !names.insert(name).second)
        name = "S" + std::to_string(nextNumber++);
    addStatement(statement, domains[&statement], name);
  }
  for (const Array &array : source.arrays)
    if (array.isLocal() && !array.result() && !usedArrays.contains(&array))
      ops.lookup(array.op)->erase();
}

void ModelWriter::addStatement(const Statement &statement,
                               const isl::set &domain,
                               const std::string &name) {
  auto op = cast<StmtOp>(ops.lookup(statement.op.getOperation()));
  bool isWhole = holds(statement.domain.is_subset(domain));
  isl::set kept =
      (isWhole ? statement.domain : domain.coalesce()).set_tuple_id(name);
  if (!isWhole || name != statement.name)
    op.setDomain(toText(kept));
  if (name != statement.name)
    for (const Access &access : statement.accesses)
      cast<AccessOpInterface>(ops.lookup(access.op.getOperation()))
          .setElement(toText(withDomainName(access.function, name)));
  statements[&statement] =
      &scop.statements.emplace_back(Statement{op, name, kept, {}});
}

static std::vector<ScheduleNode> exportNodes(ArrayRef<NodeRef> nodes,
                                             const ModelWriter &writer,
                                             bool marksStated) {
  std::vector<ScheduleNode> exported;
  for (const NodeRef &node : nodes) {
    if (node->isLoop()) {
      exported.push_back({node->kind,
                          node->isUnrolledOrVectorized() ? node->extent : 0,
                          exportNodes(node->body, writer, marksStated),
                          {},
                          node->name,
                          marksStated && !node->sourceLevel,
                          node->remainder,
                          node->threshold});
      continue;
    }
    const StatementPiece &piece = node->graph.pieces.front();
    const Statement *statement = writer.statements.at(piece.statement);
    exported.emplace_back().run = {
        statement, piece.domain.set_tuple_id(statement->name),
        from(piece.getPrefixSchedule(), statement->name)};
  }
  return exported;
}

void poly::materializeSchedule(const ScheduleState &state, ScopOp op,
                               bool marksStated) {
  ScheduleState finished = state;
  expandSourceLoops(finished.nodes);
  addSummaryRemarks(finished);
  ModelWriter writer(*state.model->scop, collectPieces(finished.nodes));
  writer.scop.schedule = exportNodes(finished.nodes, writer, marksStated);
  writer.scop.storeSchedule();

  op.getModel().takeBody(writer.result->getModel());
  op.setNotesAttr(state.model->scop->op.getNotesAttr());
  for (const auto &remark : finished.remarks)
    if (std::optional<uint64_t> nest = remark->statement->op.getNest())
      addNote(op, *nest, remark->text + " [" + remark->identifier + "]");
  // Lowering keeps a function's own preference.
  constexpr StringLiteral attributeName = "prefer_vector_width";
  if (auto function = op->getParentOfType<FunctionOpInterface>();
      function && state.preferredVectorBits != 0 &&
      !function->hasAttr(attributeName))
    function->setAttr(
        attributeName,
        StringAttr::get(op.getContext(), Twine(state.preferredVectorBits)));
}
