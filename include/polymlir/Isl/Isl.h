//===- Isl.h - isl contexts, quotas and errors ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl reports a failure, an exceeded quota included, by returning a null
// object or a third truth value, and passes null objects on. A failure must
// never read as "empty" or "no dependence", so every truth value, size and
// number is read through the functions here. They throw `IslFailure`, and
// `IslContext::attempt` catches it. The exception may not cross a frame of
// MLIR or isl, so do not read them inside a walk or an isl callback.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_ISL_ISL_H
#define POLYMLIR_ISL_ISL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include "isl/isl-noexceptions.h"

#include <cstdint>
#include <expected>
#include <optional>
#include <string>

namespace polymlir {

/// isl ran out of quota, or the computation cannot go on for `reason`. That is
/// empty where isl itself failed.
struct IslFailure {
  std::string reason = {};
};

/// Why an attempt did not finish.
struct AttemptError {
  bool isOverQuota;
  /// Completes a sentence whose subject is the step, such as "scheduling".
  std::string message;
};

/// Owns an `isl_ctx`. It must outlive every isl object made from it.
class IslContext {
public:
  IslContext();
  ~IslContext();
  IslContext(const IslContext &) = delete;
  IslContext &operator=(const IslContext &) = delete;

  isl::ctx get() const { return context; }

  /// Runs `work` with a `quota` of isl operations, or with 0 for none. After an
  /// error, whatever it computed is to be discarded. Calls do not nest.
  [[nodiscard]] std::expected<void, AttemptError>
  attempt(uint64_t quota, llvm::function_ref<void()> work);

  /// Runs `work`, inside an attempt, with the quota lifted. Throws first if the
  /// quota has already run out.
  void withoutQuota(llvm::function_ref<void()> work);

private:
  isl_ctx *context;
};

/// Runs a step that may fail, within an `attempt` that goes on if it does. Its
/// operations count towards the attempt's quota too.
void withOwnQuota(isl::ctx context, uint64_t quota,
                  llvm::function_ref<void()> step);

/// Throws if the current attempt has exhausted its quota.
void throwIfOverQuota(isl::ctx context);

bool holds(const isl::boolean &truth);
bool holds(isl_bool truth);
unsigned getSizeOrThrow(const isl::size &size);
unsigned getSizeOrThrow(isl_size size);

/// Throws unless `value` is an integer that fits in 64 bits.
int64_t getIntegerOrThrow(const isl::val &value);

template <typename T>
bool isEmpty(const T &object) {
  return holds(object.is_empty());
}

/// Throws if `object` is the result of a failed operation.
template <typename T>
T checked(T object) {
  if (object.is_null())
    throw IslFailure();
  return object;
}

/// isl's notation for an object.
std::string toText(const isl::set &set);
std::string toText(const isl::map &map);
std::string toText(const isl::multi_aff &function);
std::string toText(const isl::pw_multi_aff &function);

/// These give a null object unless all of `text` is one object of that kind.
isl::set parseSet(isl::ctx context, llvm::StringRef text);
isl::multi_aff parseMultiAff(isl::ctx context, llvm::StringRef text);
isl::pw_multi_aff parseFunction(isl::ctx context, llvm::StringRef text);

} // namespace polymlir

#endif // POLYMLIR_ISL_ISL_H
