//===- Machine.cpp - The machine model ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Target/Machine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <unistd.h>

using namespace llvm;
using namespace polymlir;

static Machine x86With(function_ref<bool(StringRef)> hasFeature) {
  Machine machine;
  machine.hasFma = hasFeature("fma");
  if (hasFeature("avx512f")) {
    machine.vectorBytes = 64;
    machine.vectorRegisters = 32;
    machine.level2Cache = 1 << 20;
  } else if (hasFeature("avx")) {
    machine.vectorBytes = 32;
    // Only AMD's CPUs have sse4a, and theirs are the larger caches.
    machine.level2Cache = hasFeature("sse4a") ? 512 << 10 : 256 << 10;
  }
  return machine;
}

static Machine neon() {
  Machine machine;
  machine.vectorRegisters = 32;
  machine.hasFma = true;
  machine.level1Cache = 64 << 10;
  return machine;
}

static Machine host(const Triple &triple) {
  StringMap<bool> features = sys::getHostCPUFeatures();
  Machine machine = triple.isAArch64() ? neon() : x86With([&](StringRef name) {
    return features.lookup(name);
  });
  if (long size = sysconf(_SC_LEVEL1_DCACHE_SIZE); size > 0)
    machine.level1Cache = size;
  if (long size = sysconf(_SC_LEVEL2_CACHE_SIZE); size > 0)
    machine.level2Cache = size;
  return machine;
}

static Expected<Machine> cpuOf(StringRef cpu, const Triple &triple) {
  Triple hostTriple(sys::getProcessTriple());
  if (triple.getArch() != Triple::x86_64 && !triple.isAArch64())
    return createStringError("the target '" + triple.str() +
                             "' is neither x86-64 nor AArch64");
  if (cpu == "native" && triple.getArch() == hostTriple.getArch())
    return host(triple);
  if (cpu == "native" || cpu == "generic")
    return triple.isAArch64() ? neon() : Machine();
  if (triple.isAArch64() && AArch64::parseCpu(cpu))
    return neon();
  if (triple.isAArch64() || X86::parseArchX86(cpu, true) == X86::CK_None)
    return createStringError("unknown CPU '" + cpu + "' for " +
                             triple.getArchName());
  SmallVector<StringRef> features;
  X86::getFeaturesForCPU(cpu, features);
  return x86With([&](StringRef name) { return is_contained(features, name); });
}

Expected<Machine> Machine::get(StringRef cpu, StringRef tripleName) {
  Triple triple(tripleName.empty() ? sys::getProcessTriple()
                                   : tripleName.str());
  Expected<Machine> machine = cpuOf(cpu, triple);
  if (machine)
    machine->hasVectorExp = machine->hasFma && triple.isOSLinux() &&
                            (triple.isGNUEnvironment() || triple.isMusl());
  return machine;
}
