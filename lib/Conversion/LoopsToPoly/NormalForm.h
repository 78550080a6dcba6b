//===- NormalForm.h - Loops reduced to four ops -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Raising works on a throw-away copy of the loops. Besides ops with no effect
// it holds only `scf.for` on `index` with step 1 and no results, `scf.if`,
// `memref.load`, `memref.store`, and a `memref.alloca` for each local.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALFORM_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALFORM_H

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AffineExpr.h"

#include <string>

namespace polymlir::raising {

/// Thrown when the loops cannot be modelled. Like `IslFailure`, it may not
/// cross a frame of MLIR.
struct Refusal {
  /// Completes "not raised: ".
  std::string reason;
};

/// What makes a model more exact, and can be given up to get one at all.
struct Ambitions {
  /// Parameters from loads of arrays that the region writes elsewhere.
  bool writtenLoads = true;
  /// Views of higher rank for flat arrays.
  bool views = true;
  /// Unsigned readings of 64-bit values that may be negative.
  bool wideUnsigned = true;
  /// Remainders as a few cases, with no floor.
  bool periods = true;
  /// Subscripts with cases or floors.
  bool pieces = true;
  /// Domains from conditions with no loop under them.
  bool branches = true;
};

/// Thrown where the model may still be built without one ambition.
struct TooBold {
  bool Ambitions::*ambition;
};

/// Throws "<subject> at line N <problem>".
[[noreturn]] void refuse(const llvm::Twine &subject, mlir::Location loc,
                         const llvm::Twine &problem);
[[noreturn]] void refuse(mlir::Operation *op, const llvm::Twine &problem);

/// What must hold wherever some op runs.
struct Requirement {
  /// An `i1` that must be true, or an `index` that must be affine.
  mlir::Value value;
  /// Completes "checked at run time that ".
  llvm::StringRef reason;
};

constexpr llvm::StringLiteral noWrapReason = "no integer wraps around";

struct NormalForm {
  bool contains(mlir::Value value) const {
    return body->getParent()->isAncestor(value.getParentRegion());
  }
  bool isLocal(mlir::Value memref) const {
    return memref.getDefiningOp<mlir::memref::AllocaOp>() && contains(memref);
  }
  /// The loads and stores, in order.
  llvm::SmallVector<mlir::Operation *> accesses() const;

  mlir::Block *body;
  /// The original nest that an op of `body` came from.
  llvm::DenseMap<mlir::Operation *, unsigned> nests;
  /// The locals that end as results of the region.
  llvm::DenseMap<mlir::Value, unsigned> results;
  /// The condition on data under which a load or a store runs.
  llvm::DenseMap<mlir::Operation *, mlir::Value> predicates;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Requirement>>
      requirements;
};

/// Parts of a load or a store.
mlir::OpOperand &memrefOf(mlir::Operation *access);
mlir::OperandRange subscriptsOf(mlir::Operation *access);
void redirect(mlir::Operation *access, mlir::Value memref,
              mlir::ValueRange subscripts);

bool isScalar(mlir::Type type);
using poly::widthOf;

/// Builds the ops of the normal form. Index arithmetic is folded.
struct FormBuilder : mlir::ImplicitLocOpBuilder {
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  mlir::Value index(int64_t value);
  mlir::Value index(mlir::OpFoldResult value);
  mlir::Value add(mlir::Value lhs, mlir::Value rhs);
  mlir::Value sub(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mul(mlir::Value lhs, mlir::Value rhs);
  mlir::Value floorDiv(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mod(mlir::Value lhs, mlir::Value rhs);
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value lhs,
                      mlir::Value rhs);
  /// Converts between `index` and an integer type.
  mlir::Value convert(mlir::Value value, mlir::Type type,
                      bool isUnsigned = false);
  mlir::Value extent(mlir::Value memref, unsigned dim);
  mlir::Value expand(mlir::AffineExpr expr, unsigned numDims,
                     mlir::ValueRange operands);
  llvm::SmallVector<mlir::Value> expand(mlir::AffineMap map,
                                        mlir::ValueRange operands);
  /// Between subscripts and their place in row-major order. The first extent
  /// is not used.
  mlir::Value linearize(mlir::ValueRange subscripts, mlir::ValueRange extents);
  llvm::SmallVector<mlir::Value> delinearize(mlir::Value place,
                                             mlir::ValueRange extents);

  mlir::Value scalarLocal(mlir::Type type);
  mlir::Value load(mlir::Value local);
  void store(mlir::Value value, mlir::Value local);
};

class Invariants;
class Terms;

/// Copies `ops` to `form.body`, with the values in `escaping` as its results.
/// Only functions within `symbolScope` are inlined.
void normalize(llvm::ArrayRef<mlir::Operation *> ops,
               llvm::ArrayRef<mlir::Value> escaping,
               mlir::Operation *symbolScope, NormalForm &form);

/// Makes each access name a local or an invariant memref, such that no two of
/// those are known to be views of the same memory.
void foldViews(NormalForm &form, Invariants &invariants);

/// Leaves only those `scf.if`s that have an affine condition and no result.
/// The others become predicates and selects.
void flattenConditions(NormalForm &form, Terms &terms);

/// Gives a flat array a view of higher rank, if its subscripts have strides.
void delinearize(NormalForm &form, Terms &terms, Invariants &invariants);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_NORMALFORM_H
