//===- StatementCloning.h - Statements that a schedule adds -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_STATEMENTCLONING_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_STATEMENTCLONING_H

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"

namespace polymlir::poly {

/// Returns `function` with its range tuple, or its domain tuple, named `name`.
isl::multi_aff withRangeName(const isl::multi_aff &function,
                             llvm::StringRef name);
isl::multi_aff from(const isl::multi_aff &function, llvm::StringRef name);

/// Completes a clone. The mapping is from the original's values and ops.
using Edit = llvm::function_ref<void(StmtOp, const mlir::IRMapping &)>;

/// A clone of `statement` on `domain`, whose instance x stands for the
/// original's `instance(x)`.
const Statement *derive(Scop &scop, const Statement &statement,
                        const isl::set &domain, const isl::multi_aff &instance,
                        Edit edit);

/// A clone of the statement of `piece`, on the domain of `piece`. It keeps the
/// name, so that the sets and dependences of the piece still apply.
const Statement *cloneForPiece(Scop &scop, const StatementPiece &piece,
                               Edit edit);

/// Makes `clone` write `value` to `element`, and compute nothing else. It gets
/// `rank` iterator arguments, which it does not use.
void makeCopy(StmtOp clone, unsigned rank, mlir::Value value,
              const isl::multi_aff &element);

/// A piece for `copy`, whose first `depth` iterators are the loops around it.
/// Its name derives from that of `consumer`.
StatementPiece createCopyPiece(const Statement *copy, unsigned depth,
                               llvm::StringRef consumer);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_STATEMENTCLONING_H
