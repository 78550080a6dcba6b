//===- StackBudgets.cpp - How much a stack frame may grow -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/StackBudgets.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace polymlir;

constexpr int64_t functionBudget = 128 << 10;

StackBudgets::StackBudgets(ModuleOp module) {
  const CallGraph graph(module);
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd();
       ++component)
    for (const CallGraphNode *node : *component)
      if (component.hasCycle() && !node->isExternal())
        remainingBytes[node->getCallableRegion()->getParentOp()] = 0;
  // A call through a pointer may recurse too.
  module.walk([&](CallOpInterface call) {
    if (isa<Value>(call.getCallableForCallee()))
      getRemainingBytes(call) = 0;
  });
}

int64_t &StackBudgets::getRemainingBytes(Operation *op) {
  return remainingBytes
      .try_emplace(op->getParentOfType<FunctionOpInterface>(), functionBudget)
      .first->second;
}
