//===- Primitives.h - What primitives are made of ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A primitive edits its own copy of the state, and throws `LegalityError` if
// the step is not legal. It has no threshold, and knows nothing of the machine.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_PRIMITIVES_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_PRIMITIVES_H

#include "Legality.h"
#include "polymlir/Dialect/Poly/Schedule/Packing.h"

namespace polymlir::poly {

#define POLY_PRIMITIVE(name, Name, arguments)                                  \
  void apply##Name(ScheduleState &state, const ScheduleStep &step);
#include "polymlir/Dialect/Poly/Schedule/Primitives.def"

/// Far more loops than any schedule needs.
constexpr unsigned scheduleDepthLimit = 32;

/// Records a remark on the nests that `pieces` came from.
void addRemark(ScheduleState &state, llvm::ArrayRef<StatementPiece> pieces,
               llvm::StringLiteral identifier, const std::string &text);

/// Adds the remarks on the schedule as a whole: the loop order of each nest,
/// and why a loop is scalar. All loops of `state` must be spelt out.
void addSummaryRemarks(ScheduleState &state);

/// "loops i, j and k".
std::string describeLoops(llvm::ArrayRef<std::string> names);

/// The source loop that the loop `name` derives from: `i` for `i.outer`.
std::string getSourceName(llvm::StringRef name);

/// The node that has the argument `statements` of `step`, and their indices.
std::pair<NodePosition, llvm::SmallVector<unsigned>>
findStatements(ScheduleState &state, const ScheduleStep &step);

/// Replaces the node of statements at `position`, and keeps `nodes` apart from
/// their neighbours.
void replaceStatements(const NodePosition &position, NodeList nodes);

/// The memref with the source name or the model's name `name`.
const Array &findArray(const ScheduleState &state, llvm::StringRef name);

/// Throws unless there is a loop for each of `names`.
void requireLoops(const ScheduleState &state,
                  llvm::ArrayRef<std::string> names);

/// Throws if `loop` is parallel, unrolled or vectorised.
void requireSerial(const TreeNode &loop);

/// A copy of `loop` around `body`, which stays apart from its neighbours.
NodeRef cloneLoop(const TreeNode &loop, NodeList body);

/// floor(row / divisor) mod modulus.
isl::aff computeDigit(const isl::aff &row, int64_t divisor, int64_t modulus);

/// `packTrees` and `packArray`, with their remarks.
NodeList packOperandTrees(ScheduleState &state, StatementPiece &piece,
                          llvm::ArrayRef<mlir::Value> trees,
                          const Packing &packing);
void packWholeArray(ScheduleState &state, NodeList &nodes, unsigned depth,
                    const Array &array, unsigned contiguous, int64_t shift);

// Band.cpp

/// Perfectly nested loops, taken apart to be rearranged.
struct Band {
  /// The index in `loops` of the loop `name`.
  unsigned findLevel(llvm::StringRef name) const;
  /// Lets `edit` change the rows of each piece in `body`.
  void editRows(llvm::function_ref<void(llvm::SmallVector<isl::aff> &)> edit);
  /// Strip-mines the loop at `level`, and inserts its loop of tiles at
  /// `target`.
  void stripMine(ScheduleState &state, unsigned level, unsigned target,
                 int64_t size, int64_t origin);

  /// The number of loops around the band.
  unsigned depth;
  /// From the outermost, with no bodies.
  std::vector<TreeNode> loops;
  NodeList body;
};

/// Calls `edit` on each band from the outermost to the innermost of the loops
/// `names`, after distributing what is not inside all of them. Then checks the
/// dependences.
void rewriteBands(ScheduleState &state, const ScheduleStep &step,
                  llvm::ArrayRef<std::string> names,
                  llvm::function_ref<void(Band &)> edit);

// Lanes.cpp

/// The unrolled or vector loops that one step adds.
struct Lanes {
  /// A loop of these lanes around `body`, which is inside `depth` loops.
  NodeRef wrap(NodeList body, unsigned depth) const;

  TreeNode loop;
  /// The depth of the loop that is strip-mined.
  unsigned outerDepth;
};

/// Makes `loop`, which is inside `depth` others, take `extent` iterations at a
/// time as lanes of `kind`, and checks the dependences. A loop that is short
/// and innermost already becomes the lanes itself. For any other, `place`
/// inserts them in the body, which it gets with its depth.
void createLanes(
    const ScheduleState &state, NodeRef &loop, unsigned depth, LoopKind kind,
    int64_t extent,
    llvm::function_ref<void(NodeList &, unsigned, const Lanes &)> place);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULE_PRIMITIVES_H
