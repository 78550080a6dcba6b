//===- Packing.h - Copy operands into a better layout -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_PACKING_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_PACKING_H

#include "polymlir/Dialect/Poly/Schedule/ScheduleState.h"

namespace polymlir::poly {

/// A request to precompute, into a local, each operand tree of a piece that is
/// invariant in the `reused` iterators.
struct Packing {
  /// The iterators along which the copy is reused.
  llvm::SmallVector<unsigned> reused;
  /// The iterator that is register-tiled. A tree must depend on it.
  unsigned tiled;
  /// { [outer schedule dimensions] -> [start of the first tile of `tiled`] },
  /// and the tile size.
  isl::aff origin;
  int64_t tileSize;
  /// The iterators of the innermost loops, outermost first.
  llvm::SmallVector<unsigned> swept;
  /// Whether the layout is [tile][swept][lane] and not [tile][lane][swept].
  bool lanesInnermost;
  /// Whether a tree that is one read, contiguous along `swept`, is copied too.
  bool copiesContiguous;
  /// If set, only trees that read this array are copied.
  const Array *array = nullptr;
};

/// Returns true if no piece of `graph` writes an element that `read`, of
/// `piece`, reads in the same iteration of the outer loops.
bool isReadOnly(const DependenceGraph &graph, const StatementPiece &piece,
                const Access &read);

/// The largest operand trees of `piece` that `packing` applies to.
llvm::SmallVector<mlir::Value> findPackableTrees(const DependenceGraph &graph,
                                                 const StatementPiece &piece,
                                                 const Packing &packing);

/// The arrays that `value`, in the body of `statement`, is computed from.
llvm::SmallVector<const Array *> findSourceArrays(const Statement &statement,
                                                  mlir::Value value);

/// Replaces the statement of `piece` by a clone that reads copies of `trees`.
/// Returns the pieces that make them, which must run before it.
std::vector<StatementPiece> packTrees(Scop &scop, StatementPiece &piece,
                                      llvm::ArrayRef<mlir::Value> trees,
                                      const Packing &packing);

/// Makes `nodes`, which are inside `depth` loops, work on a copy of the
/// elements of `array` that they access in one iteration of those loops, and
/// adds the statements that copy in and out. In the copy, the subscript
/// `contiguous` is last, and is increased by `shift`. Throws `LegalityError`.
void packArray(Scop &scop, NodeList &nodes, unsigned depth, const Array &array,
               unsigned contiguous, int64_t shift);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_PACKING_H
