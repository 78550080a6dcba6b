//===- SelectWrites.cpp - Conditional writes as selects -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Dialect/Poly/Analysis/Extrema.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_SELECTWRITESPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Whether `write` may happen even where its condition is false: it would stay
/// within its array, and touch no memory that the program leaves alone.
static bool mayAlwaysWrite(const ScopEditor &editor, const Access &write) {
  if (write.array->isLocal() &&
      llvm::any_of(write.statement->reads(), isAccumulator))
    return true;
  isl::set rest = write.relation.range().intersect_params(editor.scop.context);
  for (const Touch &other : editor.dataflow.writesOf(*write.array))
    if (other.isCertain)
      rest = rest.subtract(other.relation.range());
  return isEmpty(rest);
}

/// Whether the region surely touches the array of `read`, at subscripts that
/// are no lower than those of `read`, or else in a static size that holds them.
static bool isWithinArray(const ScopEditor &editor, const Access &read) {
  const Array &array = *read.array;
  isl::set rest = read.relation.range().intersect_params(editor.scop.context);
  isl::space space = rest.get_space();
  // The last row of a view of flat memory may be incomplete.
  bool isView = array.memref.getDefiningOp<memref::ReinterpretCastOp>();
  // { Element[] -> Element[] }: from one that is valid to others.
  isl::map valid = isl::map::universe(space.map_from_set());
  for (unsigned dim : llvm::seq(array.rank)) {
    isl::aff subscript = variable(space, dim);
    int64_t size = array.memref.getType().getDimSize(dim);
    valid = valid.intersect_range(subscript.ge_set(constant(space, 0)));
    valid =
        ShapedType::isStatic(size) && !isView
            ? valid.intersect_range(subscript.lt_set(constant(space, size)))
            : valid.intersect(
                  whereLess(subscript, subscript.add_constant(1)).reverse());
  }
  for (const Access *other : editor.dataflow.accessesOf(array))
    if (other->isExact())
      rest = rest.subtract(other->relation.range().apply(valid));
  return isEmpty(rest);
}

/// The reads of `statement` that need no condition. What they then give may be
/// undefined, so it must not reach a divisor.
static SmallVector<const Access *> findSafeReads(const ScopEditor &editor,
                                                 const Statement &statement) {
  SmallVector<const Access *> reads;
  if (llvm::all_of(statement.op.getBody()->getOperations(), [](Operation &op) {
        return isa<AccessOpInterface>(op) || !mayTrap(&op);
      }))
    for (const Access &read : statement.reads())
      if (read.op.getPredicate() && !read.isIndirect() &&
          !read.array->isLocal() && isWithinArray(editor, read))
        reads.push_back(&read);
  return reads;
}

/// The minimum or maximum of two integers that `value` selects, or null.
static Value buildExtremum(Value value) {
  auto select = value.getDefiningOp<arith::SelectOp>();
  StringRef name =
      select && isa<StmtOp>(select->getParentOp()) ? extremumFor(select) : "";
  if (name.empty())
    return nullptr;
  OpBuilder builder(select);
  return builder
      .create(select.getLoc(), builder.getStringAttr(name),
              select.getCondition().getDefiningOp()->getOperands(),
              select.getType())
      ->getResult(0);
}

static void selectWrites(ScopEditor &editor, int64_t &selects,
                         int64_t &extrema) {
  for (const LeafWithLoops &place : editor.dataflow.runs()) {
    const Statement &statement = *place.run->statement;
    const Access &write = statement.write();
    if (write.op.getPredicate() && !write.isIndirect() &&
        mayAlwaysWrite(editor, write)) {
      editor.commit([&] { editor.selectInsteadOfPredicate(statement); });
      ++selects;
    }
    if (SmallVector<const Access *> reads = findSafeReads(editor, statement);
        !reads.empty())
      editor.commit([&] { editor.dropPredicates(statement, reads); });
    if (Value extremum = buildExtremum(statement.write().op.getValue())) {
      editor.commit([&] { editor.setWrittenValue(statement, extremum); });
      ++extrema;
    }
  }
}

namespace {
struct SelectWrites : poly::impl::SelectWritesPassBase<SelectWrites> {
  using Base::Base;

  void runOnOperation() override {
    bool changed = false;
    getOperation()->walk([&](ScopOp op) {
      // Most regions have neither, and need not be read.
      auto isChoice = [](Operation *inner) {
        auto access = dyn_cast<AccessOpInterface>(inner);
        return isa<arith::CmpIOp>(inner) || (access && access.getPredicate())
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      };
      if (!op.getModel().walk(isChoice).wasInterrupted())
        return;
      int64_t selects = 0;
      int64_t extrema = 0;
      changed |= editRegion(
          op, {"write selection", maxOperations, report},
          [&](ScopEditor &editor) { selectWrites(editor, selects, extrema); },
          [&]() -> SmallVector<Counter> {
            return {{"selects", selects}, {"extrema", extrema}};
          });
    });
    if (!changed)
      markAllAnalysesPreserved();
  }
};
} // namespace
