//===- Flow.cpp - isl's dataflow analysis ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Isl/Flow.h"

#include "isl/flow.h"

#include <memory>

using namespace polymlir;

namespace {
/// What isl hands back to the callbacks for one access.
struct Label {
  unsigned position;
  llvm::function_ref<Nesting(unsigned, unsigned)> nestingOf;
};
} // namespace

static int levelBefore(void *first, void *second) {
  auto *label = static_cast<Label *>(first);
  Nesting nesting =
      label->nestingOf(label->position, static_cast<Label *>(second)->position);
  return int(2 * nesting.sharedLoops) + (nesting.firstIsAbove ? 1 : 0);
}

static isl_stat addDependence(isl_map *relation, int, void *label, void *flow) {
  isl::map &all = static_cast<Flow *>(flow)
                      ->dependences[static_cast<Label *>(label)->position];
  isl::map part = isl::manage(relation);
  all = all.is_null() ? part : all.unite(part);
  return all.is_null() ? isl_stat_error : isl_stat_ok;
}

Flow polymlir::computeFlow(
    llvm::ArrayRef<FlowAccess> accesses,
    llvm::function_ref<Nesting(unsigned, unsigned)> nestingOf) {
  llvm::SmallVector<Label> labels;
  for (auto [position, access] : llvm::enumerate(accesses)) {
    checked(access.relation);
    labels.push_back({unsigned(position), nestingOf});
  }
  llvm::ArrayRef<FlowAccess> writes = accesses.drop_back();
  Flow flow;
  flow.dependences.resize(writes.size());
  isl_access_info *problem =
      isl_access_info_alloc(accesses.back().relation.copy(), &labels.back(),
                            levelBefore, int(writes.size()));
  for (auto [write, label] : llvm::zip_first(writes, labels))
    problem = isl_access_info_add_source(problem, write.relation.copy(),
                                         write.isCertain, &label);
  std::unique_ptr<isl_flow, decltype(&isl_flow_free)> solution(
      isl_access_info_compute_flow(problem), isl_flow_free);
  if (!solution || isl_flow_foreach(solution.get(), addDependence, &flow) < 0)
    throw IslFailure();
  isl::map surely = isl::manage(isl_flow_get_no_source(solution.get(), 1));
  isl::map maybe = isl::manage(isl_flow_get_no_source(solution.get(), 0));
  flow.unwritten = checked(surely.unite(maybe).domain());
  return flow;
}
