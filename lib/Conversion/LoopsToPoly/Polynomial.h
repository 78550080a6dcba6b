//===- Polynomial.h - Subscripts with run-time strides ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_POLYNOMIAL_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_POLYNOMIAL_H

#include "Terms.h"

namespace polymlir::raising {

/// A number times values that are fixed in the region, read as signed.
struct Product {
  int64_t number = 1;
  llvm::SmallVector<mlir::Value, 2> factors;

  /// `*this / divisor`, if that is a product.
  std::optional<Product> dividedBy(const Product &divisor) const;
  bool hasFactorsOf(const Product &other) const;
  mlir::Value build(FormBuilder &builder) const;
};

struct Summand {
  Product scale;
  /// An affine value that varies, or null for 1.
  mlir::Value variable;

  bool hasRunTimeStride() const { return variable && !scale.factors.empty(); }
};

using Sum = llvm::SmallVector<Summand>;

mlir::Value buildSum(FormBuilder &builder, llvm::ArrayRef<Summand> sum);

/// An integer, multiplied out.
struct Polynomial {
  /// The operand of an extension. It was multiplied out as if it did not wrap.
  struct Extended {
    Sum sum;
    Interval range;
  };
  Sum sum;
  llvm::SmallVector<Extended, 1> extended;
};

/// A fixed sum stays whole where it multiplies a variable, and wherever it is
/// one of `atoms`.
std::optional<Polynomial> multiplyOut(mlir::Value value,
                                      llvm::ArrayRef<mlir::Value> atoms,
                                      Terms &terms, Invariants &invariants);

/// The one value that stands for a fixed integer and its signed extensions.
mlir::Value atomOf(mlir::Value value, Invariants &invariants);

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_POLYNOMIAL_H
