//===- Traps.h - Failures that end a call, not the process ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_TRAPS_H
#define POLYMLIR_JIT_TRAPS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"

#include <cstdint>
#include <string>
#include <vector>

namespace polymlir {

/// An exception that compiled code can raise.
struct Trap {
  /// The name of a built-in Python exception.
  std::string exception;
  /// Except in an `AssertionError`, `{first}` and `{second}` stand for those
  /// arguments of `polymlir_fail`, and `{buffer}` for the name of a memref.
  std::string message;
};

/// The `code` of `polymlir_fail` for the trap at index 0. Lower codes are the
/// module's own.
inline constexpr int64_t firstTrapCode = int64_t{1} << 30;
/// The bits of `code` from here on hold the `getBorrowedPointer` of the
/// argument that `{buffer}` belongs to, or 0.
inline constexpr int64_t pointerShift = 32;

/// Returns true if every OpenMP construct in `module` lets a thread leave its
/// region early. Tasks, `ordered`, cancellation and locks do not.
bool usesOnlyBasicOpenMP(mlir::ModuleOp module);

/// Returns true if a buffer that `module` allocates may be reachable after a
/// failed call: through memory, a raw pointer or an external function.
bool mayRetainBuffers(mlir::ModuleOp module);

/// Inserts calls of `polymlir_fail`, and appends their exceptions to `traps`.
class TrapBuilder {
public:
  TrapBuilder(mlir::ModuleOp module, std::vector<Trap> &traps);

  /// Returns true if a call may be ended just before `op`.
  bool canTrapAt(mlir::Operation *op) const;

  /// Raises `trap` unless `condition` is true. `first` and `second` are indices
  /// and `buffer` is a memref; each may be null.
  void failUnless(mlir::ImplicitLocOpBuilder b, mlir::Value condition,
                  Trap trap, mlir::Value first = {}, mlir::Value second = {},
                  mlir::Value buffer = {});

  /// Replaces each `cf.assert`, which would abort. Emits an error and fails if
  /// one is where `canTrapAt` is false.
  mlir::LogicalResult trapAssertions();

  /// Ends the call with `outOfMemoryCode` where a `memref.alloc` or a
  /// `memref.realloc` fails and the program does not test for that. Before the
  /// optimiser, such a test would keep the loops around it from being raised.
  mlir::LogicalResult trapAllocations();

  mlir::ModuleOp getModule() const { return module; }

private:
  void buildFailCall(mlir::ImplicitLocOpBuilder &b, mlir::ValueRange operands);

  mlir::ModuleOp module;
  std::vector<Trap> &traps;
  /// Unless `usesOnlyBasicOpenMP`: the OpenMP ops, and the functions that they
  /// may call.
  llvm::DenseSet<mlir::Operation *> blockedOps;
};

} // namespace polymlir

#endif // POLYMLIR_JIT_TRAPS_H
