//===- ScheduleTrace.h - A schedule as a list of steps ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A trace is the one form in which the optimiser, a user and a saved file state
// a schedule. It holds only numbers and strings, so it outlives any isl
// context.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETRACE_H
#define POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETRACE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace polymlir::poly {

using Integers = std::vector<int64_t>;
using Strings = std::vector<std::string>;
using StepArgument = std::variant<int64_t, std::string, Integers, Strings>;

/// Two instances that a step would run in the wrong order, or at the same time.
struct ViolatedDependence {
  std::string array;
  /// The iteration that must run first, and the one that depends on it.
  std::string source, sink;
};

/// Why a step cannot be applied.
struct LegalityError {
  std::string message;
  std::optional<ViolatedDependence> dependence = std::nullopt;
};

/// One application of a primitive. The getters throw `LegalityError` if the
/// argument `name` has another type, or is absent and has no default.
struct ScheduleStep {
  std::string primitive;
  std::map<std::string, StepArgument, std::less<>> arguments;

  bool hasArgument(llvm::StringRef name) const;
  /// Also throws unless the value is in [`minimum`, `maximum`].
  int64_t getInteger(llvm::StringRef name, int64_t minimum, int64_t maximum,
                     std::optional<int64_t> defaultValue = std::nullopt) const;
  std::string getString(llvm::StringRef name) const;
  /// A list that is absent is empty.
  Integers getIntegers(llvm::StringRef name) const;
  Strings getStrings(llvm::StringRef name) const;

  bool operator==(const ScheduleStep &) const = default;
};

using ScheduleTrace = std::vector<ScheduleStep>;

/// The largest tile size, shift or factor that a step may have.
constexpr int64_t stepArgumentLimit = int64_t(1) << 24;

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_SCHEDULE_SCHEDULETRACE_H
