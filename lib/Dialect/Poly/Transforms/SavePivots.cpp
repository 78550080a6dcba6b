//===- SavePivots.cpp - Copies of the rows that others depend on ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A closure or an elimination updates every row of a table from row k, for each
// k in turn. No row may take its next step while another still needs it as a
// pivot, so each step sweeps the whole table. If the rows read a copy of the
// pivot instead, they depend on nothing else, and can take many steps at a
// time.
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "polymlir/Dialect/Poly/Transforms/Passes.h"
#include "polymlir/Isl/Spaces.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_SAVEPIVOTSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most reads of pivot rows in one loop.
constexpr size_t readLimit = 6;

namespace {

/// A loop over the rows of some tables. A column counts as a row here.
struct RowLoop {
  /// Its counter, and that of the loop over the pivots.
  unsigned dim, stepDim;
  /// The subscript that it moves, counted from the last.
  unsigned fromLast;
  SmallVector<const Statement *> body;
};

/// A read of a pivot row.
struct PivotRead {
  const Access *read;
  /// The counter of the rows, less its value at the pivot's row.
  isl::aff gap;
};

} // namespace

/// Whether the two innermost loops of `writer` sweep a table, again in each
/// iteration of the loop around them.
static bool sweepsTable(const Statement &writer) {
  const Access &write = writer.write();
  unsigned rank = getDimCount(writer.domain);
  return rank >= 3 && !write.array->isLocal() && write.array->rank >= 2 &&
         !write.involves(rank - 3) && write.involves(rank - 2) &&
         write.involves(rank - 1);
}

/// The loop of `writer` that is `fromLast` outside its innermost, unless that
/// has been rescheduled.
static std::optional<RowLoop> rowLoopOf(const Dataflow &dataflow,
                                        const Statement &writer,
                                        unsigned fromLast) {
  unsigned rank = getDimCount(writer.domain);
  RowLoop loop{rank - 1 - fromLast, rank - 3, fromLast, {}};
  for (const LeafWithLoops &place : dataflow.runs()) {
    if (sharedDepth(place, dataflow.placeOf(writer)) <= loop.dim)
      continue;
    const ScheduleLeaf &run = *place.run;
    isl::space space = run.domain.get_space();
    isl::multi_aff counters = buildTuple(space, buildVariables(space));
    if (place.loops.size() != getDimCount(run.domain) ||
        !holds(run.time.as_map().is_equal(counters.as_map())))
      return std::nullopt;
    loop.body.push_back(run.statement);
  }
  if (loop.body.empty())
    return std::nullopt;
  return loop;
}

/// How far the row that `write` is at lies past the one that `read` stays on,
/// in iterations of `loop`, on the space of `read`.
static std::optional<isl::aff> gapOf(const Access &write, const Access &read,
                                     const RowLoop &loop) {
  unsigned dim = loop.dim;
  if (write.isIndirect() || !read.isExact() ||
      !holds(write.function.isa_multi_aff()) ||
      !holds(read.function.isa_multi_aff()))
    return std::nullopt;
  int subscript = int(write.array->rank - 1 - loop.fromLast);
  isl::aff row = write.function.as_multi_aff().at(subscript),
           pivot = read.function.as_multi_aff().at(subscript);
  int64_t sign = getCoefficient(row, isl::dim::in, dim);
  std::optional<int64_t> first = asConstant(
      row.sub(variable(write.statement->domain.get_space(), dim).scale(sign)));
  if (std::abs(sign) != 1 || !first || hasFloor(pivot) ||
      !involves(pivot, loop.stepDim) ||
      involves(pivot, loop.stepDim + 1,
               getDimCount(read.statement->domain) - loop.stepDim - 1))
    return std::nullopt;
  return variable(read.statement->domain.get_space(), dim)
      .sub(pivot.add_constant(-*first).scale(sign));
}

/// The reads in `loop` that stay on one row of a table that it writes. Empty
/// unless all are of pivots with rows on both sides, which no band could tile.
static SmallVector<PivotRead> pivotReadsOf(const RowLoop &loop) {
  SmallVector<PivotRead> reads;
  for (const Statement *statement : loop.body) {
    for (const Access &read : statement->reads()) {
      const auto *writer =
          llvm::find_if(loop.body, [&](const Statement *other) {
            return other->write().array == read.array;
          });
      if (read.array->isLocal() || writer == loop.body.end() ||
          read.involves(loop.dim))
        continue;
      std::optional<isl::aff> gap = read.array->rank < 2
                                        ? std::nullopt
                                        : gapOf((*writer)->write(), read, loop);
      if (!gap || computeMinimum(statement->domain, *gap).value_or(-1) >= 0 ||
          computeMaximum(statement->domain, *gap).value_or(1) <= 0 ||
          reads.size() == readLimit)
        return {};
      reads.push_back({&read, *gap});
    }
  }
  return reads;
}

/// Makes the read use copies of its row: one from before the loop, and one from
/// after the pivot's own turn, if that changes the row.
static bool savePivot(ScopEditor &editor, const RowLoop &loop,
                      const PivotRead &pivot) {
  const Access &read = *pivot.read;
  const Statement &reader = *read.statement;
  const Array &table = *read.array;
  isl::space space = reader.domain.get_space();
  isl::aff zero = constant(space, 0);
  SmallVector<isl::aff> counters = buildVariables(space);
  SmallVector<isl::aff> others = counters;
  others.erase(others.begin() + loop.dim);
  counters[loop.dim] = counters[loop.dim].sub(pivot.gap);

  struct Version {
    /// { Reader[] }, and { Reader[] -> [copy] }
    isl::set readers;
    isl::multi_aff instance;
    const Statement *copy = nullptr;
  };
  SmallVector<Version, 2> versions = {
      {reader.domain, buildTuple(space, others)}};
  if (llvm::any_of(loop.body, [&](const Statement *writer) {
        auto step = [&](const Statement &statement) {
          return editor.dataflow.iterationOf(statement, loop.dim);
        };
        return writer->write().array == &table &&
               !holds(
                   read.relation.apply_range(writer->write().relation.reverse())
                       .is_disjoint(whereEqual(step(reader), step(*writer))));
      })) {
    versions.front().readers = reader.domain.intersect(pivot.gap.le_set(zero));
    versions.push_back({reader.domain.intersect(pivot.gap.gt_set(zero)),
                        buildTuple(space, counters)});
  }

  // The copies change nothing until they are read.
  const Array *saved = nullptr;
  isl::pw_multi_aff fromCopies;
  editor.commit([&] {
    saved = &editor.addLocal(others.size() + 1, table.elementType);
    for (auto [number, version] : llvm::enumerate(versions)) {
      isl::set domain =
          version.readers.apply(version.instance.as_map()).coalesce();
      // A function of the reader that ignores the row, as one of the copy.
      auto onCopy = [&](const isl::multi_aff &function) {
        SmallVector<isl::aff> point = buildVariables(domain.get_space());
        if (number == 0)
          point.insert(point.begin() + loop.dim,
                       constant(domain.get_space(), 0));
        return function.pullback(
            buildTuple(domain.get_space(), point).set_range_tuple(reader.name));
      };
      SmallVector<isl::aff> place = others;
      place.insert(place.begin() + loop.dim, constant(space, int64_t(number)));
      version.copy =
          &editor.addCopy(number ? Side::After : Side::Before,
                          *loop.body.back(), loop.dim + number, domain, table,
                          onCopy(read.function.as_multi_aff()));
      editor.redirect(
          version.copy->write(), *saved,
          withDomainName(onCopy(buildTuple(space, place)), version.copy->name));
      isl::pw_multi_aff piece =
          isl::pw_multi_aff(buildTuple(space, place))
              .intersect_domain(version.readers.gist(reader.domain));
      fromCopies = number ? fromCopies.union_add(piece) : piece;
    }
  });
  bool areCurrent = llvm::none_of(versions, [&](const Version &version) {
    isl::map toCopy = version.instance.as_map()
                          .intersect_domain(version.readers)
                          .set_range_tuple(version.copy->name);
    return editor.dataflow.isOverwritten(version.copy->reads().front(), reader,
                                         toCopy.reverse());
  });
  editor.commit([&] {
    if (areCurrent)
      return editor.redirect(read, *saved, fromCopies);
    for (const Version &version : versions)
      editor.erase(*version.copy);
  });
  return areCurrent;
}

static void savePivots(ScopEditor &editor, int64_t &saved) {
  // Copies join the statements as this goes.
  for (size_t position : llvm::seq(editor.scop.statements.size())) {
    const Statement &writer = editor.scop.statements[position];
    if (!sweepsTable(writer))
      continue;
    // The columns are of no use without the rows.
    for (unsigned fromLast : {1, 0}) {
      std::optional<RowLoop> loop =
          rowLoopOf(editor.dataflow, writer, fromLast);
      int64_t before = saved;
      for (const PivotRead &pivot :
           loop ? pivotReadsOf(*loop) : SmallVector<PivotRead>())
        saved += savePivot(editor, *loop, pivot);
      if (saved == before)
        break;
    }
  }
}

namespace {

struct SavePivots : poly::impl::SavePivotsPassBase<SavePivots> {
  using Base::Base;

  void runOnOperation() override {
    if (!editRegions(getOperation(), {"pivot saving", maxOperations, report},
                     "saved", savePivots))
      markAllAnalysesPreserved();
  }
};

} // namespace
