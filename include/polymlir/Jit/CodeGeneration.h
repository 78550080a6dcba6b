//===- CodeGeneration.h - Run the LLVM back end -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_CODEGENERATION_H
#define POLYMLIR_JIT_CODEGENERATION_H

#include "polymlir/Jit/Signature.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <string>

namespace polymlir {

enum class CodeFormat : uint8_t {
  /// LLVM IR, after LLVM's optimisations.
  LLVM,
  Assembly,
  /// An object file for `Library`, with an `Entry` for each signature.
  Object
};

/// Optimises a module in the LLVM dialect as `clang -O3` would. `cpu` is an
/// LLVM name or "native".
llvm::Expected<std::string> generateCode(mlir::ModuleOp module,
                                         llvm::ArrayRef<Signature> signatures,
                                         CodeFormat format,
                                         llvm::StringRef cpu);

/// The triple, name and features of this CPU: all that generated code assumes.
std::string describeHost();

} // namespace polymlir

#endif // POLYMLIR_JIT_CODEGENERATION_H
