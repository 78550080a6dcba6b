//===- ScheduleState.h - A schedule as a value ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A state is a tree of loops. Below them are nodes of statements, which run in
// the source's order for all the loops that are not yet above them:
//
//   loop i.outer                for io:
//     loop j.outer                for jo:
//       statements S0 S1            for i in tile: for j in tile: S0; for k: S1
//
// So every state is a complete and legal schedule. A primitive makes a new
// state that shares the unchanged subtrees, and the search plans the nodes of
// statements that a trace leaves.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULESTATE_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULESTATE_H

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"
#include "polymlir/Dialect/Poly/Schedule/RegionModel.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleTrace.h"

#include <expected>

namespace polymlir::poly {

/// A value that copies share until one of them is edited.
template <typename T>
class CopyOnWrite {
public:
  CopyOnWrite(T value = T()) : pointer(std::make_shared<T>(std::move(value))) {}

  const T &operator*() const { return *pointer; }
  const T *operator->() const { return pointer.get(); }
  T &edit() {
    if (pointer.use_count() > 1)
      pointer = std::make_shared<T>(*pointer);
    return *pointer;
  }

private:
  std::shared_ptr<T> pointer;
};

struct TreeNode;
using NodeRef = CopyOnWrite<TreeNode>;
using NodeList = std::vector<NodeRef>;

/// A loop, or statements. The schedule dimension of a loop at depth d is
/// `rows[d]` of each piece below it.
struct TreeNode {
  bool isLoop() const { return !body.empty(); }
  bool isUnrolledOrVectorized() const {
    return kind == LoopKind::Unroll || kind == LoopKind::Vector;
  }

  // A loop.
  NodeList body = {};
  std::string name = {};
  LoopKind kind = LoopKind::Serial;
  /// If not 0, the loop's values are in [0, `extent`).
  int64_t extent = 0;
  RemainderStrategy remainder = RemainderStrategy::Peel;
  int64_t threshold = 0;
  /// The value of the enclosing strip-mined loop at which its lanes start.
  int64_t laneOrigin = 0;
  /// Set if no step has chosen the loop: it only spells out the source loop at
  /// this level, and can be folded back into a node of statements.
  std::optional<unsigned> sourceLevel = std::nullopt;
  /// Set if the loop is known to carry no dependence.
  bool carriesNothing = false;

  // Statements.
  DependenceGraph graph = {};
  /// Whether `graph.edges` is up to date.
  bool hasEdges = false;
  /// There is one piece, and the loops around it tell its instances apart.
  bool isLeaf = false;

  /// This node and the one before it spell out one node of statements.
  bool continuesPrevious = false;
};

/// What a step did to the nest that `statement` came from.
struct ScheduleRemark {
  const Statement *statement;
  /// Stable, unlike `text`.
  llvm::StringRef identifier;
  std::string text;
};

struct ScheduleState {
  /// The schedule of `model` as it was written.
  explicit ScheduleState(RegionModel &model);

  RegionModel *model;
  NodeList nodes;
  std::vector<CopyOnWrite<ScheduleRemark>> remarks;
  /// If not 0, the widest vectors, in bits, that LLVM is to use on its own.
  int64_t preferredVectorBits = 0;
};

/// Applies one primitive. Throws only `IslFailure`.
std::expected<ScheduleState, LegalityError>
applyStep(const ScheduleState &state, const ScheduleStep &step);

/// Replaces the model of `op`, from which the state's model was made, and
/// records the remarks. With `marksStated`, the loops that steps chose are
/// marked as stated. Throws `IslFailure` before it changes anything.
void materializeSchedule(const ScheduleState &state, ScopOp op,
                         bool marksStated = false);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULESTATE_H
