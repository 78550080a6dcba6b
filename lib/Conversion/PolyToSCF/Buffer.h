//===- Buffer.h - Scalar and vector loads and stores ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_BUFFER_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_BUFFER_H

#include "IndexBuilder.h"

#include "polymlir/Target/Machine.h"

namespace polymlir::poly {

/// Up to this stride, contiguous loads and shuffles are faster than one load
/// for each lane.
constexpr int64_t shuffledStrideLimit = 4;

/// The positions of an access's lanes, in elements from the start of a buffer.
struct Address {
  /// The position of lane 0, or a vector with the position of each lane.
  mlir::Value first;
  /// The stride between lanes, if `first` is a scalar and `width` is not 0.
  mlir::Value step;
  unsigned width = 0;
};

/// The memory of an array, as a one-dimensional memref.
struct Buffer {
  mlir::TypedValue<mlir::MemRefType> memory;
  mlir::Value offset;
  llvm::SmallVector<mlir::Value> strides;
  /// The elements are `i1`, stored as bytes to allow vector loads and stores.
  bool holdsBooleans = false;

  /// The sum of each subscript times its stride.
  mlir::Value distance(IndexBuilder &b, mlir::ValueRange subscripts) const;
  mlir::Value distance(IndexBuilder &b,
                       llvm::ArrayRef<int64_t> subscripts) const;

  /// Returns true if a vector of the element type has the same memory layout as
  /// consecutive elements.
  bool holdsVectors() const;

  /// No memory is accessed where `predicate` is false. There, `load` returns an
  /// unspecified value that is not poison.
  mlir::Value load(IndexBuilder &b, const Address &address,
                   const Predicate &predicate) const;
  void store(IndexBuilder &b, mlir::Value value, const Address &address,
             const Predicate &predicate) const;
};

/// Returns the result of `build` if `condition` is true or null, else zero.
mlir::Value buildIf(IndexBuilder &b, mlir::Value condition, mlir::Type type,
                    llvm::function_ref<mlir::Value()> build);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_BUFFER_H
