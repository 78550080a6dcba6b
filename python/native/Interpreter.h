//===- Interpreter.h - Native work beside the interpreter -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_PYTHON_NATIVE_INTERPRETER_H
#define POLYMLIR_PYTHON_NATIVE_INTERPRETER_H

#include "polymlir/Jit/Invocation.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cxxabi.h>
#include <functional>
#include <unistd.h>

namespace polymlir {

/// Returns `work()`. A finalising interpreter before 3.14 calls `pthread_exit`
/// on a daemon thread that asks for the GIL. That unwinding would abort at a
/// `noexcept` frame, so the thread blocks here instead, as it does in 3.14.
template <typename Work>
auto blockOnThreadExit(Work work) {
  try {
    return work();
  } catch (abi::__forced_unwind &) {
    for (;;)
      pause();
  }
}

/// Records which thread handles signals. Call it once, with the GIL.
void initializeInterrupts();

/// Returns the handler for an `Invocation` on this thread. It is null unless
/// this is the main thread. When it fails, the Python exception is set.
Invocation::InterruptHandler getInterruptHandler();

/// Runs `work` without the GIL. On the main thread, the interrupt handler is
/// requested periodically in the meantime.
void runWithoutGIL(llvm::function_ref<void()> work);

/// Runs `work` on a new thread with a large stack, and waits for it without the
/// GIL. If a signal handler raises, calls `cancel` and throws at once. So
/// `work` must own all that it uses, and must not use Python. If no thread can
/// be created, `work` runs on this one, uninterrupted.
void runInterruptibly(std::function<void()> work,
                      llvm::function_ref<void()> cancel);

} // namespace polymlir

#endif // POLYMLIR_PYTHON_NATIVE_INTERPRETER_H
