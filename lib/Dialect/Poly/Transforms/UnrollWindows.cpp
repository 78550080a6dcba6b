//===- UnrollWindows.cpp - A sliding window as one tree -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The sum, minimum or maximum over a small window becomes one statement that
// combines each row of the window, and then the rows. Windows that lie above
// one another then have whole subtrees in common, which a register tile
// computes once. With no accumulator in between, the statement can also be
// merged with its user, and narrowed.
//
//===----------------------------------------------------------------------===//

#include "ForwardOperands.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_UNROLLWINDOWSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most reads in an unrolled window.
constexpr int64_t readLimit = 128;

/// Whether counter `dim` only ever offsets an outer counter.
static bool slides(const Statement &statement, unsigned dim) {
  bool isUsed = false;
  for (const Access &access : statement.accesses) {
    for (const isl::aff &row : getRows(access.function.as_multi_aff())) {
      if (!involves(row, dim))
        continue;
      auto step = [&](unsigned counter) {
        return std::abs(getCoefficient(row, isl::dim::in, counter));
      };
      if (access.isWrite() || hasFloor(row) ||
          llvm::none_of(llvm::seq(dim), [&](unsigned outer) {
            return step(outer) == step(dim);
          }))
        return false;
      isUsed = true;
    }
  }
  return isUsed && statement.op.getBody()->getArgument(dim).use_empty();
}

/// The values of the innermost counters that form a window, from the outermost.
static SmallVector<CounterRange> findWindow(const LeafWithLoops &place) {
  const Statement &statement = *place.run->statement;
  std::optional<Reduction> reduction = matchReduction(statement);
  unsigned rank = getDimCount(statement.domain);
  if (!reduction || place.loops.size() != rank ||
      statement.write().op.getValue().getDefiningOp()->getNumOperands() != 2 ||
      llvm::any_of(statement.accesses, [&](const Access &access) {
        return !access.isExact() || !holds(access.function.isa_multi_aff()) ||
               (access.array == statement.write().array && !access.isWrite() &&
                &access != reduction->accumulator);
      }))
    return {};
  SmallVector<CounterRange> window;
  int64_t reads = int64_t(statement.reads().size()) - 1;
  isl::space space = statement.domain.get_space();
  isl::set box = isl::set::universe(space);
  for (unsigned dim : llvm::reverse(llvm::seq(rank))) {
    isl::aff counter = variable(space, dim);
    std::optional<int64_t> least = computeMinimum(statement.domain, counter);
    std::optional<int64_t> most = computeMaximum(statement.domain, counter);
    if (!least || !most || *most - *least >= readLimit ||
        (reads *= *most - *least + 1) > readLimit ||
        place.loops[dim]->children.size() != 1 || !slides(statement, dim) ||
        llvm::any_of(llvm::seq(dim), [&](unsigned outer) {
          return involves(place.run->time.at(int(outer)), dim);
        }))
      break;
    box = box.intersect(counter.ge_set(constant(space, *least)))
              .intersect(counter.le_set(constant(space, *most)));
    if (!holds(statement.domain.eliminate(isl::dim::set, dim, rank - dim)
                   .intersect(box)
                   .is_subset(statement.domain)))
      break;
    window.insert(window.begin(), {*least, *most});
  }
  return window;
}

static void unrollWindows(ScopEditor &editor, int64_t &windows) {
  for (const Statement &statement : editor.scop.statements) {
    SmallVector<CounterRange> window =
        findWindow(editor.dataflow.placeOf(statement));
    if (window.empty())
      continue;
    editor.commit([&] { editor.unrollReduction(statement, window); });
    addNote(statement.op, "unrolled a sliding window");
    ++windows;
  }
  if (windows)
    forwardOperands(editor);
}

namespace {

struct UnrollWindows : poly::impl::UnrollWindowsPassBase<UnrollWindows> {
  using Base::Base;

  void runOnOperation() override {
    if (!editRegions(getOperation(),
                     {"window unrolling", maxOperations, report}, "windows",
                     unrollWindows))
      markAllAnalysesPreserved();
  }
};

} // namespace
