//===- CheckBuilder.h - Integer arithmetic for run-time checks --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_CHECKBUILDER_H
#define POLYMLIR_LIB_JIT_CHECKBUILDER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Builders.h"

#include <cstdint>
#include <utility>

namespace polymlir {

using Predicate = mlir::arith::CmpIPredicate;

/// Returns the bits of the integers or indices in `type`, or in its lanes.
unsigned getBitWidth(mlir::Type type);

/// The layout of a strided memref, in elements. The values are wide.
struct StridedLayout {
  mlir::Value offset;
  llvm::SmallVector<mlir::Value> sizes;
  llvm::SmallVector<mlir::Value> strides;
};

/// Builds and folds the conditions of checks. A "wide" value is an i128, in
/// which sums of products of indices do not overflow.
struct CheckBuilder : mlir::ImplicitLocOpBuilder {
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// Returns `value` as a scalar or a splat of `type`, truncated if necessary.
  mlir::Value buildConstant(mlir::Type type, const llvm::APInt &value);
  mlir::Value buildConstant(mlir::Type type, int64_t value);
  mlir::Value buildBool(bool value);
  mlir::Value buildIndex(int64_t value);
  mlir::Value buildWide(int64_t value);
  /// Sign-extends an index to a wide value.
  mlir::Value widen(mlir::OpFoldResult index);

  mlir::Value add(mlir::Value lhs, mlir::Value rhs);
  mlir::Value subtract(mlir::Value lhs, mlir::Value rhs);
  mlir::Value multiply(mlir::Value lhs, mlir::Value rhs);
  mlir::Value compare(Predicate predicate, mlir::Value lhs, mlir::Value rhs);
  /// Compares `lhs` with a constant of its own type.
  mlir::Value compare(Predicate predicate, mlir::Value lhs, int64_t rhs);
  mlir::Value buildAnd(mlir::Value lhs, mlir::Value rhs);
  mlir::Value buildOr(mlir::Value lhs, mlir::Value rhs);
  mlir::Value buildNot(mlir::Value condition);
  /// Returns `thenValue()` if `condition` is true, and otherwise a zero of
  /// `type` without running the ops of `thenValue`.
  mlir::Value buildIf(mlir::Value condition, mlir::Type type,
                      llvm::function_ref<mlir::Value()> thenValue);

  /// Returns the size of `memref` along `dim`, as an index. The negative size
  /// that a view may have reads as 0.
  mlir::Value buildSize(mlir::Value memref, int64_t dim);
  StridedLayout buildLayout(mlir::Value memref);
  /// Returns the offset of the element of `layout` at the wide `indices`.
  mlir::Value buildOffset(const StridedLayout &layout,
                          mlir::ValueRange indices);
  /// Returns the least and the greatest offset of the elements of `layout`.
  std::pair<mlir::Value, mlir::Value>
  buildOffsetRange(const StridedLayout &layout);
  mlir::Value buildIsEmpty(const StridedLayout &layout);
};

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_CHECKBUILDER_H
