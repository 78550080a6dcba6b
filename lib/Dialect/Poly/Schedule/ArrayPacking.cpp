//===- ArrayPacking.cpp - Work on a copy of part of an array --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Also known as data copying or a cache read and write:
//
//   for t:                        for t:
//     for i: A[i][t] += ...  ->     for i: P[i] = A[i][t]
//                                   for i: P[i] += ...
//                                   for i: A[i][t] = P[i]
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/Packing.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"
#include "polymlir/Dialect/Poly/Schedule/StatementCloning.h"

#include "mlir/IR/IRMapping.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static void verifyPackable(ArrayRef<StatementPiece> pieces,
                           const Array &array) {
  bool isAccessed = false;
  for (const StatementPiece &piece : pieces) {
    for (const Access &access : piece.statement->accesses) {
      isAccessed |= access.array == &array;
      if (access.array == &array && !access.isExact())
        throw LegalityError{
            std::format("{} accesses {} at elements that depend on data",
                        piece.name, describeArray(array))};
    }
  }
  if (!isAccessed)
    throw LegalityError{
        std::format("these loops do not access {}", describeArray(array))};
}

void poly::packArray(Scop &scop, NodeList &nodes, unsigned depth,
                     const Array &array, unsigned contiguous, int64_t shift) {
  std::vector<StatementPiece> pieces = collectPieces(nodes);
  verifyPackable(pieces, array);

  // 1. The copy has an element for each point of { [loops, subscripts] }.
  unsigned rank = depth + array.rank;
  isl::space space = scop.parameterSpace.add_unnamed_tuple(rank);
  SmallVector<isl::aff> iterators = buildVariables(space);
  isl::multi_aff inArray = withRangeName(
      buildTuple(space, ArrayRef(iterators).drop_front(depth)), array.name);
  std::rotate(iterators.begin() + depth + contiguous,
              iterators.begin() + depth + contiguous + 1, iterators.end());
  iterators.back() = iterators.back().add_constant(shift);
  std::string local = scop.freshName("P");
  isl::multi_aff inLocal = withRangeName(buildTuple(space, iterators), local);
  const StatementPiece &first =
      *std::ranges::min_element(pieces, {}, &StatementPiece::isCopy);
  OpBuilder builder(*scop.op.getModel().getOps<StmtOp>().begin());
  scop.loadLocal(LocalOp::create(builder, first.statement->op.getLoc(), local,
                                 rank, array.elementType, nullptr));

  // 2. Redirect the accesses, and collect the points that they read and write.
  isl::set read = isl::set::empty(space), written = read;
  auto isMoved = [&](const Access &access) { return access.array == &array; };
  auto redirect = [&](StatementPiece &piece) {
    const Statement &statement = *piece.statement;
    if (llvm::none_of(statement.accesses, isMoved))
      return;
    piece.statement =
        cloneForPiece(scop, piece, [&](StmtOp, const IRMapping &ops) {
          for (const Access &access :
               llvm::make_filter_range(statement.accesses, isMoved)) {
            // { Stmt[] -> [loops, subscripts] }
            isl::pw_multi_aff point =
                isl::pw_multi_aff(
                    truncateSchedule(piece.getPrefixSchedule(), depth))
                    .flat_range_product(access.function);
            isl::set &accessed = access.isWrite() ? written : read;
            accessed =
                accessed
                    .unite(withoutFloors(piece.domain.apply(point.as_map())))
                    .coalesce();
            cast<AccessOpInterface>(ops.lookup(&*access.op))
                .setElement(toText(isl::pw_multi_aff(inLocal).pullback(point)));
          }
        });
  };
  for (NodeRef &node : nodes)
    editPieces(node, redirect);

  // 3. Copy in what is read, and out what is written.
  auto addCopy = [&](NodeList::iterator position, const isl::set &points,
                     const isl::multi_aff &source,
                     const isl::multi_aff &target) {
    if (isEmpty(points))
      return;
    std::string name = scop.freshName("C");
    isl::set domain = points.set_tuple_id(name);
    isl::multi_aff anyInstance = isl::multi_aff::zero(
        domain.get_space().map_from_domain_and_range(first.domain.get_space()));
    const Statement *copy = derive(
        scop, *first.statement, domain, anyInstance,
        [&](StmtOp stmt, const IRMapping &) {
          builder.setInsertionPointToStart(stmt.getBody());
          makeCopy(stmt, rank,
                   ReadOp::create(builder, stmt.getLoc(), array.elementType,
                                  toText(from(source, name))),
                   from(target, name));
        });
    nodes.insert(
        position,
        createStatementNode({{createCopyPiece(copy, depth, first.name)}, {}}));
  };
  nodes.front().edit().continuesPrevious = false;
  addCopy(nodes.begin(), read, inArray, inLocal);
  addCopy(nodes.end(), written, inLocal, inArray);
}
