//===- GatherUpdates.cpp - Counts updates by their target -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In `c[i + j] += a[i] * b[j]` no loop stays on one element, so nothing can be
// kept in a register. Counted by `k = i + j` and `-j`, the same instances are
// `c[k] += a[k - j] * b[j]`, an ordinary convolution. Only the names of the
// instances change; the schedule is restated to keep their order.
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_GATHERUPDATESPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The largest stride of an upsampling whose phases are still unrolled.
constexpr int64_t strideLimit = 4;

namespace {

/// A written subscript `stride * position + offset`, of two counters.
struct Scatter {
  unsigned position, offset;
  int64_t stride;
};

} // namespace

static std::optional<int64_t> extentOf(const isl::set &domain, unsigned dim) {
  isl::aff counter = variable(domain.get_space(), dim);
  std::optional<int64_t> least = computeMinimum(domain, counter);
  std::optional<int64_t> most = computeMaximum(domain, counter);
  return least && most ? std::optional(*most - *least + 1) : std::nullopt;
}

static SmallVector<Scatter> findScatters(const Statement &statement) {
  const Access &write = statement.write();

  auto others =
      llvm::make_filter_range(statement.reads(), [&](const Access &read) {
        return read.array == write.array;
      });
  if (!write.isExact() || !holds(write.function.isa_multi_aff()) ||
      others.empty() || !llvm::all_of(others, isAccumulator) ||
      holds(write.relation.is_injective()))
    return {};
  SmallVector<isl::aff> subscripts = getRows(write.function.as_multi_aff());
  SmallVector<Scatter> scatters;
  for (const isl::aff &row : subscripts) {
    SmallVector<unsigned> dims = llvm::filter_to_vector(
        llvm::seq(getDimCount(statement.domain)),
        [&](unsigned dim) { return involves(row, dim); });
    if (hasFloor(row) || dims.size() != 2 ||
        llvm::count_if(subscripts, [&](const isl::aff &other) {
          return involves(other, dims[0]) || involves(other, dims[1]);
        }) != 1)
      continue;
    auto factor = [&](unsigned dim) {
      return getCoefficient(row, isl::dim::in, dim);
    };
    auto reach = [&](unsigned dim) {
      return std::pair(factor(dim),
                       extentOf(statement.domain, dim).value_or(INT64_MAX));
    };
    if (reach(dims[0]) < reach(dims[1]))
      std::swap(dims[0], dims[1]);
    if (factor(dims[1]) == 1 && factor(dims[0]) <= strideLimit &&
        extentOf(statement.domain, dims[1]).value_or(INT64_MAX) >
            factor(dims[0]))
      scatters.push_back({dims[0], dims[1], factor(dims[0])});
  }
  return scatters;
}

/// { New[] -> Stmt[] }. Counters that move the write come first. The others
/// follow in their order, each scatter's in the place of its outer counter.
static isl::multi_aff recount(const Statement &statement,
                              ArrayRef<Scatter> scatters) {
  unsigned rank = getDimCount(statement.domain);
  auto phases = llvm::count_if(
      scatters, [](const Scatter &scatter) { return scatter.stride > 1; });
  isl::space space = extendTo(statement.domain, rank + phases)
                         .get_space()
                         .set_tuple_id(isl::dim::set, statement.name);
  SmallVector<isl::aff> counters(rank, constant(space, 0));
  unsigned taken = 0;
  auto addNext = [&](unsigned dim) {
    counters[dim] = counters[dim].add(variable(space, taken++));
  };
  auto scatterAt = [&](unsigned dim) {
    return llvm::find_if(scatters, [&](const Scatter &scatter) {
      return scatter.position == dim || scatter.offset == dim;
    });
  };
  unsigned first = 0;
  for (; scatterAt(first) == scatters.end(); ++first)
    addNext(first);
  auto movesWrite = [&](unsigned dim) {
    return statement.write().involves(dim);
  };
  for (unsigned dim : llvm::seq(first, rank))
    if (const Scatter *scatter = scatterAt(dim);
        scatter == scatters.end() ? movesWrite(dim) : scatter->position == dim)
      addNext(dim);
  for (const Scatter &scatter : scatters)
    if (scatter.stride > 1)
      addNext(scatter.offset);
  for (unsigned dim : llvm::seq(first, rank)) {
    const Scatter *scatter = scatterAt(dim);
    if (!movesWrite(dim))
      addNext(dim);
    if (scatter == scatters.end() ||
        dim != std::min(scatter->position, scatter->offset))
      continue;
    // One element's updates come in the order of the outer counter.
    isl::aff step =
        variable(space, taken++).scale(dim == scatter->position ? 1 : -1);
    counters[scatter->position] = counters[scatter->position].add(step);
    counters[scatter->offset] =
        counters[scatter->offset].sub(step.scale(scatter->stride));
  }
  return buildTuple(space, counters).set_range_tuple(statement.name);
}

static void gatherUpdates(ScopEditor &editor, int64_t &gathered) {
  for (const Statement &statement : editor.scop.statements) {
    SmallVector<Scatter> scatters = findScatters(statement);
    if (scatters.empty())
      continue;
    isl::multi_aff instance = recount(statement, scatters);
    isl::set domain = statement.domain.preimage(instance);
    for (const Scatter &scatter : scatters) {
      if (scatter.stride == 1)
        continue;
      isl::aff offset = instance.at(scatter.offset);
      isl::aff phase = variable(
          domain.get_space(),
          *llvm::find_if(llvm::seq(getDimCount(domain)),
                         [&](unsigned dim) { return involves(offset, dim); }));
      domain = domain.intersect(phase.ge_set(constant(domain.get_space(), 0)))
                   .intersect(phase.lt_set(
                       constant(domain.get_space(), scatter.stride)));
    }

    editor.commit([&] { editor.recount(statement, domain, instance); });
    addNote(statement.op, "gathered the updates of each element");
    ++gathered;
  }
}

namespace {

struct GatherUpdates : poly::impl::GatherUpdatesPassBase<GatherUpdates> {
  using Base::Base;

  void runOnOperation() override {
    if (!editRegions(getOperation(),
                     {"gathering of updates", maxOperations, report},
                     "gathered", gatherUpdates))
      markAllAnalysesPreserved();
  }
};

} // namespace
