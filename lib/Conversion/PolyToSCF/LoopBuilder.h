//===- LoopBuilder.h - The loops of a schedule ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each loop scans a convex hull of the instances inside it, and each statement
// is guarded by the constraints that the hull does not imply, so no statement
// is duplicated. A nest that ends in straight-line code gets exactly two
// versions: an unmasked one for full tiles, and one for partial tiles.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_LOOPBUILDER_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_LOOPBUILDER_H

#include "BlockBuilder.h"

namespace polymlir::poly {

struct LoopOptions {
  /// Use threads however little work there is.
  bool force = false;
  /// Run parallel loops backwards on one thread.
  bool reverseParallel = false;
};

class LoopBuilder {
public:
  LoopBuilder(IndexBuilder &b, Storage &storage,
              ScheduleSpaceModel &scheduleSpace, LoopOptions options)
      : b(b), storage(storage), scheduleSpace(scheduleSpace), options(options) {
  }

  /// Builds `nodes` in order. `context` is a convex set that contains the
  /// current values of the enclosing induction variables.
  void buildSequence(llvm::ArrayRef<ScheduleNode> nodes,
                     const isl::set &context);

private:
  /// The straight-line body of a perfect nest of serial loops.
  struct Kernel {
    llvm::ArrayRef<ScheduleNode> body;
    BlockBuilder block;
    /// The number of loops around the block.
    unsigned depth;
    /// The outermost loop across which elements stay in registers.
    unsigned promotionDepth;
    /// { [serial induction variables] }: the full tiles, which need no mask.
    /// Null once the code has branched on it, or if no branch is needed.
    isl::set full;
    /// The loops being built are for partial tiles.
    bool isRemainder = false;
  };
  using Action = llvm::function_ref<void()>;

  void buildLoop(const ScheduleNode &loop, const isl::set &context);
  void buildKernel(const ScheduleNode &loop, const isl::set &context,
                   Kernel &kernel);
  void buildSplitLoop(const ScheduleNode &loop, const isl::set &context,
                      Kernel &kernel);
  void buildRemainder(llvm::ArrayRef<ScheduleNode> nodes, BlockBuilder &block,
                      const isl::set &context);
  void buildVersions(llvm::ArrayRef<ScheduleNode> nodes,
                     const isl::set &context);
  void scan(const ScheduleNode &loop, const isl::set &context,
            llvm::function_ref<void(const isl::set &)> body);

  isl::set uniteProjections(llvm::ArrayRef<ScheduleNode> nodes, unsigned depth);
  isl::set computeHull(llvm::ArrayRef<ScheduleNode> nodes, unsigned depth);
  isl::set computeFullTiles(llvm::ArrayRef<ScheduleNode> nodes);
  Interval buildRange(const ScheduleNode &loop, const isl::set &hull,
                      const isl::set &context);
  mlir::Value buildParallelThresholdCheck(const ScheduleNode &loop,
                                          const Interval &range);

  /// These thread `carried` through the op that they build.
  void buildFor(const Interval &range, bool isFinal,
                llvm::function_ref<void(mlir::Value)> body);
  void buildBranch(mlir::Value condition, Action whenTrue, Action whenFalse);
  void at(mlir::Value time, Action action);

  IndexBuilder &b;
  Storage &storage;
  ScheduleSpaceModel &scheduleSpace;
  LoopOptions options;
  llvm::SmallVector<mlir::Value> carried;
  bool inThreads = false;
  /// Set inside a remainder loop, which is not versioned again.
  bool isInRemainder = false;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_LOOPBUILDER_H
