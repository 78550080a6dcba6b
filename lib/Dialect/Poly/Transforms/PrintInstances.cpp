//===- PrintInstances.cpp - A small run of each region, as JSON -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instances are listed and sorted by time. The nearest dependences then
// follow from playing their accesses in that order.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/IR/Scop.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ToolOutputFile.h"

#include <map>
#include <set>

namespace polymlir::poly {
#define GEN_PASS_DEF_PRINTINSTANCESPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
namespace json = llvm::json;

/// isl operations for one region, which is enough for some 50,000 instances.
constexpr uint64_t quota = 20'000'000;

namespace {
using Tuple = SmallVector<int64_t>;

struct Instance {
  const LeafWithLoops *place;
  isl::point point;
  Tuple time;
};

/// The accesses to an element that a later one may depend on.
struct History {
  std::optional<int64_t> writer;
  SmallVector<int64_t> readers;
};
} // namespace

static Tuple valueAt(const isl::pw_multi_aff &function,
                     const isl::point &point) {
  Tuple tuple;
  for (int row : llvm::seq(int(getSizeOrThrow(function.size()))))
    tuple.push_back(getIntegerOrThrow(function.at(row).eval(point)));
  return tuple;
}

/// The instances of each leaf with every parameter at `size`. A counter with a
/// range of over three times that keeps only `size` values, from the lowest
/// that any statement has in that position.
static SmallVector<isl::set> sampleOf(ArrayRef<LeafWithLoops> places, int size,
                                      bool &clipped) {
  SmallVector<isl::set> samples;
  std::map<unsigned, std::pair<int64_t, int64_t>> ranges;
  for (const LeafWithLoops &place : places) {
    isl::set domain = place.run->domain;
    for (unsigned position :
         llvm::seq(getSizeOrThrow(domain.dim(isl::dim::param))))
      domain = domain.fix_si(isl::dim::param, position, size);
    samples.push_back(domain);
    for (unsigned dim : llvm::seq(isEmpty(domain) ? 0 : getDimCount(domain))) {
      isl::aff counter = variable(domain.get_space(), dim);
      std::optional<int64_t> low = computeMinimum(domain, counter);
      std::optional<int64_t> high = computeMaximum(domain, counter);
      if (!low || !high)
        throw IslFailure();
      auto &range = ranges.try_emplace(dim, *low, *high).first->second;
      range = {std::min(range.first, *low), std::max(range.second, *high)};
    }
  }
  for (auto [dim, range] : ranges) {
    if (range.first + 3 * int64_t(size) > range.second)
      continue;
    clipped = true;
    for (isl::set &sample : samples)
      if (dim < getDimCount(sample))
        sample =
            sample.upper_bound_val(isl::dim::set, dim, range.first + size - 1);
  }
  return samples;
}

static bool runsEarlier(const Instance &first, const Instance &second) {
  for (unsigned loop : llvm::seq(sharedDepth(*first.place, *second.place)))
    if (first.time[loop] != second.time[loop])
      return first.time[loop] < second.time[loop];
  return first.place < second.place;
}

static json::Array nearestDependences(const Scop &scop,
                                      ArrayRef<Instance> instances) {
  // A subscript that any access computes from data tells no elements apart.
  std::map<const Array *, std::set<int64_t>> indirectDims;
  for (const Statement &statement : scop.statements)
    for (const Access &access : statement.accesses)
      for (int64_t dim : access.op.getIndirectDims())
        indirectDims[access.array].insert(dim);

  json::Array dependences;
  std::map<std::pair<const Array *, Tuple>, History> histories;
  for (auto [position, instance] : llvm::enumerate(instances)) {
    auto sink = int64_t(position);
    for (const Access &access : instance.place->run->statement->accesses) {
      Tuple element = valueAt(access.function, instance.point);
      for (int64_t dim : indirectDims[access.array])
        element[dim] = 0;
      History &history = histories[{access.array, element}];
      auto add = [&](int64_t source, StringRef kind) {
        if (source != sink)
          dependences.push_back(json::Object{{"source", source},
                                             {"sink", sink},
                                             {"array", access.array->name},
                                             {"kind", kind}});
      };
      if (access.isWrite()) {
        for (int64_t reader : history.readers)
          add(reader, "anti");
        if (history.writer && history.readers.empty())
          add(*history.writer, "output");
        history = {sink, {}};
      } else if (history.readers.empty() || history.readers.back() != sink) {
        if (history.writer)
          add(*history.writer, "flow");
        history.readers.push_back(sink);
      }
    }
  }
  return dependences;
}

static json::Value lineOf(Operation *op) {
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    return place.getLine();
  return nullptr;
}

static json::Object describe(const Scop &scop, int size) {
  bool clipped = false;
  std::vector<LeafWithLoops> places = collectLeaves(scop.schedule);
  json::Array runs;
  std::vector<Instance> instances;
  for (auto [place, sample] :
       llvm::zip_equal(places, sampleOf(places, size, clipped))) {
    const Statement &statement = *place.run->statement;
    json::Array loops;
    for (const ScheduleNode *loop : place.loops)
      loops.push_back(stringifyLoopKind(loop->kind));
    runs.push_back(json::Object{{"statement", statement.name},
                                {"line", lineOf(statement.op)},
                                {"writes", statement.write().array->name},
                                {"loops", std::move(loops)}});
    for (const isl::point &point : collectPoints(sample))
      instances.push_back({&place, point, valueAt(place.run->time, point)});
  }
  llvm::sort(instances, runsEarlier);

  json::Array listed;
  for (const Instance &instance : instances) {
    const Statement &statement = *instance.place->run->statement;
    Tuple counters = valueAt(
        isl::multi_aff::identity_on_domain(statement.domain.get_space()),
        instance.point);
    listed.push_back(json::Object{{"statement", statement.name},
                                  {"run", instance.place - places.data()},
                                  {"counters", json::Array(counters)},
                                  {"time", json::Array(instance.time)}});
  }
  auto function = scop.op->getParentOfType<FunctionOpInterface>();
  return json::Object{
      {"function", function ? json::fixUTF8(function.getName()) : ""},
      {"line", lineOf(scop.op)},
      {"clipped", clipped},
      {"runs", std::move(runs)},
      {"instances", std::move(listed)},
      {"dependences", nearestDependences(scop, instances)}};
}

namespace {
struct PrintInstances : poly::impl::PrintInstancesPassBase<PrintInstances> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (failed(print()))
      signalPassFailure();
  }

  LogicalResult print() {
    Location loc = getOperation().getLoc();
    if (size < 1)
      return emitError(loc, "size must be at least 1, not ") << int(size);
    json::Array regions;
    WalkResult walked = getOperation().walk([&](ScopOp op) -> WalkResult {
      IslContext context;
      if (!context.attempt(quota, [&] {
            regions.push_back(
                describe(*Scop::loadVerified(op, context.get()), size));
          }))
        return op.emitOpError("has too many instances to print at size ")
               << int(size);
      return WalkResult::advance();
    });
    if (walked.wasInterrupted())
      return failure();
    std::string error;
    std::unique_ptr<llvm::ToolOutputFile> file = openOutputFile(output, &error);
    if (!file)
      return emitError(loc, error);
    file->os() << json::Object{{"size", int(size)},
                               {"regions", std::move(regions)}}
               << '\n';
    file->os().flush();
    file->keep();
    return success();
  }
};
} // namespace
