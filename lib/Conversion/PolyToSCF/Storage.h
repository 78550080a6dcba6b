//===- Storage.h - Memory for the arrays and the locals ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_STORAGE_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_STORAGE_H

#include "Buffer.h"

namespace polymlir::poly {

/// The range of values that an expression takes in one iteration of the outer
/// loops: `size` values, starting at `origin`.
struct Span {
  /// A function of those loops, or null if `lower` serves for all iterations.
  isl::aff origin;
  mlir::Value lower, size;
};

/// Builds the span of `values`: { [outer schedule dimensions] -> [value] }.
Span buildSpan(IndexBuilder &b, const isl::map &values);

/// `count` times the span of dimension `dim` of `points`, up to `cap`.
mlir::Value timesSpan(IndexBuilder &b, mlir::Value count,
                      const isl::set &points, unsigned dim, mlir::Value cap);

/// The strided layout of a memref, with constants for its static entries.
struct Layout {
  mlir::Value base, offset;
  llvm::SmallVector<mlir::Value> sizes, strides;
};
Layout buildLayout(IndexBuilder &b, mlir::TypedValue<mlir::MemRefType> memref);

/// Gives each array a buffer, and applies array contraction to locals:
/// iterations of the enclosing loops that share no element of a local reuse one
/// buffer, sized to the bounding box of one iteration's accesses.
class Storage {
public:
  /// Rewrites the subscripts of locals in `scheduleSpace` as positions in that
  /// box. Locals go on the stack while they fit in `stackLimit` bytes.
  Storage(IndexBuilder &b, const Scop &scop, ScheduleSpaceModel &scheduleSpace,
          int64_t stackLimit);

  int64_t getStackBytes() const { return stackBytes; }

  /// An upper bound on what `allocate` takes from the heap, as an f64 so that
  /// it cannot wrap. Null if it takes nothing.
  mlir::Value heapBytes();

  /// Allocates the locals; heap buffers get size 0 if `wanted` is false.
  /// Returns whether all allocations succeeded, or null if none can fail.
  mlir::Value allocate(mlir::Value wanted);
  void release();

  /// Switches to this thread's copies of the locals that are private to the
  /// iterations of `loop`, at the start of a parallel region.
  void enterThread(const ScheduleNode &loop);

  const Buffer &getBuffer(const Array *array) const {
    return buffers.at(array);
  }

  using Buffers = llvm::DenseMap<const Array *, Buffer>;
  Buffers buffers;

private:
  struct Local {
    const Array *array;
    llvm::SmallVector<mlir::Value> sizes;
    /// The number of elements, and the position of subscript zero.
    mlir::Value size, offset;
    /// The parallel loop to whose iterations it is private, if any.
    const ScheduleNode *privateTo = nullptr;
    bool onStack = false;
  };

  void flatten(const Array &array);
  void contract(const Array &array, ScheduleSpaceModel &scheduleSpace);
  mlir::Value allocateOnStack(const Local &local);
  mlir::Value buildCopyCount(const Local &local);

  IndexBuilder &b;
  const Scop &scop;
  std::vector<Local> locals;
  int64_t stackBytes = 0;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_STORAGE_H
