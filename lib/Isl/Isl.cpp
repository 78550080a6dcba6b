//===- Isl.cpp - isl contexts, quotas and errors --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Isl/Isl.h"

#include "Operations.h"

#include "llvm/ADT/ScopeExit.h"

#include "isl/options.h"

#include <cstdlib>
#include <format>
#include <memory>

using namespace polymlir;

IslContext::IslContext() : context(isl_ctx_alloc()) {
  isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
}

IslContext::~IslContext() { isl_ctx_free(context); }

/// isl's last error does not tell: a later one, such as a syntax error that the
/// exhausted quota caused, replaces it.
static bool isOverQuota(isl_ctx *context) {
  return isl_ctx_next_operation(context) < 0;
}

void polymlir::throwIfOverQuota(isl::ctx context) {
  if (isOverQuota(context.get()))
    throw IslFailure();
}

std::expected<void, AttemptError>
IslContext::attempt(uint64_t quota, llvm::function_ref<void()> work) {
  isl_ctx_reset_error(context);
  OperationCounter counter(context);
  isl_ctx_set_max_operations(context, quota);
  llvm::scope_exit liftQuota([&] { isl_ctx_set_max_operations(context, 0); });
  std::optional<std::string> reason;
  try {
    work();
  } catch (const IslFailure &failure) {
    reason = failure.reason;
  }
  if (isOverQuota(context))
    return std::unexpected(AttemptError{
        true, std::format("exceeds the quota of {} isl operations, which "
                          "max-operations raises",
                          quota)});
  if (!reason)
    return {};
  if (const char *message = isl_ctx_last_error_msg(context);
      message && reason->empty())
    reason = std::format("isl reports '{}'", message);
  return std::unexpected(
      AttemptError{false, reason->empty() ? "failed" : "failed: " + *reason});
}

/// Runs `work` until `limit` operations have been counted, or with 0 to its
/// end.
static void runUpTo(isl_ctx *context, uint64_t limit,
                    llvm::function_ref<void()> work) {
  throwIfOverQuota(context);
  llvm::scope_exit restore([=, outer = isl_ctx_get_max_operations(context)] {
    isl_ctx_set_max_operations(context, outer);
  });
  isl_ctx_set_max_operations(context, limit);
  work();
}

void IslContext::withoutQuota(llvm::function_ref<void()> work) {
  runUpTo(context, 0, work);
}

void polymlir::withOwnQuota(isl::ctx context, uint64_t quota,
                            llvm::function_ref<void()> step) {
  isl_ctx *raw = context.get();
  throwIfOverQuota(context);
  uint64_t outer = isl_ctx_get_max_operations(raw);
  uint64_t own = countOperations(raw) + quota;
  if (outer != 0 && outer <= own)
    return step();
  runUpTo(raw, own, step);
  isl_ctx_reset_error(raw);
}

bool polymlir::holds(const isl::boolean &truth) {
  if (truth.is_error())
    throw IslFailure();
  return truth.is_true();
}

bool polymlir::holds(isl_bool truth) {
  if (truth == isl_bool_error)
    throw IslFailure();
  return truth == isl_bool_true;
}

unsigned polymlir::getSizeOrThrow(const isl::size &size) {
  if (size.is_error())
    throw IslFailure();
  return unsigned(size);
}

unsigned polymlir::getSizeOrThrow(isl_size size) {
  if (size < 0)
    throw IslFailure();
  return size;
}

int64_t polymlir::getIntegerOrThrow(const isl::val &value) {
  if (!holds(value.is_int()) || isl_val_cmp_si(value.get(), INT64_MAX) > 0 ||
      isl_val_cmp_si(value.get(), -INT64_MAX) < 0)
    throw IslFailure{"a number does not fit in 64 bits"};
  return value.get_num_si();
}

static std::string takeText(char *text) {
  if (!text)
    throw IslFailure();
  std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text;
}

std::string polymlir::toText(const isl::set &set) {
  return takeText(isl_set_to_str(checked(set).get()));
}

std::string polymlir::toText(const isl::map &map) {
  return takeText(isl_map_to_str(checked(map).get()));
}

std::string polymlir::toText(const isl::multi_aff &function) {
  return takeText(isl_multi_aff_to_str(checked(function).get()));
}

std::string polymlir::toText(const isl::pw_multi_aff &function) {
  return takeText(isl_pw_multi_aff_to_str(checked(function).get()));
}

/// isl's readers ignore what follows the closing brace.
template <typename T>
static T parseWhole(isl::ctx context, llvm::StringRef text) {
  text = text.rtrim();
  if (text.contains('\0') || text.contains('#') || text.count('}') != 1 ||
      !text.ends_with("}"))
    return T();
  return T(context, text.str());
}

isl::set polymlir::parseSet(isl::ctx context, llvm::StringRef text) {
  return parseWhole<isl::set>(context, text);
}

isl::multi_aff polymlir::parseMultiAff(isl::ctx context, llvm::StringRef text) {
  return parseWhole<isl::multi_aff>(context, text);
}

isl::pw_multi_aff polymlir::parseFunction(isl::ctx context,
                                          llvm::StringRef text) {
  return parseWhole<isl::pw_multi_aff>(context, text);
}
