//===- Machine.h - The machine model ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_TARGET_MACHINE_H
#define POLYMLIR_TARGET_MACHINE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace polymlir {

/// The size of a cache line.
constexpr int64_t lineBytes = 64;

/// What the optimiser knows of a CPU. Sizes are in bytes, for one core.
struct Machine {
  /// `cpu` is an LLVM CPU name or `native`; an empty `triple` is the host's.
  /// For another architecture than the host's, `native` is its baseline.
  static llvm::Expected<Machine> get(llvm::StringRef cpu,
                                     llvm::StringRef triple);

  int64_t vectorBytes = 16;
  int64_t vectorRegisters = 16;
  bool hasFma = false;
  /// Whether `--poly-vectorize-exp` is exact and fast.
  bool hasVectorExp = false;
  int64_t level1Cache = 32 << 10;
  int64_t level2Cache = 512 << 10;
  /// Vector operations started in a cycle, and the cycles until one is done.
  int64_t arithmeticPorts = 2;
  int64_t arithmeticLatency = 4;
  int64_t loadPorts = 2;
};

} // namespace polymlir

#endif // POLYMLIR_TARGET_MACHINE_H
