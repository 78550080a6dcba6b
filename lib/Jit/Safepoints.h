//===- Safepoints.h - Interrupt polls and stack checks ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_JIT_SAFEPOINTS_H
#define POLYMLIR_LIB_JIT_SAFEPOINTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"

#include <cstdint>

namespace polymlir {

/// An i32. A safepoint calls the poll function if it is not zero.
inline constexpr llvm::StringLiteral pollFlagName = "polymlir.poll_flag";
/// `void()`: handles interrupts, and unwinds if the invocation has failed.
inline constexpr llvm::StringLiteral pollFunctionName = "polymlir.poll";
/// `i64(i64 count, i64 elementSize)`: returns `count`, or ends the invocation
/// if an alloca of that size would leave less than `stackMargin` bytes.
inline constexpr llvm::StringLiteral checkAllocaFunctionName =
    "polymlir.check_alloca";
/// `void()`: ends the invocation if less than `stackMargin` bytes are left.
inline constexpr llvm::StringLiteral checkFrameFunctionName =
    "polymlir.check_frame";

/// The bytes that a prologue may allocate before any check.
inline constexpr uint64_t staticFrameLimit = 256 << 10;
/// One such frame, and the frames of the C library and of signal handlers.
inline constexpr uint64_t stackMargin = staticFrameLimit + (128 << 10);

/// Adds a safepoint to each loop and recursive function of the optimised
/// `module` whose running time has no small bound.
void insertSafepoints(llvm::Module &module,
                      llvm::FunctionAnalysisManager &analyses);

/// Makes recursion and large or dynamic allocas in the optimised `module` end
/// the invocation instead of overflowing the stack.
void insertStackChecks(llvm::Module &module);

} // namespace polymlir

#endif // POLYMLIR_LIB_JIT_SAFEPOINTS_H
