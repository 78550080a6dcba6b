//===- Fusion.cpp - Loop fusion after distribution ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loop fusion, at two granularities. `fuseBodies` fuses whole nests when values
// can then pass in registers. `fuseStrips` strip-mines one loop and fuses only
// the tile loops when an array can then pass in cache; within a tile, each nest
// is still planned separately.
//
//   for i: B[i] = f(A[i])        for tile:
//   for i: C[i] = g(B[i])   =>     for i in tile: B[i] = f(A[i])
//                                  for i in tile: C[i] = g(B[i])
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most pieces in one fused body, and the most clusters in one tile loop.
constexpr unsigned bodyLimit = 32;
constexpr unsigned stripLimit = 12;
/// Limits for `startsSteps`: the ops that initialise the local, and the trip
/// count of the inner loop that uses it.
constexpr size_t startOps = 4;
constexpr int64_t shortStep = 32;
/// The largest shift between two fused nests.
constexpr int64_t shiftLimit = 16;
constexpr int64_t gapLimit = 1 << 12;
/// In a larger tile, one nest's cache misses no longer overlap with another's
/// computation.
constexpr int64_t longestStrip = 512;
/// The number of rows that amortises packing the other operand of a product.
constexpr int64_t productRows = 192;

static bool haveSameInstances(const StatementPiece &first,
                              const StatementPiece &second) {
  auto loops = [](const StatementPiece &piece) {
    ArrayRef<unsigned> inner = piece.getFullyUnrolledDims();
    return projectOnto(piece.domain, inner.empty() ? getDimCount(piece.domain)
                                                   : inner.front())
        .reset_tuple_id();
  };
  return first.getUnscheduledDims() == second.getUnscheduledDims() &&
         holds(loops(first).is_equal(loops(second)));
}

/// Returns true if `first` and `second` access an array with equal, non-zero
/// strides, so that one load can serve both.
static bool sweepTogether(const Nest &first, const Nest &second) {
  for (const Nest::Reference &lhs : first.references)
    for (const Nest::Reference &rhs : second.references)
      if (lhs.access->array == rhs.access->array &&
          lhs.strides == rhs.strides && !llvm::is_contained(lhs.strides, 0))
        return true;
  return false;
}

/// Returns true if the dominant statement of `graph` has three or more loops
/// and more instances than the footprint has bytes, as in a matrix product.
static bool hasDeepReuse(const Subproblem &graph) {
  const StatementPiece &piece = graph.pieces[graph.findDominantStatement()];
  return piece.getUnscheduledDims().size() >= 3 &&
         piece.estimateInstanceCount() > estimateTotalFootprint(graph);
}

/// Returns true if `start` only initialises a local for each outer iteration of
/// `chain`, a scalar recurrence with a short inner loop. Without fusion, the
/// local would be a long array.
static bool startsSteps(const Subproblem &start, const Subproblem &chain) {
  const StatementPiece &first = start.pieces.front(),
                       &dominant = chain.pieces[chain.findDominantStatement()];
  if (start.pieces.size() != 1 || !first.statement->write().array->isLocal() ||
      first.statement->op.getBody()->getOperations().size() > startOps ||
      first.getUnscheduledDims().size() != 1 ||
      dominant.getUnscheduledDims().size() != 2 ||
      llvm::any_of(chain.pieces, [&](const StatementPiece &piece) {
        return sharedDepth(*first.origin, *piece.origin) <=
               first.getUnscheduledDims().front();
      }))
    return false;
  Extent step = dominant.getExtent(dominant.getUnscheduledDims().back());
  SmallVector<ScheduleDimension> loops = chain.getSharedLoops();
  return step.isBound && step.size <= shortStep && !loops.empty() &&
         llvm::all_of(loops, [&](const ScheduleDimension &loop) {
           return chain.classifyDependences(loop) >=
                  DependenceDirection::Forward;
         });
}

std::vector<Planner::Cluster> Planner::fuseBodies(const Subproblem &graph) {
  std::vector<Cluster> clusters;
  for (const Cluster &next : graph.computeComponents()) {
    auto fuses = [&](const Cluster &last) {
      Cluster joined = last;
      joined.append(next);
      Subproblem first = graph.getSubgraph(last),
                 second = graph.getSubgraph(next);
      if (startsSteps(first, second))
        return true;
      if (joined.size() > bodyLimit ||
          !llvm::all_of(joined, [&](unsigned piece) {
            return haveSameInstances(graph.pieces[joined.front()],
                                     graph.pieces[piece]);
          }))
        return false;

      std::optional<Nest> firstNest = Nest::of(first),
                          secondNest = Nest::of(second);
      if (!firstNest || !secondNest)
        return false;
      const StatementPiece &front = graph.pieces[joined.front()];
      bool areSiblings =
          !front.getUnscheduledDims().empty() &&
          llvm::all_of(joined, [&](unsigned piece) {
            return sharedDepth(*front.origin, *graph.pieces[piece].origin) >
                   front.getUnscheduledDims().back();
          });
      bool sharesLoads = sweepTogether(*firstNest, *secondNest);
      std::optional<Nest> nest;
      if (areSiblings || sharesLoads)
        nest = Nest::of(graph.getSubgraph(joined));
      if (!nest || nest->carryingLoops != firstNest->carryingLoops ||
          nest->carryingLoops != secondNest->carryingLoops)
        return false;
      // A recurrence in two loops may become a wavefront, but only alone.
      if (nest->carryingLoops.size() > 1 &&
          firstNest->hasOnlyReductions() != secondNest->hasOnlyReductions())
        return false;
      // Keep a source body fused, so that its latency chains overlap. If a loop
      // carries dependences, its statements must also prefer the same vector
      // loop.
      if (areSiblings && nest->carryingLoops.empty())
        return true;
      RegisterTile lhs =
          chooseRegisterTile(first, *firstNest, machine, options.force);
      RegisterTile rhs =
          chooseRegisterTile(second, *secondNest, machine, options.force);
      return lhs.vector == rhs.vector && lhs.transposed == rhs.transposed &&
             (sharesLoads || (!lhs.reuse && !rhs.reuse));
    };
    if (!clusters.empty() && fuses(clusters.back()))
      clusters.back().append(next);
    else
      clusters.push_back(next);
  }
  return clusters;
}

namespace {
/// Clusters that can share a loop along `axis`.
struct Strip {
  SmallVector<unsigned> pieces;
  ScheduleDimension axis;
  unsigned clusters = 0;
  /// The bytes of memory traffic that fusion saves.
  double saved = 0;
  unsigned products = 0;
};
} // namespace

/// Maps each array whose outermost varying subscript depends on `axis` to that
/// subscript's index. Omits the last dimension of a multi-dimensional non-local
/// array, whose slices are not contiguous.
static llvm::SmallDenseMap<const Array *, unsigned>
findSlicedArrays(const Subproblem &graph, const ScheduleDimension &axis) {
  llvm::SmallDenseMap<const Array *, unsigned> sliced;
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, axis)) {
    std::optional<unsigned> dim = getInnermostDim(row);
    if (!dim)
      continue;
    for (const Access &access : piece.statement->accesses) {
      SmallVector<isl::aff> subscripts = getSubscripts(access);
      auto *first = llvm::find_if(subscripts, [&](const isl::aff &subscript) {
        return piece.isUnscheduled(subscript);
      });
      if (first != subscripts.end() && involves(*first, *dim) &&
          (first + 1 != subscripts.end() || subscripts.size() == 1 ||
           access.array->isLocal()))
        sliced.try_emplace(access.array, first - subscripts.begin());
    }
  }
  return sliced;
}

/// Returns true if the loop along `axis` starts within `gapLimit` of zero, or
/// is a subscript and so is bounded by an array's size. This matters because a
/// fused loop also scans the gaps between its clusters' ranges.
static bool isNearZero(const Subproblem &graph, const ScheduleDimension &axis) {
  auto isSmall = [](const isl::aff &row) {
    return std::abs(asConstant(row).value_or(INT64_MAX)) <= gapLimit;
  };
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, axis)) {
    for (const Access &access : piece.statement->accesses)
      for (const isl::aff &subscript : getSubscripts(access))
        if (access.isExact() && !access.array->isLocal() &&
            isSmall(row.sub(subscript)))
          return true;
    isl::set early = piece.domain.intersect(
        row.le_set(constant(piece.domain.get_space(), gapLimit)));
    if (computeMinimum(piece.domain, row).value_or(INT64_MIN) >= -gapLimit &&
        holds(piece.domain.params().is_subset(early.params())))
      return true;
  }
  return false;
}

/// Returns `strip` with `cluster` added along `axis`, shifted if needed, or
/// nullopt if that is illegal or unprofitable.
static std::optional<Strip> extend(const Subproblem &graph, Strip strip,
                                   ArrayRef<unsigned> cluster,
                                   const ScheduleDimension &axis,
                                   const PlanOptions &options) {
  Subproblem added = graph.getSubgraph(cluster);
  // Parallelism takes priority over saving memory traffic.
  bool keepsThreads = options.parallel && !graph.isSerial && !options.force;
  if (added.classifyDependences(axis) >
      (keepsThreads ? DependenceDirection::Zero : DependenceDirection::Forward))
    return std::nullopt;
  if (strip.clusters) {
    std::optional<unsigned> dim = getInnermostDim(axis.front());
    bool wasOneLoop = dim && dim == getInnermostDim(strip.axis.front()) &&
                      sharedDepth(*graph.pieces[strip.pieces.front()].origin,
                                  *added.pieces.front().origin) > *dim;
    if (!wasOneLoop &&
        !(isNearZero(added, axis) &&
          isNearZero(graph.getSubgraph(strip.pieces), strip.axis)))
      return std::nullopt;
  }
  bool isProduct = hasDeepReuse(added) && !options.force;
  double saved = 0;
  bool savesLocal = false;
  if (strip.clusters) {
    auto before = findSlicedArrays(graph.getSubgraph(strip.pieces), strip.axis);
    auto after = findSlicedArrays(added, axis);
    for (auto [array, bytes] : estimateFootprints(added)) {
      double cache = array->isLocal() ? options.machine.level1Cache
                                      : options.machine.level2Cache / 2;
      if (!before.contains(array) || !after.contains(array) ||
          before[array] != after[array] || (bytes <= cache && !options.force))
        continue;
      savesLocal |= array->isLocal();
      if (array->isLocal() || !(isProduct || strip.products || graph.inTile))
        saved += bytes;
    }
    if (isProduct && !savesLocal)
      return std::nullopt;
  }

  unsigned first = strip.pieces.size();
  strip.pieces.append(cluster.begin(), cluster.end());
  strip.axis.append(axis);
  Subproblem joined = graph.getSubgraph(strip.pieces);
  int64_t shift = 0;
  for (const DependenceEdge &edge : joined.edges) {
    if (edge.source >= first || edge.sink < first)
      continue;
    DependenceDirection carries = joined.classifyDependences(edge, strip.axis);
    if (carries != DependenceDirection::Zero && keepsThreads)
      return std::nullopt;
    if (carries != DependenceDirection::Backward)
      continue;
    std::optional<int64_t> lag =
        computeMinimumShift(edge, strip.axis, shiftLimit);
    if (!lag)
      return std::nullopt;
    shift = std::max(shift, *lag);
  }
  for (isl::aff &row : llvm::drop_begin(strip.axis, first))
    row = row.add_constant(shift);
  ++strip.clusters;
  strip.saved += saved;
  strip.products += isProduct;
  return strip;
}

/// Returns the candidate loops for fusing `cluster`. A body fused from several
/// nests shares no source loop, so the loops of its `Nest` are used.
static SmallVector<ScheduleDimension> getFusableLoops(const Subproblem &cluster,
                                                      bool all) {
  SmallVector<ScheduleDimension> loops = cluster.getSharedLoops(all);
  if (!(all ? cluster.getSharedLoops() : loops).empty())
    return loops;
  if (std::optional<Nest> nest = Nest::of(cluster))
    for (const Nest::Loop &loop : nest->loops)
      loops.push_back(loop.axis);
  return loops;
}

static Subproblem findComponent(const Subproblem &graph, unsigned piece) {
  std::vector<SmallVector<unsigned>> cycles = graph.computeComponents();
  return graph.getSubgraph(
      *llvm::find_if(cycles, [&](ArrayRef<unsigned> cycle) {
        return llvm::is_contained(cycle, piece);
      }));
}

/// Returns true if `dim` is the outer of two loops, and all non-local accesses
/// have stride at most 1 in both, as in a filter. With a tile size of one
/// register tile, loads for one tile then overlap with computation on others.
static bool isLineOfSums(const StatementPiece &piece, unsigned dim) {
  return piece.getUnscheduledDims().size() == 2 &&
         piece.getUnscheduledDims().front() == dim &&
         llvm::all_of(piece.statement->accesses, [&](const Access &access) {
           return access.array->isLocal() ||
                  llvm::all_of(piece.getUnscheduledDims(), [&](unsigned loop) {
                    return std::abs(getStride(access, loop)) <= 1;
                  });
         });
}

bool Planner::fuseStrips(const Subproblem &graph, ArrayRef<Cluster> &clusters) {
  if (clusters.size() < 2 || graph.remainingTileLevels == 0 ||
      (!options.force && estimateTotalFootprint(graph) <= machine.level1Cache))
    return false;

  Strip best;
  int64_t bestSize = 0;
  auto consider = [&](const Strip &strip) {
    if (strip.saved <= best.saved)
      return;
    Subproblem joined = graph.getSubgraph(strip.pieces);
    unsigned dominant = joined.findDominantStatement();
    const StatementPiece &piece = joined.pieces[dominant];
    std::optional<unsigned> dim = getInnermostDim(strip.axis[dominant]);
    if (!dim)
      return;

    // A tile must hold a whole vector, unless another loop can be vectorised.
    bool hasOtherLanes =
        piece.getUnscheduledDims().size() > 2u + (strip.products > 0) &&
        findComponent(joined, dominant).getParallelLoops().size() > 1;
    int64_t least = hasOtherLanes ? 1 : strip.products ? productRows : 16;
    // Data that all tiles use is reloaded for each tile.
    if (least == productRows &&
        estimateTotalFootprint(joined, strip.axis) > machine.level2Cache)
      least = strip.products > 1 ? longestStrip : 2 * productRows;
    int64_t fits = int64_t(machine.level2Cache / 4.0 /
                           estimateSliceBytes(joined, strip.axis));
    int64_t most = isLineOfSums(piece, *dim)
                       ? std::max<int64_t>(
                             8 * machine.vectorBytes /
                                 getByteSize(*piece.statement->write().array),
                             least)
                       : longestStrip;
    int64_t size =
        options.force
            ? 3
            : std::clamp<int64_t>(llvm::bit_floor<uint64_t>(fits), least, most);
    // Without tiling, a local between products could outgrow the scratch
    // memory.
    Extent extent = piece.getExtent(*dim);
    if (2 * size <= extent.size || (strip.products && !extent.isBound)) {
      best = strip;
      bestSize = size;
    }
  };

  for (const ScheduleDimension &start :
       getFusableLoops(graph.getSubgraph(clusters.front()), false)) {
    std::optional<Strip> strip =
        extend(graph, {}, clusters.front(), start, options);
    for (const Cluster &cluster :
         clusters.take_front(stripLimit).drop_front()) {
      if (!strip)
        break;
      std::optional<Strip> longer;
      for (const ScheduleDimension &axis :
           getFusableLoops(graph.getSubgraph(cluster), true))
        if (std::optional<Strip> candidate =
                extend(graph, *strip, cluster, axis, options))
          if (!longer || candidate->saved > longer->saved)
            longer = candidate;
      strip = longer;
      if (strip)
        consider(*strip);
    }
  }
  if (best.clusters == 0)
    return false;

  clusters = clusters.drop_front(best.clusters);
  Subproblem joined = graph.getSubgraph(best.pieces);
  --joined.remainingTileLevels;
  plan(addLoop(joined, {best.axis, bestSize}, true));
  return true;
}
