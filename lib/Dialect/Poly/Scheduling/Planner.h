//===- Planner.h - Choose a schedule, loop by loop --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The planner works from the outside in, on a graph of statements and the
// dependences that no loop carries yet. It distributes the graph into its
// strongly connected components, and fuses those again where that saves
// traffic. For each it takes the first rule that applies, and then plans what
// is inside:
//
// - a perfect nest of reductions becomes a register-tiled kernel;
// - a factorisation is cut into blocks, most of which are such nests;
// - a stencil is tiled in time; a recurrence in two loops becomes a wavefront;
// - otherwise the outermost source loop that carries a dependence is kept.
//
// It changes the schedule only by applying primitives, which check the
// dependences, and records them in a trace. A rule that returns false has
// applied none. Statements run in the order in which they are planned.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_PLANNER_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_PLANNER_H

#include "Alignment.h"
#include "Nest.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleState.h"

namespace polymlir::poly {

/// Rows of a wavefront that run interleaved.
constexpr int64_t wavefrontRows = 8;

struct PlanOptions {
  Machine machine;
  bool parallel = false;
  bool force = false;
};

/// A loop that counts floor(row / (size * step)), as `transform_band` makes.
struct LoopRequest {
  ScheduleDimension rows;
  /// The size of a cache tile, and the stride of a register tile.
  int64_t size = 1, step = 1;

  ScheduleDimension getDimension() const {
    return buildTileIndices(rows, size * step);
  }
};

/// A register tile with vectors that the planner has added.
struct VectorTile {
  /// The name of each piece, and the iterators that its lanes move.
  llvm::SmallVector<std::pair<std::string, llvm::SmallVector<unsigned>>>
      laneDims;
  bool isWide = false;
  bool hasAccumulators = false;
};

class Planner {
public:
  /// Planning updates `state`, and appends its steps to `trace`.
  Planner(ScheduleState &state, ScheduleTrace &trace,
          const PlanOptions &options)
      : state(state), trace(trace), options(options), machine(options.machine),
        misalignment(state.model->misalignment) {}

  /// Plans each node of statements in the state. Throws `IslFailure`.
  void planOpenNodes(const PlanningContext &context);

private:
  using Body = llvm::function_ref<void(const Subproblem &)>;
  using Cluster = llvm::SmallVector<unsigned>;

  // PlannerSteps.cpp
  void apply(ScheduleStep step);
  /// The pieces of `graph` as the state now has them, in the same order.
  Subproblem reload(const Subproblem &graph);
  /// Runs `graph` before the other statements of its node.
  void distribute(const Subproblem &graph);
  /// Splits the pieces of `graph` into those of `parts`, and renames these.
  void splitDomains(const Subproblem &graph,
                    llvm::ArrayRef<Subproblem *> parts);
  /// Adds a loop around `graph`, and returns the loop's name.
  std::string transformBand(const Subproblem &graph, const LoopRequest &request,
                            llvm::StringRef suffix = "", int64_t modulus = 0);
  /// Adds a loop, which gets threads if it may and can, and returns its body.
  Subproblem addLoop(const Subproblem &graph, const LoopRequest &request,
                     bool mayThread);
  /// Adds a loop of `extent` lanes of `kind`, whose body `planBody` plans. The
  /// loop counts modulo `extent`, unless `isInRange`.
  void addLanes(const Subproblem &graph, const LoopRequest &request,
                LoopKind kind, int64_t extent, Body planBody,
                bool isInRange = false);
  /// Runs the pieces in order. Each has its `unrolledDims`, and within those a
  /// vector loop along `lanes` if that is not empty.
  void addLeaves(const Subproblem &graph,
                 llvm::ArrayRef<llvm::SmallVector<unsigned>> unrolledDims = {},
                 const ScheduleDimension &lanes = {}, int64_t width = 0);
  /// Applies a step that packs, and plans the statements that it adds.
  void applyPacking(const Subproblem &graph, ScheduleStep step);

  // Planner.cpp
  void plan(const Subproblem &graph);
  void planCycle(const Subproblem &graph);
  bool threadStrips(const Subproblem &graph);
  void keepCarrier(const Subproblem &graph);
  void sweepStrips(const Subproblem &graph, const ScheduleDimension &carrier);

  // Fusion.cpp
  std::vector<Cluster> fuseBodies(const Subproblem &graph);
  /// Plans a prefix of `clusters` under one loop, and drops it from them.
  bool fuseStrips(const Subproblem &graph, llvm::ArrayRef<Cluster> &clusters);

  // LoopVersioning.cpp
  bool splitByDistance(const Subproblem &graph, const Nest &nest);
  bool runLastRowsFirst(const Subproblem &graph);
  bool splitAtHoles(const Subproblem &graph, const Nest &nest);

  // IndexSetSplitting.cpp, TimeTiling.cpp and Wavefront.cpp
  bool blockTriangle(const Subproblem &graph,
                     llvm::ArrayRef<ScheduleDimension> band);
  bool blockPivots(const Subproblem &graph);
  bool tileTime(const Subproblem &graph,
                llvm::ArrayRef<ScheduleDimension> band);
  bool jamWavefront(const Subproblem &graph, const Nest &nest,
                    llvm::ArrayRef<ScheduleDimension> band);
  bool splitAtPivot(const Subproblem &graph, const Nest &nest);

  // ShiftedFusion.cpp
  /// A serial loop along `carrier`, and all that is inside.
  void planSteps(Subproblem graph, const ScheduleDimension &carrier);
  bool fuseAcrossSteps(const Subproblem &graph,
                       const ScheduleDimension &carrier);

  // DataLayout.cpp
  /// `graph` has been planned, and repeats along `sweep` in steps of `step`. It
  /// gets compact copies of the arrays that `sweep` does not move.
  void packReusedArrays(const Subproblem &graph, const ScheduleDimension &sweep,
                        int64_t step);
  bool sweepAlignedCopies(const Subproblem &graph);
  void packArray(const Subproblem &graph, const Array &array,
                 unsigned contiguous, int64_t shift = 0);

  // Kernel.cpp
  void planKernel(const Subproblem &graph, const Nest &nest);

  // Remainders.cpp
  /// Sets how the partial tiles of each of `vectorTiles` run. It comes last,
  /// because packing changes which accesses are gathers.
  void chooseRemainderStrategies();

  std::vector<VectorTile> vectorTiles;
  ScheduleState &state;
  ScheduleTrace &trace;
  const PlanOptions &options;
  const Machine &machine;
  const std::optional<Misalignment> &misalignment;
};

/// The outermost dimensions that isl's scheduler finds, any order of which is
/// legal. Those that the loops around `graph` already fix are left out.
llvm::SmallVector<ScheduleDimension> findBand(const Subproblem &graph);

/// The same for repeated traversals of a grid: their loop, and the grid's
/// sides.
llvm::SmallVector<ScheduleDimension> findGridBand(const Subproblem &graph);

/// The names of the pieces of `graph`.
Strings getPieceNames(const DependenceGraph &graph);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_PLANNER_H
