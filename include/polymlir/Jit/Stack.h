//===- Stack.h - Stack space for native code --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_STACK_H
#define POLYMLIR_JIT_STACK_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace polymlir {

/// The stack size that compiled code and the linker may assume, in bytes.
inline constexpr size_t minimumStackSize = size_t{1} << 20;

/// Returns the unused bytes of the stack that this thread is running on, or 0
/// if the bounds of that stack are unknown.
size_t getFreeStackSize();

/// Runs `work` on this thread with at least `size` bytes of stack, switching to
/// a private stack if necessary. Propagates the exceptions of `work`. Throws
/// `std::bad_alloc` if the private stack cannot be allocated.
void runWithStack(size_t size, llvm::function_ref<void()> work);

} // namespace polymlir

#endif // POLYMLIR_JIT_STACK_H
