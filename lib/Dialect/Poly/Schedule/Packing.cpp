//===- Packing.cpp - Copy operands into a better layout -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Operand packing: copies an operand that is reused, or an expression of such
// operands, into a buffer in the order in which a register tile reads it.
//
//   for i, jt, k, l:                for k, jt, l:
//     C[i][8*jt + l] +=        =>     P[jt][k][l] = B[k][8*jt + l]
//       A[i][k] * B[k][8*jt + l]    for i, jt, k, l:
//                                     C[i][8*jt + l] += A[i][k] * P[jt][k][l]
//
// A copy is an ordinary statement, and its target an ordinary local with one
// element for each of its instances. Code generation contracts that to one
// iteration of the loops around it.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/Packing.h"

#include "polymlir/Dialect/Poly/Schedule/Footprint.h"
#include "polymlir/Dialect/Poly/Schedule/StatementCloning.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

bool poly::isReadOnly(const DependenceGraph &graph, const StatementPiece &piece,
                      const Access &read) {
  return llvm::all_of(graph.pieces, [&](const StatementPiece &writer) {
    const Access &write = writer.statement->write();
    if (write.array != read.array)
      return true;
    isl::map conflicts =
        read.relation.intersect_domain(piece.domain)
            .apply_range(
                write.relation.intersect_domain(writer.domain).reverse());
    return holds(conflicts.is_disjoint(
        whereEqual(piece.getPrefixSchedule(), writer.getPrefixSchedule())));
  });
}

SmallVector<const Array *> poly::findSourceArrays(const Statement &statement,
                                                  Value value) {
  llvm::SmallSetVector<Operation *, 16> tree;
  tree.insert(value.getDefiningOp());
  for (unsigned next = 0; next < tree.size(); ++next)
    for (Value operand : tree[next]->getOperands())
      if (operand.getDefiningOp() &&
          operand.getParentBlock() == statement.op.getBody())
        tree.insert(operand.getDefiningOp());
  llvm::SmallSetVector<const Array *, 4> arrays;
  for (const Access &read : statement.reads())
    if (tree.contains(read.op))
      arrays.insert(read.array);
  return llvm::to_vector(arrays);
}

SmallVector<Value> poly::findPackableTrees(const DependenceGraph &graph,
                                           const StatementPiece &piece,
                                           const Packing &packing) {
  // Each unscheduled iterator needs a subscript, or two instances would share
  // an element.
  for (unsigned dim : llvm::seq(getDimCount(piece.domain)))
    if (dim != packing.tiled && !llvm::is_contained(packing.reused, dim) &&
        !llvm::is_contained(packing.swept, dim) &&
        piece.isUnscheduled(piece.getIterator(dim)))
      return {};
  const Statement &statement = *piece.statement;
  Block *body = statement.op.getBody();
  llvm::SmallPtrSet<Operation *, 16> movable;
  for (const Access &read : statement.reads())
    if (read.isExact() &&
        llvm::none_of(packing.reused,
                      [&](unsigned dim) {
                        return dependsOn(statement, read.op.getValue(), dim);
                      }) &&
        isReadOnly(graph, piece, read))
      movable.insert(read.op);
  for (Operation &op : *body)
    if (!isa<AccessOpInterface>(op) && op.getNumResults() == 1 &&
        llvm::all_of(op.getOperands(), [&](Value operand) {
          return operand.getParentBlock() != body ||
                 movable.contains(operand.getDefiningOp());
        }))
      movable.insert(&op);

  SmallVector<Value> trees;
  for (Operation &op : *body) {
    if (!movable.contains(&op) ||
        llvm::all_of(op.getUsers(),
                     [&](Operation *user) { return movable.contains(user); }))
      continue;
    Value root = op.getResult(0);
    if (!root.getType().isIntOrIndexOrFloat() ||
        !dependsOn(statement, root, packing.tiled) ||
        (packing.array &&
         !llvm::is_contained(findSourceArrays(statement, root), packing.array)))
      continue;
    // With no reuse, the only gain is vectorised arithmetic: skip plain reads.
    if (packing.reused.empty()) {
      if (!isa<ReadOp>(op))
        trees.push_back(root);
      continue;
    }
    if (llvm::none_of(packing.swept, [&](unsigned dim) {
          return dependsOn(statement, root, dim);
        }))
      continue;
    if (packing.copiesContiguous ||
        llvm::none_of(statement.reads(), [&](const Access &read) {
          return read.op == &op &&
                 std::abs(getStride(read, packing.swept.back())) <= 1;
        }))
      trees.push_back(root);
  }
  return trees;
}

namespace {
/// The iteration space of a copy: the outer schedule dimensions, the iterators
/// that are neither reused nor tiled, and the tile index and offset of the
/// tiled one.
struct CopySpace {
  CopySpace(const StatementPiece &piece, const Packing &packing,
            bool isRowWise);

  /// { Stmt[] -> [copy] } and { [copy] -> Stmt[] }
  isl::multi_aff fromPart, toPart;
  /// { [copy] -> [subscripts of the local] }
  isl::multi_aff layout;
};
} // namespace

CopySpace::CopySpace(const StatementPiece &piece, const Packing &packing,
                     bool isRowWise) {
  isl::space space = piece.domain.get_space();
  unsigned depth = piece.rows.size();
  isl::aff tiled = piece.getIterator(packing.tiled)
                       .sub(packing.origin.pullback(piece.getPrefixSchedule()));
  SmallVector<isl::aff> rows = piece.rows;
  SmallVector<int> positions(getDimCount(piece.domain), -1);
  auto append = [&](const isl::aff &row) {
    rows.push_back(row);
    return unsigned(rows.size() - 1);
  };
  for (unsigned dim : llvm::seq<unsigned>(positions.size()))
    if (dim != packing.tiled && !llvm::is_contained(packing.reused, dim) &&
        !llvm::is_contained(packing.swept, dim))
      positions[dim] = append(piece.getIterator(dim));
  // The copy's loops follow the order in which its source is laid out.
  unsigned tile = 0, lane = 0;
  if (!isRowWise) {
    tile = append(floorDiv(tiled, packing.tileSize));
    lane = append(buildTileOffsets({tiled}, packing.tileSize).front());
  }
  for (unsigned dim : packing.swept)
    positions[dim] = append(piece.getIterator(dim));
  if (isRowWise) {
    tile = append(floorDiv(tiled, packing.tileSize));
    lane = append(buildTileOffsets({tiled}, packing.tileSize).front());
  }
  fromPart = buildTuple(space, rows);

  isl::space copy = fromPart.get_space().range();
  auto at = [&](unsigned position) { return variable(copy, position); };
  SmallVector<isl::aff> subscripts = llvm::map_to_vector(llvm::seq(depth), at);
  SmallVector<isl::aff> counters =
      llvm::map_to_vector(positions, [&](int position) {
        return position < 0 ? constant(copy, 0) : at(position);
      });
  counters[packing.tiled] =
      packing.origin.pullback(buildTuple(copy, subscripts))
          .add(at(tile).scale(packing.tileSize))
          .add(at(lane));
  toPart = withRangeName(buildTuple(copy, counters), piece.statement->name);

  subscripts.push_back(at(tile));
  if (!packing.lanesInnermost)
    subscripts.push_back(at(lane));
  for (unsigned dim : packing.swept)
    subscripts.push_back(at(positions[dim]));
  if (packing.lanesInnermost)
    subscripts.push_back(at(lane));
  layout = buildTuple(copy, subscripts);
}

std::vector<StatementPiece> poly::packTrees(Scop &scop, StatementPiece &piece,
                                            ArrayRef<Value> trees,
                                            const Packing &packing) {
  const Statement &statement = *piece.statement;
  std::vector<StatementPiece> copies;
  SmallVector<isl::multi_aff> elements;
  for (Value tree : trees) {
    bool isRowWise = llvm::any_of(statement.reads(), [&](const Access &read) {
      return std::abs(getStride(read, packing.tiled)) == 1 &&
             llvm::none_of(packing.reused,
                           [&](unsigned dim) { return getStride(read, dim); });
    });
    Packing layout = packing;
    layout.lanesInnermost |= isRowWise;
    CopySpace space(piece, layout, isRowWise);

    std::string local = scop.freshName("P"), name = scop.freshName("C");
    OpBuilder builder(statement.op);
    scop.loadLocal(LocalOp::create(builder, tree.getLoc(), local,
                                   getDimCount(space.layout), tree.getType(),
                                   nullptr));
    elements.push_back(
        withRangeName(space.layout.pullback(space.fromPart), local));
    isl::set domain =
        withoutFloors(
            piece.domain.apply(withRangeName(space.fromPart, name).as_map()))
            .detect_equalities()
            .coalesce();
    const Statement *copy =
        derive(scop, statement, domain, from(space.toPart, name),
               [&](StmtOp clone, const IRMapping &values) {
                 makeCopy(clone, getDimCount(domain), values.lookup(tree),
                          from(withRangeName(space.layout, local), name));
               });
    copies.push_back(createCopyPiece(copy, piece.rows.size(), piece.name));
  }

  piece.statement =
      cloneForPiece(scop, piece, [&](StmtOp, const IRMapping &values) {
        for (auto [tree, element] : llvm::zip_equal(trees, elements)) {
          Value replaced = values.lookup(tree);
          OpBuilder builder(replaced.getDefiningOp());
          replaced.replaceAllUsesWith(ReadOp::create(
              builder, tree.getLoc(), tree.getType(), toText(element)));
        }
      });
  return copies;
}
