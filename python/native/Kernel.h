//===- Kernel.h - Call compiled code with Python objects --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_PYTHON_NATIVE_KERNEL_H
#define POLYMLIR_PYTHON_NATIVE_KERNEL_H

#include "polymlir/Jit/Library.h"

#include <nanobind/nanobind.h>

#include <optional>
#include <vector>

namespace polymlir {

namespace nb = nanobind;

/// How an array lies in memory. An array has the first that applies.
enum class Layout : uint8_t { RowMajor, ColumnMajor, UnitStride, Strided };

Layout getLayout(nb::handle array);

/// What one argument must be, or what one result is. It is read from a
/// `polymlir._calling.Parameter`, which documents the fields.
struct [[gnu::visibility("hidden")]] Parameter {
  explicit Parameter(nb::handle description);

  static constexpr int64_t notOne = -1;

  nb::object dtype;
  nb::object scalarType;
  bool isArray;
  bool isSignless;
  std::optional<Layout> layout;
  std::vector<std::optional<int64_t>> sizes;
  std::vector<std::optional<int64_t>> strides;
  int64_t offset;
  bool isWritten;
  bool isExclusive;
};

/// A name that was read at compile time, and the object that it then named.
struct [[gnu::visibility("hidden")]] Binding {
  /// A dictionary of globals, or an object with attributes.
  nb::object owner;
  nb::object name;
  /// Null for a name that the dictionary lacked.
  nb::object value;

  bool holds() const;
};

/// Why a call was refused.
enum class Problem : uint8_t {
  Count,
  Type,
  Range,
  Rank,
  Shape,
  Strides,
  Alignment,
  ReadOnly,
  Overlap,
  Stale
};

struct Mismatch {
  Problem problem;
  size_t position = 0;
};

/// One compiled function.
struct [[gnu::visibility("hidden")]] Kernel {
  /// Returns null, and sets `mismatch`, if the arguments do not fit.
  nb::object call(llvm::ArrayRef<PyObject *> arguments,
                  Mismatch &mismatch) const;

  std::shared_ptr<Library> library;
  Entry entry = nullptr;
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  std::vector<Binding> bindings;
  /// Arguments that follow the caller's: the global arrays that are used.
  std::vector<nb::object> captured;
  /// Makes the return value from the results. If None, several make a tuple.
  nb::object assemble;
  /// Raises the exception that the arguments of `polymlir_fail` stand for.
  nb::object fail;
  /// No allocation outlives the call, unless it is returned.
  bool freesLeftovers = false;
  /// No allocation outlives a call that fails.
  bool freesOnFailure = false;
};

/// Loads NumPy's C interface.
void importNumPy();

} // namespace polymlir

#endif // POLYMLIR_PYTHON_NATIVE_KERNEL_H
