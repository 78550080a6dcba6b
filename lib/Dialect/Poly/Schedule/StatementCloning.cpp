//===- StatementCloning.cpp - Statements that a schedule adds -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/StatementCloning.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

isl::multi_aff poly::withRangeName(const isl::multi_aff &function,
                                   StringRef name) {
  return checked(function).set_range_tuple(name.str());
}

isl::multi_aff poly::from(const isl::multi_aff &function, StringRef name) {
  return isl::manage(isl_multi_aff_set_tuple_name(function.copy(), isl_dim_in,
                                                  name.str().c_str()));
}

static void eraseUnused(Block &body) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (op.use_empty() && !isa<WriteOp>(op))
      op.erase();
}

const Statement *poly::derive(Scop &scop, const Statement &statement,
                              const isl::set &domain,
                              const isl::multi_aff &instance, Edit edit) {
  OpBuilder builder(scop.scheduleOp);
  IRMapping values;
  auto clone = cast<StmtOp>(builder.clone(*statement.op, values));
  clone.setDomain(toText(domain));
  for (const Access &access : statement.accesses)
    cast<AccessOpInterface>(values.lookup(access.op.getOperation()))
        .setElement(toText(access.function.pullback(instance)));
  edit(clone, values);
  eraseUnused(*clone.getBody());
  FailureOr<const Statement *> loaded =
      scop.loadStatement(clone, /*isClone=*/true);
  if (failed(loaded))
    throw IslFailure();
  return *loaded;
}

const Statement *poly::cloneForPiece(Scop &scop, const StatementPiece &piece,
                                     Edit edit) {
  return derive(scop, *piece.statement, piece.domain,
                isl::multi_aff::identity_on_domain(piece.domain.get_space()),
                edit);
}

void poly::makeCopy(StmtOp clone, unsigned rank, Value value,
                    const isl::multi_aff &element) {
  Block *body = clone.getBody();
  body->back().erase();
  OpBuilder builder = OpBuilder::atBlockEnd(body);
  WriteOp::create(builder, value.getLoc(), value, toText(element));
  eraseUnused(*body);
  body->eraseArguments(0, body->getNumArguments());
  for (unsigned left = rank; left > 0; --left)
    body->addArgument(builder.getIndexType(), value.getLoc());
}

StatementPiece poly::createCopyPiece(const Statement *copy, unsigned depth,
                                     StringRef consumer) {
  StatementPiece piece{
      (consumer + "." + copy->name).str(), copy, copy->domain, nullptr, {}};
  for (unsigned dim : llvm::seq(getDimCount(copy->domain))) {
    piece.loopNames.push_back("d" + std::to_string(dim));
    if (dim < depth)
      piece.rows.push_back(piece.getIterator(dim));
  }
  return piece;
}
