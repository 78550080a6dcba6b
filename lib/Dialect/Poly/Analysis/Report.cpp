//===- Report.cpp - What is said about each nest --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Report.h"

#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

SmallVector<Operation *> poly::collectNests(ScopOp scop) {
  SmallVector<Operation *> nests;
  scop.getOriginal().walk<WalkOrder::PreOrder>([&](LoopLikeOpInterface loop) {
    nests.push_back(loop);
    return WalkResult::skip();
  });
  return nests;
}

bool poly::isDivisible(ScopOp scop) {
  unsigned loopCount = 0;
  scop.getOriginal().walk([&](LoopLikeOpInterface) { ++loopCount; });
  return loopCount > 1;
}

SmallVector<StringRef> poly::getNotes(ScopOp scop, unsigned nest) {
  SmallVector<StringRef> clauses;
  ArrayAttr notes = scop.getNotesAttr();
  if (!notes || nest >= notes.size())
    return clauses;
  if (auto list = dyn_cast<ArrayAttr>(notes[nest]))
    for (Attribute clause : list)
      if (auto text = dyn_cast<StringAttr>(clause))
        clauses.push_back(text);
  return clauses;
}

static void record(ScopOp scop, std::optional<uint64_t> onlyNest,
                   const std::string &clause) {
  Builder builder(scop.getContext());
  SmallVector<Attribute> notes;
  for (unsigned nest : llvm::seq<unsigned>(collectNests(scop).size())) {
    SmallVector<StringRef> clauses = getNotes(scop, nest);
    if (onlyNest.value_or(nest) == nest && !llvm::is_contained(clauses, clause))
      clauses.push_back(clause);
    notes.push_back(builder.getStrArrayAttr(clauses));
  }
  scop.setNotesAttr(builder.getArrayAttr(notes));
}

void poly::addNote(StmtOp stmt, const Twine &clause) {
  if (stmt.getNest())
    record(stmt->getParentOfType<ScopOp>(), stmt.getNest(), clause.str());
}

void poly::addNote(ScopOp scop, const Twine &clause) {
  record(scop, std::nullopt, clause.str());
}

void poly::addNote(ScopOp scop, uint64_t nest, const Twine &clause) {
  record(scop, nest, clause.str());
}

void poly::declineRegion(ScopOp scop, StringRef step,
                         const AttemptError &error) {
  scop.setDeclined((step + " " + error.message).str());
  scop.setOverQuota(error.isOverQuota);
}

void poly::warnNotOptimized(Operation *loop, const Twine &reason) {
  emitWarning(loop->getLoc(), "loop nest not optimised: " + reason);
}

void poly::emitReport(Operation *op, StringRef name, bool report,
                      bool transformed, const Twine &text,
                      ArrayRef<Counter> counters) {
  std::string message = text.str();
  Location loc = op->getLoc();
  auto function = op->getParentOfType<FunctionOpInterface>();
  auto options = remark::RemarkOpts::name(name)
                     .category("polymlir")
                     .function(function ? function.getName() : "");
  if (auto remark = transformed ? remark::passed(loc, options)
                                : remark::missed(loc, options)) {
    remark << StringRef(message);
    for (const Counter &counter : counters)
      remark << remark::metric(counter.name, counter.value);
    return;
  }
  if (!report)
    return;
  InFlightDiagnostic remark = emitRemark(loc, message);
  for (auto [position, counter] : llvm::enumerate(counters))
    remark << (position ? ", " : ": ") << counter.name << "=" << counter.value;
}
