//===- Views.h - Conditions on views of memrefs -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_VIEWS_H
#define POLYMLIR_LIB_JIT_VIEWS_H

#include "CheckBuilder.h"

namespace polymlir {

/// Returns the memref that `memref` is a view of, or `memref` itself.
mlir::Value getViewRoot(mlir::Value memref);

/// Returns the defining op if `view` reinterprets a whole contiguous buffer.
mlir::memref::ReinterpretCastOp getReinterpretation(mlir::Value view);

/// Returns whether all of `view` is within the buffer that it reinterprets.
/// It is true unless `view` has a `getReinterpretation`.
mlir::Value buildIsWithinSource(CheckBuilder &b, mlir::Value view);

StridedLayout buildViewLayout(CheckBuilder &b,
                              mlir::memref::ReinterpretCastOp op);

/// Returns the number of elements of a ranked `memref`, as an index.
mlir::Value buildElementCount(CheckBuilder &b, mlir::Value memref);

/// Returns whether `memref` has the static strides of `type`, where they
/// matter.
mlir::Value buildHasStrides(CheckBuilder &b, mlir::Value memref,
                            mlir::MemRefType type);

/// Returns whether the dimensions of each group of `op` are contiguous.
mlir::Value buildIsCollapsible(CheckBuilder &b,
                               mlir::memref::CollapseShapeOp op);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_VIEWS_H
