//===- Translation.h - Integers as isl functions ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TRANSLATION_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TRANSLATION_H

#include "Terms.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Isl/Algebra.h"

#include "llvm/ADT/MapVector.h"

#include <deque>

namespace polymlir::raising {

/// The iterations in which a block of the normal form runs.
struct Scope {
  llvm::SmallVector<mlir::Value> counters;
  /// { [counters] }
  isl::set domain;
  /// { : `domain` is not what the original executes }
  isl::set invalid;
};

/// A function or a set on the counters, and the parameters where it is wrong.
template <typename T>
struct Modelled {
  T object;
  isl::set invalid;
};

/// Translates affine values to isl. It declares the parameters and preloads
/// that they need in the model block, and gathers what it assumes.
class Translation {
public:
  Translation(isl::ctx ctx, const NormalForm &form, Invariants &invariants,
              Terms &terms);

  using Function = Modelled<isl::pw_aff>;
  using Set = Modelled<isl::set>;

  /// The scope of the region's own block, of a loop's body, and of a branch.
  const Scope &enter(mlir::Block *body);
  const Scope &enter(mlir::scf::ForOp loop);
  const Scope &enter(mlir::scf::IfOp op, bool isThen);
  /// Null for a block that never runs.
  const Scope *scopeOf(mlir::Block *block) const {
    return scopes.lookup(block);
  }

  Function functionOf(mlir::Value value, Reading reading, const Scope &scope);
  Set setOf(mlir::Value condition, const Scope &scope);

  /// Assumes that no iteration is in `wrong`, and gives the parameters that
  /// this excludes. Gives nothing if no run of the scope would be left.
  std::optional<isl::set> exclude(const isl::set &wrong, const Scope &scope,
                                  llvm::StringRef reason);

  /// { : every assumption holds }
  isl::set context() const;
  /// Appends a `poly.assume` for each reason.
  void declareAssumptions(mlir::Location loc);

  /// The loads that became `poly.preload`s.
  llvm::ArrayRef<mlir::memref::LoadOp> preloaded() const { return loads; }

private:
  struct Preload {
    poly::PreloadOp op;
    isl::set when;
  };

  /// `parameters`, less what their types say anyway.
  isl::set simplify(const isl::set &parameters) const;
  const Scope &addScope(mlir::Block *block, Scope scope);
  Function translate(mlir::Value value, const Scope &scope);
  Function apply(const Term &term, const Scope &scope);
  std::optional<Function> divideByCases(const Term &term,
                                        const isl::pw_aff &dividend,
                                        const isl::pw_aff &divisor,
                                        const Scope &scope);
  Set translateCondition(mlir::Value condition, const Scope &scope);
  Set compare(mlir::arith::CmpIOp op, const Scope &scope);
  Set within(const isl::pw_aff &counter, mlir::Value limit, bool isUpper,
             const Scope &scope);
  isl::pw_aff parameter(mlir::Value value, const Scope &scope);
  mlir::Value hoist(mlir::Value value);
  mlir::Value preload(mlir::memref::LoadOp load);

  isl::ctx ctx;
  const NormalForm &form;
  Invariants &invariants;
  Terms &terms;
  /// { : false }
  isl::set nowhere;
  /// { : each parameter is within its type and the limit }
  isl::set ranges;
  llvm::DenseMap<mlir::Value, isl::id> parameters;
  llvm::SmallVector<Preload> preloads;
  llvm::SmallVector<mlir::memref::LoadOp> loads;
  llvm::MapVector<llvm::StringRef, isl::set> excluded;
  unsigned conditionDepth = 0;
  bool hasPeriods = false;
  std::deque<Scope> allScopes;
  llvm::DenseMap<mlir::Block *, const Scope *> scopes;
  llvm::DenseMap<std::pair<mlir::Value, const Scope *>, Function> functions;
  llvm::DenseMap<std::pair<mlir::Value, const Scope *>, Set> sets;
};

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TRANSLATION_H
