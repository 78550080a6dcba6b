//===- PackArray.cpp - Pack an array for some statements ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes `statements` work on a compact copy of what they access of `array` in
// one iteration of their first `depth` loops. The subscript `contiguous` comes
// last in the copy, and is increased by `shift`. What is written is copied
// back, so it is legal for any array whose accesses do not depend on data.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyPackArray(ScheduleState &state, const ScheduleStep &step) {
  const Array &array = findArray(state, step.getString("array"));
  Strings statements = step.getStrings("statements");
  auto depth = unsigned(step.getInteger("depth", 0, scheduleDepthLimit));
  auto isSelected = [&](const NodeRef &node) {
    return containsStatement(node, statements);
  };
  NodeList *siblings = &state.nodes;
  for (unsigned level = 0; level <= depth; ++level) {
    auto found = llvm::find_if(*siblings, isSelected);
    if (found == siblings->end() ||
        (level < depth &&
         (!(*found)->isLoop() || (*found)->isUnrolledOrVectorized())))
      throw LegalityError{std::format(
          "'statements' names none that is inside {} serial or parallel loops",
          depth)};
    if (level < depth) {
      found->edit().sourceLevel.reset();
      siblings = &found->edit().body;
    }
  }
  auto first = llvm::find_if(*siblings, isSelected);
  auto last = llvm::find_if(llvm::reverse(*siblings), isSelected).base();
  NodeList nodes(first, last);
  if (last != siblings->end())
    last->edit().continuesPrevious = false;
  packWholeArray(
      state, nodes, depth, array,
      step.getInteger("contiguous", 0, array.rank - 1, array.rank - 1),
      step.getInteger("shift", 0, stepArgumentLimit, 0));
  siblings->insert_range(siblings->erase(first, last), nodes);
}
