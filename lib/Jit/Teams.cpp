//===- Teams.cpp - Parallel regions that can fail -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomp supplies the threads of a team. It cannot recover from a thread that
// leaves a region early: the others would wait for it at a barrier or a lock,
// and an unfinished loop would corrupt the next one. So barriers, locks and the
// distribution of loop iterations are implemented here, with their state in the
// `Team`. Each thread unwinds to the end of the region, and the thread that
// started the team goes on unwinding after the join.
//
//===----------------------------------------------------------------------===//

#include "Teams.h"

#include "OpenMPRuntime.h"
#include "ThreadContext.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdarg>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>

using namespace polymlir;

/// An outlined region. It takes the thread's two identifiers, then pointers.
using Region = void (*)(int32_t *threadId, int32_t *boundId, ...);
using Lock = std::atomic<int32_t>;

struct polymlir::Team {
  /// The context of the thread that starts the team, or null.
  ThreadContext *parent;
  Region region;
  llvm::ArrayRef<void *> arguments;
  bool canUnwind;
  bool isOutermost;
  /// The next iteration to hand out, numbered as in `ThreadContext::loop`.
  alignas(64) std::atomic<uint64_t> nextIteration = 0;
  /// The arrivals of threads at all barriers so far.
  alignas(64) std::atomic<uint64_t> arrivalCount = 0;
  std::atomic<uint64_t> finishedWorkerCount = 0;
};

/// The entry points of libomp that the replacements use.
static struct {
  void (*forkCall)(void *location, int32_t argumentCount, Region region, ...);
  void (*pushThreadCount)(void *location, int32_t threadId, int32_t count);
  int32_t (*getThreadId)(void *location);
  size_t (*getStackSize)();
  int (*getBlockTime)();
  int (*getLevel)();
  int (*getActiveLevel)();
  int (*getMaxActiveLevels)();
  int (*getMaxThreads)();
  int (*getThreadLimit)();
  int (*getTeamSize)();
} libomp;

/// The `num_threads` clause of this thread's next region, or 0.
static thread_local int32_t requestedTeamSize;
/// The size of this thread's last outermost team, whose workers libomp keeps.
static thread_local int retainedTeamSize = 1;
constexpr int maxTeamSize = 4096;
/// MLIR passes at most one pointer to a region; clang one for each variable.
constexpr size_t maxArgumentCount = 64;

/// Waits until `isDone` returns true: by spinning for libomp's block time, and
/// then by sleeping.
static void waitUntil(llvm::function_ref<bool()> isDone) {
  using namespace std::chrono;
  for (int spin = 0; spin < 256; ++spin)
    if (isDone())
      return;
  auto start = steady_clock::now();
  milliseconds blockTime(libomp.getBlockTime());
  while (!isDone()) {
    nanoseconds elapsed = steady_clock::now() - start;
    if (elapsed < blockTime)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(std::min<nanoseconds>(elapsed / 16, 1ms));
  }
}

/// Like `waitUntil`, but unwinds if the invocation fails in the meantime.
static void waitOrUnwind(ThreadContext *context,
                         llvm::function_ref<bool()> isDone) {
  waitUntil([&] {
    if (context && context->poll())
      context->unwind();
    return isDone();
  });
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

static void callRegion(const Team &team, int32_t *threadId, int32_t *boundId) {
  if (team.arguments.size() == 1)
    return team.region(threadId, boundId, team.arguments.front());
  std::array<void *, maxArgumentCount> arguments = {};
  std::ranges::copy(team.arguments, arguments.begin());
  std::apply([&](auto... all) { team.region(threadId, boundId, all...); },
             arguments);
}

/// Runs on each thread of `*shared`, whose number is `*boundId`.
static void enterTeam(int32_t *threadId, int32_t *boundId, Team *shared) {
  Team &team = *shared;
  int teamSize = libomp.getTeamSize();
  bool isPrimary = *boundId == 0;
  if (isPrimary) {
    releaseReservedThreads();
    if (team.isOutermost)
      retainedTeamSize = teamSize;
  }
  if (!team.parent)
    return callRegion(team, threadId, boundId);
  ThreadContext context(team.parent->invocation,
                        isPrimary && team.parent->isCaller);
  context.canUnwind = team.canUnwind;
  context.team = teamSize > 1 ? &team : nullptr;
  context.teamSize = teamSize;
  context.run([&] { callRegion(team, threadId, boundId); });
  if (!isPrimary) {
    ++team.finishedWorkerCount;
  } else if (teamSize > 1 && team.canUnwind) {
    // In libomp's join barrier, this thread could not handle interrupts.
    waitUntil([&] {
      context.poll();
      return team.finishedWorkerCount == context.teamSize - 1;
    });
  }
}

/// Returns the size of the next team, for which enough threads then exist. With
/// no `num_threads` clause it is at most `omp_get_max_threads()`.
static int reserveTeam(int requestedSize, bool isOutermost) {
  if (libomp.getActiveLevel() >= libomp.getMaxActiveLevels())
    return 1;
  int size =
      std::min({requestedSize > 0 ? requestedSize : libomp.getMaxThreads(),
                libomp.getThreadLimit(), maxTeamSize});
  int existingCount = isOutermost ? retainedTeamSize : 1;
  if (size <= existingCount)
    return size;
  return existingCount +
         reserveThreads(size - existingCount, libomp.getStackSize());
}

static void runRegion(void *location, Region region, bool isParallel,
                      llvm::ArrayRef<void *> arguments, bool canUnwind) {
  ThreadContext *parent = ThreadContext::getCurrent();
  Team team{parent, region, arguments, canUnwind, libomp.getLevel() == 0};
  int requestedSize = std::exchange(requestedTeamSize, 0);
  libomp.pushThreadCount(
      location, libomp.getThreadId(location),
      isParallel ? reserveTeam(requestedSize, team.isOutermost) : 1);
  libomp.forkCall(location, 1,
                  reinterpret_cast<Region>(reinterpret_cast<void *>(enterTeam)),
                  &team);
  if (parent && parent->hasFailed())
    parent->unwind();
}

template <bool canUnwind>
static void forkCall(void *location, int32_t argumentCount, Region region,
                     ...) {
  if (static_cast<size_t>(argumentCount) > maxArgumentCount)
    llvm::reportFatalUsageError("polymlir: __kmpc_fork_call has more than 64 "
                                "shared variables");
  std::array<void *, maxArgumentCount> arguments;
  va_list list;
  va_start(list, region);
  for (int32_t i = 0; i < argumentCount; ++i)
    arguments[i] = va_arg(list, void *);
  va_end(list);
  runRegion(location, region, true,
            llvm::ArrayRef(arguments.data(), argumentCount), canUnwind);
}

template <bool canUnwind>
static void forkCallIf(void *location, int32_t, Region region,
                       int32_t condition, void *argument) {
  ThreadContext *context = ThreadContext::getCurrent();
  if (condition != 0 || !canUnwind || !context || libomp.getLevel() != 0)
    return runRegion(location, region, condition != 0, argument, canUnwind);
  // libomp takes microseconds to start a team of one. The constructs that it
  // still implements bind to the initial team, which also has one thread. A
  // loop of such a team is handed out at once, so the context can be shared.
  requestedTeamSize = 0;
  int32_t threadId = libomp.getThreadId(location), boundId = 0;
  region(&threadId, &boundId, argument);
}

static void pushThreadCount(void *, int32_t, int32_t count) {
  requestedTeamSize = count;
}

//===----------------------------------------------------------------------===//
// Synchronisation
//===----------------------------------------------------------------------===//

static void waitAtBarrier(void *, int32_t) {
  ThreadContext *context = ThreadContext::getCurrent();
  if (!context || !context->team)
    return;
  std::atomic<uint64_t> &arrivalCount = context->team->arrivalCount;
  uint64_t expectedCount = ++context->barrierCount * context->teamSize;
  ++arrivalCount;
  waitOrUnwind(context, [&] { return arrivalCount >= expectedCount; });
}

static void enterCritical(void *, int32_t, Lock *lock) {
  ThreadContext *context = ThreadContext::getCurrent();
  waitOrUnwind(context, [&] { return *lock == 0 && lock->exchange(1) == 0; });
  if (context)
    context->heldLocks.push_back(lock);
}

static void enterCriticalWithHint(void *location, int32_t threadId, Lock *lock,
                                  uint32_t) {
  enterCritical(location, threadId, lock);
}

static void exitCritical(void *, int32_t, Lock *lock) {
  if (ThreadContext *context = ThreadContext::getCurrent())
    context->heldLocks.pop_back();
  *lock = 0;
}

/// The result 1 tells each thread to combine its own partial result.
static int32_t beginReduction(void *location, int32_t threadId, int32_t, size_t,
                              void *, void *, Lock *lock) {
  enterCritical(location, threadId, lock);
  return 1;
}

static void endReduction(void *location, int32_t threadId, Lock *lock) {
  exitCritical(location, threadId, lock);
  waitAtBarrier(location, threadId);
}

//===----------------------------------------------------------------------===//
// Dynamically scheduled loops
//===----------------------------------------------------------------------===//

static ThreadContext &getLoopContext() {
  if (ThreadContext *context = ThreadContext::getCurrent())
    return *context;
  llvm::reportFatalUsageError("polymlir: a dynamically scheduled omp.wsloop "
                              "ran on a thread of an external library");
}

/// LLVM numbers the iterations upwards, and `upper` is inclusive.
template <typename T>
static void beginLoop(void *, int32_t, int32_t schedule, T lower, T upper,
                      std::make_signed_t<T> step,
                      std::make_signed_t<T> chunkSize) {
  // The values of `sched_type` in libomp's kmp.h, without their modifiers.
  constexpr int32_t scheduleMask = 0xff, dynamicChunked = 35;
  auto &loop = getLoopContext().loop;
  loop.start += loop.tripCount;
  loop.tripCount = lower > upper ? 0 : (upper - lower) / step + 1;
  loop.lower = lower;
  loop.step = step;
  loop.chunkSize = std::max<int64_t>(chunkSize, 1);
  loop.isGuided = (schedule & scheduleMask) != dynamicChunked;
}

template <typename T>
static int32_t takeChunk(void *, int32_t, int32_t *isLast, T *lower, T *upper,
                         std::make_signed_t<T> *step) {
  ThreadContext &context = getLoopContext();
  auto &loop = context.loop;
  uint64_t first = 0, count = loop.tripCount;
  if (Team *team = context.team) {
    uint64_t next = team->nextIteration;
    do {
      first = next - loop.start;
      if (first >= loop.tripCount)
        return 0;
      uint64_t remaining = loop.tripCount - first;
      uint64_t share = loop.isGuided ? remaining / (2 * context.teamSize) : 0;
      count = std::min(remaining, std::max(loop.chunkSize, share));
    } while (!team->nextIteration.compare_exchange_weak(next, next + count));
  } else if (std::exchange(loop.tripCount, 0) == 0) {
    return 0;
  }
  *isLast = first + count >= loop.tripCount;
  *lower = loop.lower + first * loop.step;
  *upper = *lower + (count - 1) * loop.step;
  *step = loop.step;
  return 1;
}

//===----------------------------------------------------------------------===//
// Linking
//===----------------------------------------------------------------------===//

static void findEntryPoints(void *runtime) {
  auto find = [&]<typename Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(runtime, name));
  };
  find(libomp.forkCall, "__kmpc_fork_call");
  find(libomp.pushThreadCount, "__kmpc_push_num_threads");
  find(libomp.getThreadId, "__kmpc_global_thread_num");
  find(libomp.getStackSize, "kmp_get_stacksize_s");
  find(libomp.getBlockTime, "kmp_get_blocktime");
  find(libomp.getLevel, "omp_get_level");
  find(libomp.getActiveLevel, "omp_get_active_level");
  find(libomp.getMaxActiveLevels, "omp_get_max_active_levels");
  find(libomp.getMaxThreads, "omp_get_max_threads");
  find(libomp.getThreadLimit, "omp_get_thread_limit");
  find(libomp.getTeamSize, "omp_get_num_threads");
  pthread_atfork(nullptr, nullptr, [] { retainedTeamSize = 1; });
}

SymbolList polymlir::getTeamSymbols(void *runtime, bool canUnwind) {
  static std::once_flag isFound;
  std::call_once(isFound, findEntryPoints, runtime);
  SymbolList symbols = {
      makeSymbol("__kmpc_fork_call",
                 canUnwind ? forkCall<true> : forkCall<false>),
      makeSymbol("__kmpc_fork_call_if",
                 canUnwind ? forkCallIf<true> : forkCallIf<false>),
      makeSymbol("__kmpc_push_num_threads", pushThreadCount)};
  if (canUnwind)
    symbols.append({
        makeSymbol("__kmpc_barrier", waitAtBarrier),
        makeSymbol("__kmpc_critical", enterCritical),
        makeSymbol("__kmpc_critical_with_hint", enterCriticalWithHint),
        makeSymbol("__kmpc_end_critical", exitCritical),
        makeSymbol("__kmpc_reduce", beginReduction),
        makeSymbol("__kmpc_reduce_nowait", beginReduction),
        makeSymbol("__kmpc_end_reduce", endReduction),
        makeSymbol("__kmpc_end_reduce_nowait", exitCritical),
        makeSymbol("__kmpc_dispatch_init_4u", &beginLoop<uint32_t>),
        makeSymbol("__kmpc_dispatch_init_8u", &beginLoop<uint64_t>),
        makeSymbol("__kmpc_dispatch_next_4u", &takeChunk<uint32_t>),
        makeSymbol("__kmpc_dispatch_next_8u", &takeChunk<uint64_t>),
    });
  return symbols;
}
