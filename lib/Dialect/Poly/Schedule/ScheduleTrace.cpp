//===- ScheduleTrace.cpp - A schedule as a list of steps ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/ScheduleTrace.h"

#include <format>

using namespace polymlir::poly;

template <typename T>
static std::optional<T> findArgument(const ScheduleStep &step,
                                     std::string_view name,
                                     std::string_view typeName) {
  auto found = step.arguments.find(name);
  if (found == step.arguments.end())
    return std::nullopt;
  if (const T *value = std::get_if<T>(&found->second))
    return *value;
  throw LegalityError{
      std::format("the argument '{}' must be {}", name, typeName)};
}

template <typename T>
static T requireArgument(std::optional<T> value, std::string_view name) {
  if (!value)
    throw LegalityError{std::format("the argument '{}' is missing", name)};
  return *value;
}

bool ScheduleStep::hasArgument(llvm::StringRef name) const {
  return arguments.contains(std::string_view(name));
}

int64_t ScheduleStep::getInteger(llvm::StringRef name, int64_t minimum,
                                 int64_t maximum,
                                 std::optional<int64_t> defaultValue) const {
  if (defaultValue && !hasArgument(name))
    return *defaultValue;
  int64_t value =
      requireArgument(findArgument<int64_t>(*this, name, "an integer"), name);
  if (value < minimum || value > maximum)
    throw LegalityError{
        std::format("the argument '{}' must be between {} and {}, not {}",
                    name.str(), minimum, maximum, value)};
  return value;
}

std::string ScheduleStep::getString(llvm::StringRef name) const {
  return requireArgument(findArgument<std::string>(*this, name, "a string"),
                         name);
}

Integers ScheduleStep::getIntegers(llvm::StringRef name) const {
  return findArgument<Integers>(*this, name, "a list of integers")
      .value_or(Integers());
}

Strings ScheduleStep::getStrings(llvm::StringRef name) const {
  return findArgument<Strings>(*this, name, "a list of strings")
      .value_or(Strings());
}
