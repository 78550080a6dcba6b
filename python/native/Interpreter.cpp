//===- Interpreter.cpp - Native work beside the interpreter ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Python's C signal handler only sets a flag, and `signal.signal` replaces any
// other at any time. So no handler is installed here. A timer thread makes a
// long call stop at a safepoint and run `PyErr_CheckSignals`, which applies
// whatever disposition the program has chosen.
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

#include "polymlir/Jit/Stack.h"
#include "polymlir/Jit/Threads.h"

#include "llvm/ADT/ScopeExit.h"

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <dlfcn.h>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <sys/mman.h>
#include <utility>

using namespace polymlir;
namespace nb = nanobind;

/// Each check takes the GIL, for which it may wait 5 ms behind another thread.
constexpr std::chrono::milliseconds signalCheckInterval(100);

//===----------------------------------------------------------------------===//
// Interrupts
//===----------------------------------------------------------------------===//

namespace {

/// A thread that requests the interrupt handler periodically while the main
/// thread is in a call. It blocks while no call is in progress.
class InterruptTimer {
public:
  void beginCall() {
    ++callDepth;
    if (!isArmed)
      arm();
  }

  void endCall() {
    callDepth.store(callDepth - 1, std::memory_order_relaxed);
    Invocation::setInterruptRequest(false);
  }

  /// Ends the thread, so that a single-threaded program forks as one.
  void stopForFork() {
    std::unique_lock lock(mutex);
    while (thread) {
      pthread_t handle = *std::exchange(thread, std::nullopt);
      changed.notify_all();
      lock.unlock();
      pthread_join(handle, nullptr);
      lock.lock();
    }
    isArmed = false;
    lock.release();
  }

  void resumeAfterFork(bool isMainThreadGone) {
    if (isMainThreadGone)
      callDepth = 0;
    mutex.unlock();
    if (callDepth > 0)
      arm();
  }

private:
  void arm() {
    std::lock_guard lock(mutex);
    if (!thread)
      thread = startThread(minimumStackSize / 4, run, this);
    isArmed = thread.has_value();
    changed.notify_all();
  }

  static void *run(void *argument) {
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    auto &self = *static_cast<InterruptTimer *>(argument);
    auto isStopped = [&] { return self.thread != pthread_self(); };
    std::unique_lock lock(self.mutex);
    while (!self.changed.wait_for(lock, signalCheckInterval, isStopped)) {
      // Cleared first: a call that begins after the next load sees it.
      self.isArmed = false;
      bool isInCall = self.callDepth > 0;
      self.isArmed = isInCall;
      Invocation::setInterruptRequest(isInCall);
      self.changed.wait(lock, [&] { return self.isArmed || isStopped(); });
    }
    return nullptr;
  }

  /// The calls in progress on the main thread, which alone modifies it.
  std::atomic<int> callDepth = 0;
  std::atomic<bool> isArmed = false;
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<pthread_t> thread;
};

} // namespace

/// Never destroyed, because its thread runs until the process ends.
static InterruptTimer &timer = *new InterruptTimer();
static pthread_t mainThread;

static bool isMainThread() { return pthread_self() == mainThread; }

void polymlir::initializeInterrupts() {
  // `threading` is the fallback, since gevent replaces its identifiers.
  mainThread = gettid() == getpid()
                   ? pthread_self()
                   : nb::cast<pthread_t>(nb::module_::import_("threading")
                                             .attr("main_thread")()
                                             .attr("ident"));
  pthread_atfork([] { timer.stopForFork(); },
                 [] { timer.resumeAfterFork(/*isMainThreadGone=*/false); },
                 [] {
                   pthread_t previous =
                       std::exchange(mainThread, pthread_self());
                   timer.resumeAfterFork(previous != mainThread);
                 });
}

static bool runSignalHandlers() {
  PyGILState_STATE state = PyGILState_Ensure();
  bool succeeded = PyErr_CheckSignals() == 0;
  PyGILState_Release(state);
  return succeeded;
}

Invocation::InterruptHandler polymlir::getInterruptHandler() {
  return isMainThread() ? runSignalHandlers : nullptr;
}

static void releaseGILDuring(llvm::function_ref<void()> work) {
  ActiveWork active;
  PyThreadState *state = PyEval_SaveThread();
  llvm::scope_exit restore(
      [&] { blockOnThreadExit([&] { PyEval_RestoreThread(state); }); });
  work();
}

void polymlir::runWithoutGIL(llvm::function_ref<void()> work) {
  if (!isMainThread())
    return releaseGILDuring(work);
  timer.beginCall();
  llvm::scope_exit end([] { timer.endCall(); });
  releaseGILDuring(work);
}

//===----------------------------------------------------------------------===//
// Compilation
//===----------------------------------------------------------------------===//

namespace {

struct Job {
  ActiveWork active;
  std::packaged_task<void()> task;
};

} // namespace

/// MLIR's parser, printer and passes recurse once for each level of nesting.
constexpr size_t compilerStackSize = size_t{16} << 20;
/// The stack size when the system refuses such a thread.
constexpr size_t fallbackStackSize = size_t{4} << 20;

/// Returns true if the address space has room for a thread's stack and its heap
/// arena. Without an arena, glibc maps a page for each of its allocations.
static bool hasAddressSpaceForThread() {
  constexpr size_t size = size_t{256} << 20;
  void *probe =
      mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return probe != MAP_FAILED && munmap(probe, size) == 0;
}

static void *runJob(void *argument) {
  std::unique_ptr<Job>(static_cast<Job *>(argument))->task();
  return nullptr;
}

void polymlir::runInterruptibly(std::function<void()> work,
                                llvm::function_ref<void()> cancel) {
  auto *job = new Job{
      {}, std::packaged_task<void()>([work = std::move(work)]() mutable {
        // Destroyed here, where the stack is large, if it is the last owner.
        std::exchange(work, nullptr)();
      })};
  std::future<void> result = job->task.get_future();
  std::optional<pthread_t> thread;
  if (hasAddressSpaceForThread())
    thread = startThread(compilerStackSize, runJob, job);
  bool isInterrupted = false;
  releaseGILDuring([&] {
    if (!thread)
      return runWithStack(fallbackStackSize, [&] { runJob(job); });
    while (!isInterrupted &&
           result.wait_for(signalCheckInterval) != std::future_status::ready)
      isInterrupted = isMainThread() && !runSignalHandlers();
    if (isInterrupted)
      pthread_detach(*thread);
    else
      pthread_join(*thread, nullptr);
  });
  if (isInterrupted) {
    cancel();
    throw nb::python_error();
  }
  result.get();
}

//===----------------------------------------------------------------------===//
// Process exit
//===----------------------------------------------------------------------===//

/// Replaces `__cxa_atexit` for this module alone, which includes LLVM and MLIR:
/// a static destructor runs only if no `ActiveWork` exists.
[[gnu::visibility("hidden")]] int
registerDestructor(void (*function)(void *), void *object,
                   void *module) asm("__cxa_atexit");

int registerDestructor(void (*function)(void *), void *object, void *module) {
  using Destructor = std::pair<void (*)(void *), void *>;
  static auto registerWithLibc =
      reinterpret_cast<decltype(&registerDestructor)>(
          dlsym(RTLD_DEFAULT, "__cxa_atexit"));
  return registerWithLibc(
      [](void *argument) {
        std::unique_ptr<Destructor> destructor(
            static_cast<Destructor *>(argument));
        if (!ActiveWork::exists())
          destructor->first(destructor->second);
      },
      new Destructor(function, object), module);
}
