//===- Signature.h - What a caller must pass --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_SIGNATURE_H
#define POLYMLIR_JIT_SIGNATURE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir {
class AsmParserState;
} // namespace mlir

namespace polymlir {

/// A size, stride or offset, if the type fixes it.
using Extent = std::optional<int64_t>;

/// An argument or result of a function.
struct Operand {
  /// As written in the source, or empty.
  std::string name;
  std::string type;
  /// The type of a scalar, or of the elements of a strided memref. For any
  /// other type it is that type.
  std::string element;
  bool isArray = false;
  std::vector<Extent> sizes;
  std::vector<Extent> strides;
  Extent offset;
  /// The layout is the identity, which fixes the strides in terms of the sizes.
  bool isContiguous = false;
  bool mayBeWritten = false;
  bool isNoAlias = false;
};

struct Signature {
  std::string name;
  std::vector<Operand> arguments;
  std::vector<Operand> results;
};

Signature describeFunction(mlir::func::FuncOp function,
                           const mlir::AsmParserState &names);

} // namespace polymlir

#endif // POLYMLIR_JIT_SIGNATURE_H
