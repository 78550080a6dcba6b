//===- CollapseLoops.cpp - Make one loop of two ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loops over `rows` x `columns` become one over their product, and the arrays
// that they sweep become views with one dimension less. What still needs the
// old counters gets them by division. Repeating this collapses deeper nests.
// If isl does not finish, a saved copy of the model is put back.
//
//===----------------------------------------------------------------------===//

#include "CollapsePlan.h"
#include "Evaluation.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"
#include "polymlir/Isl/Spaces.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_COLLAPSELOOPSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Two counts under this have a product that does not overflow.
constexpr int64_t countLimit = int64_t(1) << 31;

namespace {

class Collapser {
public:
  Collapser(Scop &scop, const CollapsePlan &plan)
      : scop(scop), plan(plan), builder(builderAfterDeclarations(scop.op)) {}

  void run();

private:
  Value number(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }
  Value valueOf(OpFoldResult value);
  Value countOf(const isl::aff &count);
  isl::pw_aff addParameter(Value value);
  void assume(const isl::set &condition, StringRef reason);
  isl::pw_aff lengthOf(const LoopPair &pair);
  void flatten(const Array &array, const Sweep &sweep);
  isl::pw_multi_aff sweepFunction(const Access &access, const LoopPair &pair,
                                  const isl::multi_aff &rowStart);
  isl::pw_multi_aff makeIndirect(const Access &access, const LoopPair &pair,
                                 const isl::multi_aff &rowStart);
  void recoverCounters(Block &body, const LoopPair &pair);
  void rewrite(const Statement &statement, const LoopPair &pair,
               const isl::pw_aff &length);
  void rewriteSchedule(Block &block, ArrayRef<ScheduleNode> nodes);

  Scop &scop;
  const CollapsePlan &plan;
  ImplicitLocOpBuilder builder;
  llvm::DenseMap<std::pair<Value, Value>, isl::pw_aff> products;
  /// The new time of each statement that changes.
  llvm::DenseMap<const Statement *, std::string> times;
};

struct CollapseLoops : poly::impl::CollapseLoopsPassBase<CollapseLoops> {
  using CollapseLoopsPassBase::CollapseLoopsPassBase;
  void runOnOperation() override;
  void collapseIn(ScopOp op);
};

} // namespace

Value Collapser::valueOf(OpFoldResult value) {
  std::optional<int64_t> known = getConstantIntValue(value);
  return known ? number(*known) : cast<Value>(value);
}

Value Collapser::countOf(const isl::aff &count) {
  Value value = evaluate(builder, count, scop);
  return builder.createOrFold<arith::MaxSIOp>(value, number(0));
}

isl::pw_aff Collapser::addParameter(Value value) {
  std::string name = scop.freshName("p");
  scop.parameters.push_back(ParamOp::create(builder, name, value));
  return isl::pw_aff::param_on_domain(
      isl::set::universe(scop.parameterSpace),
      isl::id::alloc(scop.parameterSpace.ctx(), name, nullptr));
}

void Collapser::assume(const isl::set &condition, StringRef reason) {
  AssumeOp::create(builder, toText(withoutUnusedParameters(condition)), reason);
}

/// The number of iterations of the collapsed loop.
isl::pw_aff Collapser::lengthOf(const LoopPair &pair) {
  if (asConstant(pair.rows) || asConstant(pair.columns))
    return pair.rows.mul(pair.columns);
  Value rows = evaluate(builder, pair.rows, scop);
  isl::pw_aff &length = products[{rows, evaluate(builder, pair.columns, scop)}];
  if (!length.is_null())
    return length;
  isl::aff limit = constant(scop.parameterSpace, countLimit);
  assume(pair.rows.lt_set(limit).intersect(pair.columns.lt_set(limit)),
         "the number of iterations does not overflow");
  rows = countOf(pair.rows);
  return length = addParameter(
             arith::MulIOp::create(builder, rows, countOf(pair.columns)));
}

void Collapser::flatten(const Array &array, const Sweep &sweep) {
  if (auto local = dyn_cast<LocalOp>(array.op))
    return local.setRank(array.rank - 1);
  SmallVector<OpFoldResult> sizes, strides;
  OpFoldResult offset;
  Value source = array.memref;
  if (auto view = source.getDefiningOp<memref::ReinterpretCastOp>()) {
    source = view.getSource();
    offset = view.getConstifiedMixedOffset();
    sizes = view.getConstifiedMixedSizes();
    strides = view.getConstifiedMixedStrides();
  } else {
    auto parts = memref::ExtractStridedMetadataOp::create(builder, source);
    offset = parts.getConstifiedMixedOffset();
    sizes = parts.getConstifiedMixedSizes();
    strides = parts.getConstifiedMixedStrides();
  }
  unsigned dim = sweep.dim;
  Value columns = evaluate(builder, sweep.columns, scop);
  Value packed =
      builder.createOrFold<arith::MulIOp>(columns, valueOf(strides[dim + 1]));
  Value gap =
      builder.createOrFold<arith::SubIOp>(valueOf(strides[dim]), packed);
  if (!isZeroInteger(gap))
    assume(addParameter(gap).eq_set(constant(scop.parameterSpace, 0)),
           "whole rows follow each other in memory");
  Value rows = valueOf(sizes[dim]);
  sizes[dim + 1] = getAsOpFoldResult(
      builder.createOrFold<arith::MulIOp>(rows, countOf(sweep.columns)));
  sizes.erase(sizes.begin() + dim);
  strides.erase(strides.begin() + dim);
  auto declaration = cast<ArrayOp>(array.op);
  declaration.getMemrefMutable().assign(memref::ReinterpretCastOp::create(
      builder, source, offset, sizes, strides));
  declaration->moveBefore(&*builder.getInsertionPoint());
}

static isl::pw_multi_aff functionOf(const isl::space &space,
                                    ArrayRef<isl::aff> rows,
                                    const Array &array) {
  return buildTuple(space, rows).set_range_tuple(array.name);
}

/// `rowStart` is { New[k] -> Old[first row, first column] }.
isl::pw_multi_aff Collapser::sweepFunction(const Access &access,
                                           const LoopPair &pair,
                                           const isl::multi_aff &rowStart) {
  isl::space space = rowStart.get_space().domain();
  SmallVector<isl::aff> rows =
      getRows(getPieces(access.function).front().function.pullback(rowStart));
  unsigned dim = plan.sweeps.find(access.array)->second.dim;
  rows[dim] = rows[dim]
                  .mul(onSpace(pair.columns, space))
                  .add(variable(space, pair.depth));
  rows.erase(rows.begin() + dim + 1);
  return functionOf(space, rows, *access.array);
}

isl::pw_multi_aff Collapser::makeIndirect(const Access &access,
                                          const LoopPair &pair,
                                          const isl::multi_aff &rowStart) {
  if (!usesPair(access, pair))
    return access.function.pullback(rowStart);
  Operation *op = access.op;
  ImplicitLocOpBuilder inside(op->getLoc(), op);
  SmallVector<int64_t> dims(access.op.getIndirectDims());
  SmallVector<Value> subscripts = access.op.getIndirect();
  isl::space space = rowStart.get_space().domain();
  SmallVector<isl::aff> rows =
      getRows(getPieces(access.function).front().function);
  for (auto [dim, row] : llvm::enumerate(rows)) {
    if (!involves(row, pair.depth, 2)) {
      row = row.pullback(rowStart);
      continue;
    }
    if (!llvm::is_contained(dims, dim)) {
      dims.push_back(dim);
      subscripts.push_back(
          evaluate(inside, row, scop, op->getBlock()->getArguments()));
    }
    row = constant(space, 0);
  }
  auto assign = [&](auto concrete) {
    concrete.setIndirectDims(dims);
    concrete.getIndirectMutable().assign(subscripts);
  };
  access.isWrite() ? assign(cast<WriteOp>(op)) : assign(cast<ReadOp>(op));
  return functionOf(space, rows, *access.array);
}

void Collapser::recoverCounters(Block &body, const LoopPair &pair) {
  Value place = body.insertArgument(pair.depth, builder.getIndexType(),
                                    body.getArgument(pair.depth).getLoc());
  ImplicitLocOpBuilder inside(place.getLoc(), &body, body.begin());
  Value columns = evaluate(builder, pair.columns, scop);
  Value row = arith::DivUIOp::create(inside, place, columns);
  Value column = arith::SubIOp::create(
      inside, place, arith::MulIOp::create(inside, row, columns));
  for (const auto &[offset, first] :
       {std::pair(row, pair.firstRow), {column, pair.firstColumn}}) {
    body.getArgument(pair.depth + 1)
        .replaceAllUsesWith(inside.createOrFold<arith::AddIOp>(
            offset, evaluate(builder, first, scop)));
    body.eraseArgument(pair.depth + 1);
  }
  eraseDeadOps(body);
}

void Collapser::rewrite(const Statement &statement, const LoopPair &pair,
                        const isl::pw_aff &length) {
  unsigned depth = pair.depth;
  isl::set others = statement.domain.eliminate(isl::dim::set, depth, 2)
                        .project_out(isl::dim::set, depth, 1)
                        .set_tuple_id(statement.domain.get_tuple_id());
  isl::space space = others.get_space();
  isl::pw_aff place = variable(space, depth);
  statement.op.setDomain(
      toText(others.intersect(place.ge_set(constant(space, 0)))
                 .intersect(place.lt_set(length.insert_domain(space)))
                 .coalesce()));

  SmallVector<isl::aff> counters;
  for (unsigned dim : llvm::seq(getDimCount(others)))
    counters.push_back(variable(space, dim));
  times[&statement] = toText(buildTuple(space, counters));
  // { New[] -> Old[] }, for offsets from the first row and column.
  auto toOld = [&](const isl::aff &row, const isl::aff &column) {
    SmallVector<isl::aff> old = counters;
    old[depth] = column.add(onSpace(pair.firstColumn, space));
    old.insert(old.begin() + depth, row.add(onSpace(pair.firstRow, space)));
    return buildTuple(space, old).set_range_tuple(statement.name);
  };
  isl::multi_aff rowStart = toOld(constant(space, 0), constant(space, 0));
  std::optional<int64_t> columns = asConstant(pair.columns);
  for (const Access &access : statement.accesses) {
    isl::pw_multi_aff function;
    if (plan.sweeps.contains(access.array))
      function = sweepFunction(access, pair, rowStart);
    else if (columns)
      function =
          access.function.pullback(toOld(floorDiv(counters[depth], *columns),
                                         modulo(counters[depth], *columns)));
    else
      function = makeIndirect(access, pair, rowStart);
    access.op.setElement(toText(function));
  }
  recoverCounters(*statement.op.getBody(), pair);
}

void Collapser::rewriteSchedule(Block &block, ArrayRef<ScheduleNode> nodes) {
  for (auto [op, node] : llvm::zip_equal(block, nodes)) {
    if (auto run = dyn_cast<RunOp>(op)) {
      if (auto time = times.find(node.run.statement); time != times.end()) {
        run.setTime(time->second);
        run.removeOnAttr();
      }
      continue;
    }
    Block *body = cast<LoopOp>(op).getBody();
    rewriteSchedule(*body, node.children);
    if (!llvm::is_contained(
            llvm::map_range(plan.pairs, std::mem_fn(&LoopPair::loop)), &node))
      continue;
    auto inner = cast<LoopOp>(body->front());
    body->getOperations().splice(body->end(), inner.getBody()->getOperations());
    inner.erase();
  }
}

void Collapser::run() {
  for (const LoopPair &pair : plan.pairs) {
    isl::pw_aff length = lengthOf(pair);
    for (const Statement *statement : pair.statements)
      rewrite(*statement, pair, length);
  }
  for (const auto &[array, sweep] : plan.sweeps)
    flatten(*array, sweep);
  rewriteSchedule(*scop.scheduleOp.getBody(), scop.schedule);
  eraseDeadOps(scop.op.getModel().front());
}

void CollapseLoops::collapseIn(ScopOp op) {
  IslContext context;
  Region saved;
  int64_t collapsed = 0, flattened = 0, declined = 0;
  llvm::SetVector<StmtOp> changed;
  auto finished = context.attempt(maxOperations, [&] {
    while (true) {
      std::unique_ptr<Scop> scop = Scop::loadVerified(op, context.get());
      CollapsePlan plan = planCollapse(*scop, force);
      declined = plan.declined;
      if (plan.pairs.empty())
        return;
      if (IRMapping mapping; saved.empty())
        op.getModel().cloneInto(&saved, mapping);
      Collapser(*scop, plan).run();
      collapsed += plan.pairs.size();
      flattened += plan.sweeps.size();
      for (const LoopPair &pair : plan.pairs)
        for (const Statement *statement : pair.statements)
          changed.insert(statement->op);
    }
  });
  if (!finished) {
    if (!saved.empty())
      op.getModel().takeBody(saved);
    if (report)
      emitReport(op, "CollapseLoops", report, /*transformed=*/false,
                 "no loop collapsed: the analysis " + finished.error().message);
    return;
  }
  for (StmtOp stmt : changed)
    addNote(stmt, "loops collapsed into one");
  if (report)
    emitReport(op, "CollapseLoops", report, collapsed > 0, "pairs of loops",
               {{"collapsed", collapsed},
                {"arrays-flattened", flattened},
                {"declined", declined}});
}

void CollapseLoops::runOnOperation() {
  SmallVector<ScopOp> regions;
  getOperation()->walk([&](ScopOp op) { regions.push_back(op); });
  for (ScopOp op : regions)
    collapseIn(op);
}
