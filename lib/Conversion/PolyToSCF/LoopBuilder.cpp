//===- LoopBuilder.cpp - The loops of a schedule --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopBuilder.h"

#include "Threads.h"

#include "polymlir/Isl/Spaces.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static bool isStraight(const ScheduleNode &node) {
  return node.isLeaf() || node.isUnrolledOrVectorized();
}

static bool hasLanes(const ScheduleNode &node) {
  return node.isUnrolledOrVectorized() || llvm::any_of(node.children, hasLanes);
}

/// Returns true if `node` is a leaf that selects among integers, one of which
/// an earlier iteration wrote. Once such a loop is unrolled, x86 turns its
/// selects into data-dependent branches, which are mispredicted.
static bool hasSelectRecurrence(const ScheduleNode &node) {
  if (!node.isLeaf())
    return false;
  const Statement &statement = *node.run.statement;
  return statement.write().array->elementType.isIntOrIndex() &&
         llvm::any_of(
             *statement.op.getBody(),
             llvm::IsaPred<arith::SelectOp, arith::MinSIOp, arith::MaxSIOp,
                           arith::MinUIOp, arith::MaxUIOp>) &&
         llvm::any_of(statement.reads(), [](const Access &read) {
           return followsWrite(read) && !isAccumulator(read);
         });
}

static bool isAlreadyOptimized(const ScheduleNode &loop) {
  return hasLanes(loop) || llvm::any_of(loop.children, hasSelectRecurrence);
}

/// Disables LLVM's vectorisation and unrolling of `loop`, which would cost
/// compile time and code size.
static void disableLLVMLoopTransforms(Operation *loop) {
  MLIRContext *context = loop->getContext();
  BoolAttr yes = BoolAttr::get(context, true);
  loop->setAttr(
      "loop_annotation",
      LLVM::LoopAnnotationAttr::get(
          context, {},
          LLVM::LoopVectorizeAttr::get(context, yes, {}, {}, {}, {}, {}, {}),
          {}, LLVM::LoopUnrollAttr::get(context, yes, {}, {}, {}, {}, {}, {}),
          {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}));
}

void LoopBuilder::at(Value time, Action action) {
  b.time.push_back(time);
  action();
  b.time.pop_back();
}

void LoopBuilder::buildFor(const Interval &range, bool isFinal,
                           function_ref<void(Value)> body) {
  std::optional<int64_t> trips =
      getConstantIntValue(b.sub(range.upper, range.lower));
  if (trips && *trips <= 1) {
    if (*trips == 1)
      body(range.lower);
    return;
  }
  auto loop =
      b.create<scf::ForOp>(range.lower, range.upper, b.index(1), carried,
                           [](OpBuilder &, Location, Value, ValueRange) {});
  if (isFinal)
    disableLLVMLoopTransforms(loop);
  IndexBuilder::Scope scope(b, loop.getBody());
  llvm::copy(loop.getRegionIterArgs(), carried.begin());
  body(loop.getInductionVar());
  b.create<scf::YieldOp>(carried);
  llvm::copy(loop.getResults(), carried.begin());
}

void LoopBuilder::buildBranch(Value condition, Action whenTrue,
                              Action whenFalse) {
  if (!condition || matchPattern(condition, m_One()))
    return whenTrue();
  if (matchPattern(condition, m_Zero()))
    return whenFalse();
  SmallVector<Value> before = carried;
  auto branch =
      b.create<scf::IfOp>(TypeRange(ValueRange(before)), condition, true, true);
  auto fill = [&](Block *block, Action action) {
    IndexBuilder::Scope scope(b, block);
    carried = before;
    action();
    b.create<scf::YieldOp>(carried);
  };
  fill(branch.thenBlock(), whenTrue);
  fill(branch.elseBlock(), whenFalse);
  llvm::copy(branch.getResults(), carried.begin());
}

isl::set LoopBuilder::uniteProjections(ArrayRef<ScheduleNode> nodes,
                                       unsigned depth) {
  isl::set all;
  for (const ScheduledStatement *run : scheduleSpace.collectLeavesBelow(nodes))
    all = checked(all.is_null() ? run->projections[depth]
                                : all.unite(run->projections[depth]));
  return all;
}

isl::set LoopBuilder::computeHull(ArrayRef<ScheduleNode> nodes,
                                  unsigned depth) {
  return computeConvexHull(uniteProjections(nodes, depth));
}

/// Returns the constraints of the convex `set` that `context` does not imply.
static isl::basic_set openPart(const isl::set &set, const isl::set &context) {
  return computeConvexHull(set.gist(extendTo(context, getDimCount(set))));
}

Interval LoopBuilder::buildRange(const ScheduleNode &loop, const isl::set &hull,
                                 const isl::set &context) {
  Value condition;
  Interval range = b.buildBounds(openPart(hull, context), condition);
  // Ranges that end at unrelated parameters have no convex bound, or only that
  // of a tile.
  isl::set shadow = uniteProjections(loop, getDimCount(hull)).coalesce();
  if (!range.lower || !range.upper ||
      getSizeOrThrow(withoutUnusedParameters(shadow).dim(isl::dim::param)) >
          getSizeOrThrow(withoutUnusedParameters(hull).dim(isl::dim::param))) {
    Interval around = b.intervalAround(shadow);
    range = {b.max(range.lower, around.lower),
             b.min(range.upper, around.upper)};
  }
  range.upper = b.select(condition, range.upper, range.lower);
  return range;
}

Value LoopBuilder::buildParallelThresholdCheck(const ScheduleNode &loop,
                                               const Interval &range) {
  if (options.force || loop.threshold == 0)
    return nullptr;
  unsigned depth = b.time.size() + 1;
  Value cap = b.index(loop.threshold), work = b.index(0), most = work;
  for (const ScheduledStatement *run : scheduleSpace.collectLeavesBelow(loop)) {
    Value count =
        b.index(int64_t(run->statement().op.getBody()->getOperations().size()));
    for (unsigned dim : llvm::seq(depth, run->depth() - (run->width != 0)))
      count = timesSpan(b, count, run->projections[dim + 1], dim, cap);
    work =
        b.add(work, b.mul(count, b.min(b.sub(range.upper, range.lower), cap)));
    most = b.add(most,
                 timesSpan(b, count, run->projections[depth], depth - 1, cap));
  }
  // Even a parallel region that runs on one thread calls the OpenMP runtime.
  if (getConstantIntValue(most).value_or(loop.threshold) < loop.threshold)
    return b.truth(false);
  return b.compare(arith::CmpIPredicate::sge, work, cap);
}

void LoopBuilder::scan(const ScheduleNode &loop, const isl::set &context,
                       function_ref<void(const isl::set &)> body) {
  unsigned depth = b.time.size();
  isl::set hull = computeHull(loop, depth + 1);
  isl::set inside = hull.intersect(extendTo(context, depth + 1));
  if (isEmpty(inside))
    return;
  Interval range = buildRange(loop, hull, context);
  auto iteration = [&](Value time) { at(time, [&] { body(inside); }); };
  if (loop.kind != LoopKind::Parallel || inThreads)
    return buildFor(range, isAlreadyOptimized(loop) || isInRemainder,
                    iteration);

  llvm::SaveAndRestore threaded(inThreads, true);
  if (options.reverseParallel) {
    Value mirror = b.add(b.add(range.lower, range.upper), -1);
    return buildFor(range, true,
                    [&](Value time) { iteration(b.sub(mirror, time)); });
  }
  Value worthwhile = buildParallelThresholdCheck(loop, range);
  if (worthwhile && matchPattern(worthwhile, m_Zero()))
    return buildFor(range, isAlreadyOptimized(loop), iteration);
  Storage::Buffers shared = storage.buffers;
  buildThreadedLoop(
      b, range, worthwhile, [&] { storage.enterThread(loop); }, iteration);
  storage.buffers = shared;
}

void LoopBuilder::buildSequence(ArrayRef<ScheduleNode> nodes,
                                const isl::set &context) {
  while (!nodes.empty()) {
    size_t length = 1;
    if (scheduleSpace.collectLeavesBelow(nodes.front()).empty()) {
      // Nothing runs here.
    } else if (!isStraight(nodes.front())) {
      buildLoop(nodes.front(), context);
    } else {
      // Adjacent nodes with equal hulls share one guard and their registers.
      isl::set hull = computeHull(nodes.front(), b.time.size());
      while (length < nodes.size() && isStraight(nodes[length]) &&
             !scheduleSpace.collectLeavesBelow(nodes[length]).empty() &&
             holds(hull.is_equal(computeHull(nodes[length], b.time.size()))))
        ++length;
      buildBranch(
          b.evaluate(isl::set(openPart(hull, context))).scalar,
          [&] {
            BlockBuilder(b, storage, scheduleSpace, nodes.take_front(length))
                .build(context.intersect(hull), {});
          },
          [] {});
    }
    nodes = nodes.drop_front(length);
  }
}

void LoopBuilder::buildLoop(const ScheduleNode &loop, const isl::set &context) {
  unsigned depth = b.time.size(), end = depth + 1;
  const ScheduleNode *last = &loop;
  for (; last->kind == LoopKind::Serial && last->children.size() == 1 &&
         !isStraight(last->children.front());
       ++end)
    last = &last->children.front();
  if (last->kind != LoopKind::Serial ||
      !llvm::all_of(last->children, isStraight)) {
    scan(loop, context, [&](const isl::set &inside) {
      if (!llvm::all_of(loop.children, isStraight))
        return buildSequence(loop.children, inside);
      buildVersions(loop.children, inside);
    });
    return;
  }

  Kernel kernel{last->children,
                BlockBuilder(b, storage, scheduleSpace, last->children), end, 0,
                computeFullTiles(last->children)};
  kernel.promotionDepth = kernel.block.promotionDepth(depth);
  // Test only the constraints that the loop bounds do not imply.
  isl::set scanned = extendTo(context, end);
  for (unsigned rank : llvm::seq(depth + 1, end + 1))
    scanned = scanned.intersect(extendTo(computeHull(loop, rank), end));
  if (isInRemainder || holds(kernel.full.is_disjoint(scanned)) ||
      holds(scanned.is_subset(kernel.full)))
    kernel.full = {};
  else
    kernel.full = openPart(kernel.full, scanned);
  buildKernel(loop, context, kernel);
}

isl::set LoopBuilder::computeFullTiles(ArrayRef<ScheduleNode> nodes) {
  isl::set full;
  for (const ScheduledStatement *run : scheduleSpace.collectLeavesBelow(nodes))
    full = checked(full.is_null() ? run->computeFullTiles()
                                  : full.intersect(run->computeFullTiles()));
  return full;
}

void LoopBuilder::buildVersions(ArrayRef<ScheduleNode> nodes,
                                const isl::set &context) {
  isl::set full = computeFullTiles(nodes);
  BlockBuilder block(b, storage, scheduleSpace, nodes);
  buildBranch(
      b.evaluate(full.gist(context)).scalar,
      [&] { block.build(context.intersect(full), {}); },
      [&] { buildRemainder(nodes, block, context); });
}

/// Builds a partial tile of `nodes`. Rerolled loops skip the inactive
/// iterations, which masked code would still execute. But accumulators in
/// `carried` stay in registers only if the body stays unrolled.
void LoopBuilder::buildRemainder(ArrayRef<ScheduleNode> nodes,
                                 BlockBuilder &block, const isl::set &context) {
  ArrayRef<ScheduleNode> loops = carried.empty()
                                     ? scheduleSpace.rerollRemainder(nodes)
                                     : ArrayRef<ScheduleNode>();
  if (loops.empty())
    return block.build(context, carried);
  llvm::SaveAndRestore edge(isInRemainder, true);
  buildSequence(loops, context);
}

void LoopBuilder::buildKernel(const ScheduleNode &loop, const isl::set &context,
                              Kernel &kernel) {
  unsigned depth = b.time.size();
  if (!kernel.full.is_null() &&
      !holds(kernel.full.involves_dims(isl::dim::set, depth,
                                       kernel.depth - depth))) {
    isl::set full = projectOnto(kernel.full, depth);
    llvm::SaveAndRestore decided(kernel.full, isl::set());
    return buildBranch(
        b.evaluate(full).scalar,
        [&] { buildKernel(loop, context.intersect(full), kernel); },
        [&] {
          const ScheduleNode *columns =
              depth == kernel.promotionDepth && kernel.block.accumulates(depth)
                  ? scheduleSpace.interchangeRemainder(loop)
                  : nullptr;
          if (columns) {
            llvm::SaveAndRestore edge(isInRemainder, true);
            return buildLoop(*columns, context);
          }
          llvm::SaveAndRestore edge(kernel.isRemainder, true);
          buildKernel(loop, context, kernel);
        });
  }

  auto descend = [&](const isl::set &known) {
    if (depth + 1 == kernel.depth && !kernel.full.is_null())
      return buildSplitLoop(loop, known, kernel);
    scan(loop, known, [&](const isl::set &inside) {
      if (depth + 1 == kernel.depth && kernel.isRemainder)
        buildRemainder(kernel.body, kernel.block, inside);
      else if (depth + 1 == kernel.depth)
        kernel.block.build(inside, carried);
      else
        buildKernel(loop.children.front(), inside, kernel);
    });
  };
  if (depth != kernel.promotionDepth)
    return descend(context);

  isl::set hull = computeHull(loop, depth);
  buildBranch(
      b.evaluate(isl::set(openPart(hull, context))).scalar,
      [&] {
        isl::set known = context.intersect(hull);
        carried = kernel.block.promote(depth, known);
        descend(known);
        kernel.block.demote(carried);
        carried.clear();
      },
      [] {});
}

void LoopBuilder::buildSplitLoop(const ScheduleNode &loop,
                                 const isl::set &context, Kernel &kernel) {
  isl::set hull = computeHull(loop, kernel.depth);
  isl::set inside = hull.intersect(extendTo(context, kernel.depth));
  if (isEmpty(inside))
    return;
  Interval all = buildRange(loop, hull, context);
  all.upper = b.max(all.upper, all.lower);
  Value condition;
  Interval bounds = b.buildBounds(computeConvexHull(kernel.full), condition);
  Interval fast;
  fast.lower = bounds.lower ? b.min(b.max(bounds.lower, all.lower), all.upper)
                            : all.lower;
  fast.upper = b.select(
      condition, b.max(b.min(bounds.upper, all.upper), fast.lower), fast.lower);

  auto build = [&](const Interval &range) {
    buildFor(range, true, [&](Value time) {
      at(time, [&] { buildRemainder(kernel.body, kernel.block, inside); });
    });
  };
  auto buildFast = [&] {
    buildFor(fast, isAlreadyOptimized(loop), [&](Value time) {
      at(time,
         [&] { kernel.block.build(inside.intersect(kernel.full), carried); });
    });
  };
  if (!bounds.lower) {
    buildFast();
    return build({fast.upper, all.upper});
  }
  if (!bounds.upper && !condition) {
    build({all.lower, fast.lower});
    return buildFast();
  }
  // The remainders before and after the full tiles share their code.
  buildFor({b.index(0), b.index(2)}, true, [&](Value side) {
    Value isFirst = b.compare(arith::CmpIPredicate::eq, side, b.index(0));
    build({b.select(isFirst, all.lower, fast.upper),
           b.select(isFirst, fast.lower, all.upper)});
    buildBranch(isFirst, buildFast, [] {});
  });
}
