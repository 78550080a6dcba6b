//===- Threads.cpp - Native threads and process exit ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Threads.h"

std::atomic<int> polymlir::ActiveWork::count;

std::optional<pthread_t> polymlir::startThread(size_t stackSize,
                                               void *(*routine)(void *),
                                               void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread;
  bool isStarted = pthread_attr_setstacksize(&attributes, stackSize) == 0 &&
                   pthread_create(&thread, &attributes, routine, argument) == 0;
  pthread_attr_destroy(&attributes);
  return isStarted ? std::optional(thread) : std::nullopt;
}
