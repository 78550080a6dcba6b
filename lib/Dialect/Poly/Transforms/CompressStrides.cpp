//===- CompressStrides.cpp - Counts only the points that run --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under `if (i + j) % 2 == 0` half of the lanes along `j` would idle. Counted
// by `k`, with `j = i + 2k`, all of them work.
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include <numeric>

namespace polymlir::poly {
#define GEN_PASS_DEF_COMPRESSSTRIDESPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The longest period that is unrolled.
constexpr int64_t periodLimit = 4;

/// { New[] -> Stmt[] }, with a last counter that has no gaps, if it had any.
static std::optional<isl::multi_aff> withoutGaps(const LeafWithLoops &place) {
  const isl::set &domain = place.run->statement->domain;
  // Statements that share the loop may run at the points in between.
  std::optional<Stride> stride = place.loops.back()->children.size() == 1
                                     ? strideOfLast(domain)
                                     : std::nullopt;
  if (!stride)
    return std::nullopt;
  isl::space space = domain.get_space();
  unsigned last = getDimCount(domain) - 1;
  return isl::multi_aff::identity_on_domain(space).set_at(
      int(last), stride->offset.add(variable(space, last).scale(stride->step)));
}

/// The period with which floors in subscripts follow the last counter.
static int64_t periodOf(const Statement &statement) {
  int64_t period = 1;
  for (const Access &access : statement.accesses)
    for (const Piece &piece : getPieces(access.function))
      for (const isl::aff &row : getRows(piece.function))
        for (unsigned floor :
             llvm::seq(getSizeOrThrow(isl_aff_dim(row.get(), isl_dim_div))))
          if (isl::aff argument = floorArgument(row, floor);
              getCoefficient(row, isl::dim::div, floor) != 0 &&
              involves(argument, getDimCount(statement.domain) - 1))
            period = std::lcm(
                period, std::min(getDenominator(argument), periodLimit + 1));
  return period;
}

static void compressStrides(ScopEditor &editor, int64_t &recounted) {
  for (const LeafWithLoops &place : editor.dataflow.runs()) {
    const Statement &statement = *place.run->statement;
    unsigned rank = getDimCount(statement.domain);
    if (rank == 0 || place.loops.empty())
      continue;
    isl::set domain;
    std::optional<isl::multi_aff> instance = withoutGaps(place);
    if (instance) {
      domain = statement.domain.preimage(*instance);
    } else if (int64_t period = periodOf(statement);
               period > 1 && period <= periodLimit &&
               holds(statement.write().relation.is_injective())) {
      isl::space space = extendTo(statement.domain, rank + 1)
                             .get_space()
                             .set_tuple_id(isl::dim::set, statement.name);
      SmallVector<isl::aff> counters = llvm::map_to_vector(
          llvm::seq(rank), [&](unsigned dim) { return variable(space, dim); });
      isl::aff phase = variable(space, rank);
      counters.back() = counters.back().scale(period).add(phase);
      instance = buildTuple(space, counters).set_range_tuple(statement.name);
      domain = statement.domain.preimage(*instance)
                   .intersect(phase.ge_set(constant(space, 0)))
                   .intersect(phase.lt_set(constant(space, period)));
    } else {
      continue;
    }
    editor.commit([&] { editor.recount(statement, domain, *instance); });
    ++recounted;
  }
}

namespace {

struct CompressStrides : poly::impl::CompressStridesPassBase<CompressStrides> {
  using Base::Base;

  void runOnOperation() override {
    if (!editRegions(getOperation(),
                     {"stride compression", maxOperations, report}, "recounted",
                     compressStrides))
      markAllAnalysesPreserved();
  }
};

} // namespace
