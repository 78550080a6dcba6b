//===- ValueNumbering.cpp - Work shared after unroll-and-jam --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Estimates the loads and ops after unroll-and-jam by value numbering, without
// changing the IR. It ignores parameters, and writes that change a value.
//
//===----------------------------------------------------------------------===//

#include "ValueNumbering.h"

#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {

using Key = SmallVector<int64_t, 16>;

struct Number {
  int64_t id;
  bool moves;
};

/// One subscript of an access: its coefficients, and then its constant.
using Subscript = SmallVector<int64_t, 8>;

class Numbering {
public:
  Numbering(const Subproblem &graph, unsigned loop);
  void addCopy(int64_t iteration);

  Work work;

private:
  void addInstance(const StatementPiece &piece, ArrayRef<int64_t> offsets);
  Number assignNumber(const Key &key, bool moves, double &counter);

  const Subproblem &graph;
  unsigned loop;
  DenseMap<const Access *, SmallVector<Subscript>> subscripts;
  std::map<Key, Number> numbers;
  int64_t count = 0;
};

} // namespace

static int64_t getIdentity(const void *pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

Numbering::Numbering(const Subproblem &graph, unsigned loop)
    : graph(graph), loop(loop) {
  for (const StatementPiece &piece : graph.pieces) {
    for (const Access &access : piece.statement->accesses) {
      auto &list = subscripts[&access];
      for (const isl::aff &row : getSubscripts(access)) {
        Subscript &subscript = list.emplace_back();
        for (unsigned dim : llvm::seq(getDimCount(piece.domain)))
          subscript.push_back(hasFloor(row) && involves(row, dim)
                                  ? farStride
                                  : getCoefficient(row, isl::dim::in, dim));
        subscript.push_back(getConstant(row));
      }
    }
  }
}

Number Numbering::assignNumber(const Key &key, bool moves, double &counter) {
  auto [known, isNew] = numbers.try_emplace(key, Number{++count, moves});
  counter += isNew && moves;
  return known->second;
}

void Numbering::addInstance(const StatementPiece &piece,
                            ArrayRef<int64_t> offsets) {
  unsigned moving = piece.getUnscheduledDims()[loop];
  Block *body = piece.statement->op.getBody();
  DenseMap<Value, Number> values;
  for (BlockArgument counter : body->getArguments())
    values[counter] = {++count, counter.getArgNumber() == moving};
  auto lookUpValue = [&](Value value) {
    return values.lookup_or(
        value, Number{getIdentity(value.getAsOpaquePointer()), false});
  };
  const Access *access = piece.statement->accesses.data();
  for (Operation &op : *body) {
    bool isAccess = isa<AccessOpInterface>(op), moves = false;
    Key key = {getIdentity(isAccess ? access->array
                                    : op.getName().getAsOpaquePointer())};
    for (Value operand :
         isAccess ? ValueRange(access->op.getIndirect()) : op.getOperands()) {
      key.push_back(lookUpValue(operand).id);
      moves |= lookUpValue(operand).moves;
    }
    if (!isAccess) {
      key.push_back(getIdentity(op.getAttrDictionary().getAsOpaquePointer()));
      Number number = assignNumber(key, moves, work.ops);
      for (Value result : op.getResults())
        values[result] = number;
      continue;
    }
    for (const Subscript &subscript : subscripts[access]) {
      for (unsigned dim : piece.getUnscheduledDims())
        key.push_back(subscript[dim]);
      key.push_back(std::inner_product(offsets.begin(), offsets.end(),
                                       subscript.begin(), subscript.back()));
      moves |= subscript[moving] != 0;
    }
    if (access->isWrite())
      numbers[key] = lookUpValue(access->op.getValue());
    else
      values[access->op.getValue()] = assignNumber(key, moves, work.loads);
    ++access;
  }
}

void Numbering::addCopy(int64_t iteration) {
  for (const StatementPiece &piece : graph.pieces) {
    SmallVector<int64_t> offsets(getDimCount(piece.domain), 0);
    offsets[piece.getUnscheduledDims()[loop]] = iteration;
    for (int64_t instance : llvm::seq(piece.getFullUnrollFactor())) {
      for (unsigned dim : llvm::reverse(piece.getFullyUnrolledDims())) {
        offsets[dim] = instance % piece.getExtent(dim).size;
        instance /= piece.getExtent(dim).size;
      }
      addInstance(piece, offsets);
    }
  }
}

Work poly::countDistinctWork(const Subproblem &graph, unsigned loop,
                             int64_t copies) {
  Numbering numbering(graph, loop);
  for (int64_t iteration : llvm::seq(copies))
    numbering.addCopy(iteration);
  return numbering.work;
}
