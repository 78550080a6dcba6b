//===- Operations.cpp - isl's count of operations -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl counts an allocation or a pivot as one operation, however large the
// tableau or its numbers, so a count alone does not bound time. A clock would,
// but the output would then depend on the machine. So the linker sends some of
// isl's inner functions through here, and their work is added to the count.
//
//===----------------------------------------------------------------------===//

#include "Operations.h"

#include <algorithm>
#include <utility>

using namespace polymlir;

constexpr uint64_t unitsPerOperation = 64;
static thread_local OperationCounter *currentCounter;

OperationCounter::OperationCounter(isl_ctx *context)
    : context(context), outer(std::exchange(currentCounter, this)) {
  isl_ctx_reset_operations(context);
}

OperationCounter::~OperationCounter() { currentCounter = outer; }

void OperationCounter::charge(uint64_t units) {
  for (uncountedUnits += units; uncountedUnits >= unitsPerOperation;
       uncountedUnits -= unitsPerOperation)
    isl_ctx_next_operation(context);
}

static void charge(uint64_t units) {
  if (OperationCounter *counter = currentCounter)
    counter->charge(units);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
int mp_int_count_bits(void *number);
void __real_isl_sioimath_mul(void *result, uintptr_t first, uintptr_t second);
void __real_isl_seq_clr(void *row, unsigned length);
void __real_isl_seq_normalize(isl_ctx *context, void *row, unsigned length);
void __real_impz_gcd(void *result, void *first, void *second);

/// A pivot calls this twice for each entry of the tableau that it changes.
void __wrap_isl_sioimath_mul(void *result, uintptr_t first, uintptr_t second) {
  charge(1);
  __real_isl_sioimath_mul(result, first, second);
}

/// Each new constraint is cleared, and then filled.
void __wrap_isl_seq_clr(void *row, unsigned length) {
  charge(length);
  __real_isl_seq_clr(row, length);
}

/// A pivot calls this for each row that has a denominator.
void __wrap_isl_seq_normalize(isl_ctx *context, void *row, unsigned length) {
  charge(length);
  __real_isl_seq_normalize(context, row, length);
}

/// Only numbers over 32 bits get here. The algorithm passes over them once for
/// each bit.
void __wrap_impz_gcd(void *result, void *first, void *second) {
  uint64_t bits = std::max(mp_int_count_bits(first), mp_int_count_bits(second));
  charge(bits * (1 + bits / 128));
  __real_impz_gcd(result, first, second);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// isl does not give the count, but says whether it has reached a limit.
uint64_t polymlir::countOperations(isl_ctx *context) {
  uint64_t quota = isl_ctx_get_max_operations(context);
  uint64_t reached = 0;
  for (uint64_t step = uint64_t(1) << 40; step != 0; step /= 2) {
    isl_ctx_set_max_operations(context, reached + step);
    if (isl_ctx_next_operation(context) < 0)
      reached += step;
  }
  isl_ctx_set_max_operations(context, quota);
  isl_ctx_reset_error(context);
  return reached;
}
