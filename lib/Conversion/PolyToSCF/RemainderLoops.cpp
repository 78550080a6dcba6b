//===- RemainderLoops.cpp - Loops for partial tiles -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Remainder loops, by loop rerolling or interchange. In a partial tile most
// unrolled iterations are inactive. A loop skips them, whereas masked code
// executes them, and is less code.
//
//   for u in 0..4, unrolled:   =>   for u in 0..min(4, n - i):
//     S(i + u) if i + u < n           S(i + u)
//
//===----------------------------------------------------------------------===//

#include "ScheduleSpaceModel.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static void rollOuterLoops(MutableArrayRef<ScheduleNode> nodes,
                           unsigned count) {
  if (count == 0)
    return;
  for (ScheduleNode &loop : nodes) {
    loop.kind = LoopKind::Serial;
    rollOuterLoops(loop.children, count - 1);
  }
}

ArrayRef<ScheduleNode>
ScheduleSpaceModel::rerollRemainder(ArrayRef<ScheduleNode> nodes) {
  SmallVector<const ScheduledStatement *> below = collectLeavesBelow(nodes);
  unsigned first = below.front()->serialDepth, count = 0, dim = first;
  ArrayRef<ScheduleNode> level = nodes;
  for (; level.size() == 1 && level.front().kind == LoopKind::Unroll; ++dim) {
    for (const ScheduledStatement *run : below)
      if (holds(run->times.gist(run->laneBox)
                    .involves_dims(isl::dim::set, dim, 1)))
        count = dim - first + 1;
    level = level.front().children;
  }
  RemainderStrategy strategy = nodes.front().remainder;
  bool isScalar = llvm::all_of(level, [&](const ScheduleNode &node) {
    return node.kind == LoopKind::Vector &&
           (node.remainder == RemainderStrategy::Scalar ||
            (count != 0 && strategy == RemainderStrategy::Scalar));
  });
  if (!isScalar && (count == 0 || strategy == RemainderStrategy::Mask))
    return {};
  if (isScalar)
    count = dim - first + 1;

  std::vector<ScheduleNode> &copy = remainderNodes.emplace_back(nodes.vec());
  rollOuterLoops(copy, count);
  for (auto [before, after] :
       llvm::zip_equal(collectLeaves(nodes), collectLeaves(copy))) {
    if (const ScheduledStatement *run = byRun.lookup(before.run)) {
      ScheduledStatement &twin = runs.emplace_back(*run);
      twin.serialDepth += count;
      twin.width = isScalar ? 0 : twin.width;
      byRun[after.run] = &twin;
    }
  }
  return copy;
}

/// Returns true if one iteration of schedule dimension `dim` advances the
/// iterators of `run` by one whole vector.
static bool followsLanes(const ScheduledStatement &run, unsigned dim) {
  if (!run.width || !isLinearFrom(run.counters, run.serialDepth, run.depth()))
    return false;
  const isl::multi_aff &counters = run.counters.front().function;
  return llvm::equal(
      getStep(counters, dim), getStep(counters, run.depth() - 1),
      [&](int64_t step, int64_t lane) { return step == lane * run.width; });
}

/// Returns a clone of `run` for the leaf `placed`, with schedule dimension
/// `from` moved outwards to position `to`.
static ScheduledStatement withDimensionMoved(ScheduledStatement run,
                                             const LeafWithLoops &placed,
                                             unsigned from, unsigned to) {
  isl::space space = run.times.get_space();
  SmallVector<isl::aff> rows = buildVariables(space);
  std::rotate(rows.begin() + to, rows.begin() + to + 1,
              rows.begin() + from + 1);
  // { [new schedule vector] -> [old schedule vector] }
  isl::multi_aff old = buildTuple(space, rows);
  auto restate = [&](ScheduleFunction &function) {
    for (Piece &piece : function)
      piece = {piece.domain.preimage(old), piece.function.pullback(old)};
  };
  restate(run.counters);
  llvm::for_each(run.subscripts, restate);
  run.times = run.times.preimage(old);
  run.laneBox = run.laneBox.preimage(old);
  run.placed.run = placed.run;
  run.placed.loops.truncate(to);
  run.placed.loops.append(placed.loops);
  ++run.serialDepth;
  run.computePrefixProjections();
  return run;
}

/// Returns true if no iteration of schedule dimension `dim` accesses an element
/// that another iteration writes.
static bool isParallel(ArrayRef<ScheduledStatement> runs, unsigned dim) {
  for (const ScheduledStatement &writer : runs) {
    const Access &write = writer.statement().write();
    SmallVector<ScheduledAccess> touches;
    for (const ScheduledStatement &run : runs)
      for (const Access &access : run.statement().accesses)
        if (access.array == write.array)
          touches.push_back({&run, &access});
    isl::map meet =
        writer.footprint(write, dim + 1)
            .apply_range(uniteFootprints(touches, dim + 1).reverse());
    isl::multi_aff time =
        isl::multi_aff::identity_on_domain(meet.get_space().domain());
    if (!holds(meet.intersect(whereEqual(truncateSchedule(time, dim),
                                         truncateSchedule(time, dim)))
                   .is_subset(time.as_map())))
      return false;
  }
  return true;
}

static void moveInTime(ScheduleNode &node, unsigned from, unsigned to) {
  for (ScheduleNode &child : node.children)
    moveInTime(child, from, to);
  if (!node.isLeaf())
    return;
  SmallVector<isl::aff> rows = getRows(node.run.time);
  std::rotate(rows.begin() + to, rows.begin() + from, rows.begin() + from + 1);
  node.run.time = buildTuple(node.run.domain.get_space(), rows);
}

const ScheduleNode *
ScheduleSpaceModel::interchangeRemainder(const ScheduleNode &loop) {
  SmallVector<const ScheduledStatement *> below = collectLeavesBelow(loop);
  ArrayRef<const ScheduleNode *> around = below.front()->placed.loops;
  unsigned depth = llvm::find(around, &loop) - around.begin(), dim = depth;
  ScheduleNode copy = loop, *parent = &copy;
  std::optional<RemainderStrategy> strategy;
  for (; parent->children.size() == 1 && !parent->children.front().isLeaf();
       parent = &parent->children.front()) {
    const ScheduleNode &next = parent->children.front();
    ++dim;
    if (next.kind != LoopKind::Unroll)
      continue;
    strategy = strategy.value_or(next.remainder);
    if (llvm::all_of(below, [&](const ScheduledStatement *run) {
          return followsLanes(*run, dim);
        }))
      break;
  }
  if (parent->children.size() != 1 ||
      parent->children.front().kind != LoopKind::Unroll ||
      strategy != RemainderStrategy::Columns)
    return nullptr;

  ScheduleNode columns = std::move(parent->children.front());
  parent->children = std::exchange(columns.children, {});
  columns.kind = LoopKind::Serial;
  columns.children.push_back(std::move(copy));
  moveInTime(columns, dim, depth);
  const ScheduleNode &moved =
      remainderNodes.emplace_back(1, std::move(columns)).front();
  std::vector<ScheduledStatement> twins;
  for (auto [before, after] :
       llvm::zip_equal(collectLeaves(loop), collectLeaves(moved)))
    if (const ScheduledStatement *run = byRun.lookup(before.run))
      twins.push_back(withDimensionMoved(*run, after, dim, depth));
  if (!isParallel(twins, depth))
    return nullptr;
  for (const ScheduledStatement &twin : twins)
    byRun[twin.placed.run] = &runs.emplace_back(twin);
  return &moved;
}
