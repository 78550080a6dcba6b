//===- Flow.h - isl's dataflow analysis -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_ISL_FLOW_H
#define POLYMLIR_ISL_FLOW_H

#include "polymlir/Isl/Isl.h"

#include "llvm/ADT/ArrayRef.h"

namespace polymlir {

struct FlowAccess {
  /// { [the counters of the enclosing loops] -> Element[] }
  isl::map relation;
  bool isCertain;
};

/// How two accesses lie in the text.
struct Nesting {
  unsigned sharedLoops;
  bool firstIsAbove;
};

struct Flow {
  /// For each write, { Write[] -> Read[] } or null.
  llvm::SmallVector<isl::map> dependences;
  /// The instances of the read that no certain write comes before.
  isl::set unwritten;
};

/// The last of `accesses` is a read, and the others are writes. `nestingOf`
/// takes two positions in `accesses`, and must not throw.
Flow computeFlow(llvm::ArrayRef<FlowAccess> accesses,
                 llvm::function_ref<Nesting(unsigned, unsigned)> nestingOf);

} // namespace polymlir

#endif // POLYMLIR_ISL_FLOW_H
