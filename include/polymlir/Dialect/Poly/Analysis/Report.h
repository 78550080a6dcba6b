//===- Report.h - What is said about each nest ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_REPORT_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_REPORT_H

#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Isl/Isl.h"

namespace polymlir::poly {

/// The outermost loops of the original, which `nest` in `poly.stmt` counts.
llvm::SmallVector<mlir::Operation *> collectNests(ScopOp scop);

/// Whether the original has several loops, so that its parts can be raised.
bool isDivisible(ScopOp scop);

/// Records a clause for the remark on the nest that `stmt` came from, or on
/// all nests of the region. A clause that is there already is not repeated.
void addNote(StmtOp stmt, const llvm::Twine &clause);
void addNote(ScopOp scop, const llvm::Twine &clause);
void addNote(ScopOp scop, uint64_t nest, const llvm::Twine &clause);

/// The clauses recorded for a nest.
llvm::SmallVector<llvm::StringRef> getNotes(ScopOp scop, unsigned nest);

/// Records that `step`, such as "scheduling", ended with `error`, so that the
/// model of `scop` is not used.
void declineRegion(ScopOp scop, llvm::StringRef step,
                   const AttemptError &error);

/// Warns that a quota leaves `loop` as it was written.
void warnNotOptimized(mlir::Operation *loop, const llvm::Twine &reason);

struct Counter {
  llvm::StringRef name;
  int64_t value;
};

/// Emits a remark through MLIR's remark engine if one is active, under the
/// category `polymlir`, and otherwise as a diagnostic if `report` is set.
void emitReport(mlir::Operation *op, llvm::StringRef name, bool report,
                bool transformed, const llvm::Twine &text,
                llvm::ArrayRef<Counter> counters = {});

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_REPORT_H
